add_library(baton STATIC
    src/context.c
    src/cuda_driver.c
    src/error.c
    src/gl.c
    src/handoff.c
    src/image.c
    src/image_description.c
    src/inline.c
    src/platform_posix.c
    src/shared_semaphore.c
    src/turn.c
    src/vulkan_driver.c
    src/vulkan_image.c)
add_library(baton::baton ALIAS baton)
set_target_properties(baton PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(baton PUBLIC include)
target_compile_definitions(baton PRIVATE VK_NO_PROTOTYPES)
target_link_libraries(baton PUBLIC vulkan_headers cuda_headers PRIVATE ${CMAKE_DL_LIBS})
