find_package(Threads REQUIRED)

file(GLOB_RECURSE sources RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" CONFIGURE_DEPENDS *.c)
list(REMOVE_ITEM sources main.c commands/options/manual.c)
if(WIN32)
    list(FILTER sources EXCLUDE REGEX "/posix/|^files/formats/.*(exr|heif)")
else()
    list(FILTER sources EXCLUDE REGEX /windows/)
endif()
if(NOT BATON_WITH_NVTX)
    list(REMOVE_ITEM sources base/nvtx.c)
endif()
if(NOT BATON_WITH_CUDA)
    list(FILTER sources EXCLUDE REGEX "cuda|numa|^stages/(effects|isolation)/")
    list(REMOVE_ITEM sources paths/copy.c paths/gl.c paths/inline.c paths/vulkan.c
                             commands/bench/kernels.c commands/bench/npp.c)
endif()
if(BATON_WHEEL)
    list(FILTER sources EXCLUDE REGEX "^files/")
    list(APPEND sources files/formats/write_png.c files/screenshot.c)
endif()

# All but main(), so that tests can link it.
add_library(app STATIC ${sources})
target_include_directories(app PUBLIC . view/include)
target_compile_definitions(app PUBLIC
    BATON_VERSION="${PROJECT_VERSION}"
    BATON_WITH_CUDA=$<BOOL:${BATON_WITH_CUDA}>
    BATON_WITH_NVTX=$<BOOL:${BATON_WITH_NVTX}>)
target_link_libraries(app PUBLIC kernels shaders cglm epoxy glfw jansson picture_libraries server_libraries stb
                                 volk system_libraries Threads::Threads ${CMAKE_DL_LIBS})

configure_file(measure/report/style.css style.css COPYONLY)
configure_file("${BATON_HUD_FONT}" font.ttf COPYONLY)
file(READ browser/page.js page_script)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS browser/page.js)
configure_file(browser/page.html page.html @ONLY)
foreach(file style.css font.ttf page.html)
    baton_embed("${CMAKE_CURRENT_BINARY_DIR}/${file}")
    target_sources(app PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/${file}.h")
endforeach()
target_include_directories(app PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")

if(BATON_WITH_CUDA)
    target_link_libraries(app PUBLIC baton::baton)
    get_filename_component(toolkit_root "${BATON_CUDA_INCLUDE_DIR}" DIRECTORY)
    target_compile_definitions(app PRIVATE "BATON_TOOLKIT_ROOT=\"${toolkit_root}\"")
endif()

if(BATON_WHEEL)
    return()
endif()

# The view takes from `app` only what it uses, and so no codec but libpng and TurboJPEG.
add_library(baton_view SHARED view/calls.c view/cameras.c view/controls.c view/render.c view/shapes.c view/show.c)
add_library(baton::view ALIAS baton_view)
target_link_libraries(baton_view PRIVATE app)
target_link_options(baton_view PRIVATE LINKER:--as-needed,--no-undefined
                    "LINKER:$<IF:$<BOOL:${WIN32}>,--export-all-symbols,-znodelete>"
                    "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/view/exports.map")
target_include_directories(baton_view INTERFACE
    "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/view/include>" "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
set_target_properties(baton_view PROPERTIES OUTPUT_NAME baton-view EXPORT_NAME view
    VERSION ${PROJECT_VERSION} SOVERSION 0 EXPORT_COMPILE_COMMANDS OFF)

add_executable(baton_program main.c)
target_link_libraries(baton_program PRIVATE app)
set_target_properties(baton_program PROPERTIES
    OUTPUT_NAME baton
    RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

if(WIN32)
    enable_language(RC)
    target_sources(baton_program PRIVATE commands/windows/program.rc commands/windows/program.def)
    target_link_options(baton_program PRIVATE LINKER:--stack,8388608) # As on Linux.
    return()
endif()

add_executable(baton_manual commands/options/manual.c)
target_link_libraries(baton_manual PRIVATE app)
add_custom_command(
    OUTPUT "${PROJECT_BINARY_DIR}/baton.1"
    COMMAND baton_manual > "${PROJECT_BINARY_DIR}/baton.1"
    DEPENDS baton_manual
    VERBATIM)
add_custom_target(man_page ALL DEPENDS "${PROJECT_BINARY_DIR}/baton.1")
