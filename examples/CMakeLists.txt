# The examples use libbaton as any other project would. With it installed:
#     cmake -S examples -B build-examples -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build-examples
cmake_minimum_required(VERSION 3.22)
if(NOT CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
    set(CMAKE_CUDA_ARCHITECTURES 75-real 80-real 90) # With PTX for later GPUs.
endif()
# glibc from 2.41 on clashes with CUDA's headers under _GNU_SOURCE, and gcc may be newer than nvcc.
set(CMAKE_CUDA_FLAGS "${CMAKE_CUDA_FLAGS} $ENV{CUDAFLAGS} -U_GNU_SOURCE -D_DEFAULT_SOURCE -allow-unsupported-compiler")
project(baton_examples LANGUAGES C CUDA)
set(CMAKE_C_STANDARD 11)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
if(BATON_WERROR)
    add_compile_options("$<$<COMPILE_LANGUAGE:CUDA>:-Werror=all-warnings>")
endif()

if(NOT TARGET baton::baton)
    find_package(baton REQUIRED)
endif()
find_package(CUDAToolkit REQUIRED)
find_package(OpenGL REQUIRED COMPONENTS EGL OpenGL)
find_package(Vulkan REQUIRED)
find_program(BATON_GLSLANG glslangValidator HINTS ENV VULKAN_SDK PATH_SUFFIXES bin REQUIRED)
include_directories(common "${CMAKE_CURRENT_BINARY_DIR}")
include_directories(SYSTEM ${CUDAToolkit_INCLUDE_DIRS})

add_library(example_invert STATIC common/invert.cu)
add_library(example_vulkan STATIC common/vulkan.c)
target_link_libraries(example_vulkan PUBLIC baton::baton Vulkan::Vulkan)

# Makes FOLDER/NAME.STAGE into NAME.STAGE.h, which holds the array NAME_STAGE.
function(add_shader target source)
    get_filename_component(file "${source}" NAME)
    string(MAKE_C_IDENTIFIER "${file}" array)
    add_custom_command(
        OUTPUT "${file}.h"
        COMMAND "${BATON_GLSLANG}" --quiet --target-env vulkan1.2 --vn ${array}
                "${CMAKE_CURRENT_SOURCE_DIR}/${source}" -o "${file}.h"
        DEPENDS "${source}"
        VERBATIM)
    target_sources(${target} PRIVATE "${file}.h")
endfunction()

add_executable(minimal minimal/main.c)
target_link_libraries(minimal PRIVATE example_vulkan example_invert)

add_executable(raw raw/main.c)
target_link_libraries(raw PRIVATE Vulkan::Vulkan example_invert)

add_executable(gl_minimal gl_minimal/main.c)
target_link_libraries(gl_minimal PRIVATE baton::baton example_invert OpenGL::EGL OpenGL::OpenGL)

add_executable(denoise denoise/main.c denoise/renderer.c denoise/denoiser.cu)
target_link_libraries(denoise PRIVATE example_vulkan m)
add_shader(denoise denoise/noisy.comp)

add_executable(vertex_buffer vertex_buffer/main.c vertex_buffer/renderer.c vertex_buffer/wave.cu)
target_link_libraries(vertex_buffer PRIVATE example_vulkan m)
add_shader(vertex_buffer vertex_buffer/mesh.vert)
add_shader(vertex_buffer vertex_buffer/mesh.frag)

add_executable(two_processes two_processes/main.c two_processes/channel.c)
target_link_libraries(two_processes PRIVATE example_vulkan example_invert)

add_library(engine MODULE python/engine.c)
target_link_libraries(engine PRIVATE example_vulkan CUDA::cudart_static)
configure_file(python/share_tensor.py share_tensor.py COPYONLY)
