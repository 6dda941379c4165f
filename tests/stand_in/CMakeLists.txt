# One file is both CUDA's driver and Vulkan's, which stand_in.json names.
add_library(stand_in SHARED
    arrays.c gate.c handles.c kernels.c objects.c order.c stand_in.c timeline.c
    cuda/contexts.c cuda/copies.c cuda/driver.c cuda/gl.c cuda/imports.c cuda/launches.c
    cuda/memory.c cuda/streams.c cuda/vmm.c
    vulkan/display.c vulkan/driver.c vulkan/fences.c vulkan/inline.c vulkan/queue.c vulkan/resources.c
    vulkan/semaphores.c)
target_include_directories(stand_in PRIVATE .. "${PROJECT_SOURCE_DIR}/app")
target_link_libraries(stand_in PRIVATE kernels cuda_headers vulkan_headers epoxy)

if(WIN32)
    target_sources(stand_in PRIVATE windows.c)
    set_target_properties(stand_in PROPERTIES OUTPUT_NAME nvcuda)
    # It takes the loader's place, and passes everything on.
    file(CONFIGURE OUTPUT loader.def CONTENT "EXPORTS\nvkGetInstanceProcAddr = nvcuda.vk_icdGetInstanceProcAddr\n")
    add_library(vulkan-1 SHARED "${CMAKE_CURRENT_BINARY_DIR}/loader.def")
    set_target_properties(vulkan-1 PROPERTIES LINKER_LANGUAGE C)
    return()
endif()

target_sources(stand_in PRIVATE posix.c cuda/symbols.c)
target_link_libraries(stand_in PRIVATE xlib ${CMAKE_DL_LIBS})
target_link_options(stand_in PRIVATE LINKER:-z,nodelete LINKER:--exclude-libs,ALL)
set_target_properties(stand_in PROPERTIES OUTPUT_NAME cuda SOVERSION 1 C_VISIBILITY_PRESET hidden)

find_library(lavapipe_library vulkan_lvp)
require(lavapipe_library mesa-vulkan-drivers)
target_compile_definitions(stand_in PRIVATE "LAVAPIPE_LIBRARY=\"${lavapipe_library}\"")

file(GENERATE OUTPUT stand_in.json CONTENT [[
{
    "file_format_version": "1.0.0",
    "ICD": {"library_path": "$<TARGET_FILE:stand_in>", "api_version": "1.3.0"}
}
]])
