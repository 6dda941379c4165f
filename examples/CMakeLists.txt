# The examples use libbaton as any other project would. With it installed:
#     cmake -S examples -B build-examples -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build-examples
cmake_minimum_required(VERSION 3.22)
if(NOT CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
    set(CMAKE_CUDA_ARCHITECTURES 75-real 80-real 90) # With PTX for later GPUs.
endif()
# glibc from 2.41 on clashes with CUDA's headers under _GNU_SOURCE, and gcc may be newer than nvcc.
set(CMAKE_CUDA_FLAGS "${CMAKE_CUDA_FLAGS} $ENV{CUDAFLAGS} -U_GNU_SOURCE -D_DEFAULT_SOURCE -allow-unsupported-compiler")
project(baton_examples LANGUAGES C CXX CUDA)
set(CMAKE_C_STANDARD 11)
set(CMAKE_CUDA_STANDARD 17)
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
find_package(glfw3 3.3 REQUIRED)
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
        COMMAND "${BATON_GLSLANG}" --quiet --target-env vulkan1.1 --vn ${array}
                "${CMAKE_CURRENT_SOURCE_DIR}/${source}" -o "${file}.h"
        DEPENDS "${source}"
        VERBATIM)
    target_sources(${target} PRIVATE "${file}.h")
endfunction()

# Makes FOLDER/NAME.cu into NAME.fatbin.h, which holds the array NAME_fatbin. Its headers may follow.
function(add_fatbin target source)
    get_filename_component(name "${source}" NAME_WE)
    separate_arguments(flags NATIVE_COMMAND "${CMAKE_CUDA_FLAGS}")
    if(CMAKE_CUDA_HOST_COMPILER)
        list(APPEND flags -ccbin "${CMAKE_CUDA_HOST_COMPILER}")
    endif()
    # In conda's toolkit, bin2c is beside nvcc, but not in CUDAToolkit_BIN_DIR.
    get_filename_component(beside_nvcc "${CMAKE_CUDA_COMPILER}" DIRECTORY)
    find_program(BIN2C bin2c HINTS "${beside_nvcc}" "${CUDAToolkit_BIN_DIR}" REQUIRED)
    add_custom_command(
        OUTPUT "${name}.fatbin.h"
        COMMAND "${CMAKE_CUDA_COMPILER}" --fatbin ${flags} -arch=compute_75 -code=sm_75,sm_80,sm_90,compute_75
                "${CMAKE_CURRENT_SOURCE_DIR}/${source}" -o "${name}.fatbin"
        COMMAND "${BIN2C}" --const --static --type longlong --name ${name}_fatbin
                "${name}.fatbin" > "${name}.fatbin.h"
        DEPENDS "${source}" ${ARGN}
        VERBATIM)
    target_sources(${target} PRIVATE "${name}.fatbin.h")
endfunction()

add_library(window_effect STATIC window/effect.c)
target_link_libraries(window_effect PUBLIC baton::baton CUDA::cuda_driver)
add_fatbin(window_effect window/ripple.cu)

add_library(window_frames STATIC window/device.c window/frames.c window/triangle.c)
target_link_libraries(window_frames PUBLIC window_effect Vulkan::Vulkan)
add_shader(window_frames window/triangle.vert)
add_shader(window_frames window/triangle.frag)

add_executable(window window/main.c window/swapchain.c)
target_link_libraries(window PRIVATE window_frames glfw)

add_executable(window_gl window/opengl.c)
target_link_libraries(window_gl PRIVATE window_effect glfw OpenGL::OpenGL)

add_executable(minimal minimal/main.c)
target_link_libraries(minimal PRIVATE example_vulkan example_invert)

add_executable(raw raw/main.c)
target_link_libraries(raw PRIVATE Vulkan::Vulkan example_invert)

add_executable(gl_minimal gl_minimal/main.c)
target_link_libraries(gl_minimal PRIVATE baton::baton example_invert OpenGL::EGL OpenGL::OpenGL)

add_executable(inline inline/main.c)
target_link_libraries(inline PRIVATE example_vulkan)
add_fatbin(inline common/invert.cu common/invert.h)

find_path(BATON_VMA_INCLUDE_DIR vk_mem_alloc.h HINTS ENV VULKAN_SDK PATH_SUFFIXES vma include/vma)
if(BATON_VMA_INCLUDE_DIR)
    file(STRINGS "${BATON_VMA_INCLUDE_DIR}/vk_mem_alloc.h" vma_gives_block_sizes REGEX vmaGetAllocationInfo2)
endif()
if(vma_gives_block_sizes)
    add_executable(vma vma/main.c vma/library.cpp)
    target_include_directories(vma SYSTEM PRIVATE "${BATON_VMA_INCLUDE_DIR}")
    target_link_libraries(vma PRIVATE example_vulkan CUDA::cuda_driver)
else()
    message(STATUS "The vma example is left out: set BATON_VMA_INCLUDE_DIR to where VMA 3.1 or later is")
endif()

add_executable(denoise denoise/main.c denoise/renderer.c denoise/denoiser.cu)
target_link_libraries(denoise PRIVATE example_vulkan m)
add_shader(denoise denoise/noisy.comp)

add_executable(vertex_buffer vertex_buffer/main.c vertex_buffer/renderer.c vertex_buffer/wave.cu)
target_link_libraries(vertex_buffer PRIVATE example_vulkan m)
add_shader(vertex_buffer vertex_buffer/mesh.vert)
add_shader(vertex_buffer vertex_buffer/mesh.frag)

add_executable(two_processes two_processes/main.c two_processes/channel.c)
target_link_libraries(two_processes PRIVATE example_vulkan example_invert)

add_executable(one_way one_way/main.c)
target_link_libraries(one_way PRIVATE example_vulkan CUDA::cudart_static)

foreach(name pass particles)
    add_executable(${name} ${name}/main.cu)
    target_link_libraries(${name} PRIVATE baton::view)
endforeach()

add_executable(image image/main.c)
target_link_libraries(image PRIVATE baton::view m)

if(TARGET CUDA::cufft)
    add_library(glare_effect INTERFACE)
    target_include_directories(glare_effect INTERFACE glare)
    target_compile_options(glare_effect INTERFACE --extended-lambda)
    target_link_libraries(glare_effect INTERFACE baton::view CUDA::cufft)
    add_executable(glare glare/main.cu)
    target_link_libraries(glare PRIVATE glare_effect)
    if(BATON_GLARE_CHECK) # Baton's test of it.
        add_executable(glare_check "${BATON_GLARE_CHECK}")
        target_link_libraries(glare_check PRIVATE glare_effect)
    endif()
else()
    message(STATUS "The glare example is left out: this CUDA toolkit has no cuFFT")
endif()
