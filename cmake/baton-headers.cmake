# Defines baton::headers: the Vulkan and CUDA headers, which are all that libbaton needs to be built
# or used. If one is not found, baton_MISSING says so. The installed package includes this file too.

find_path(BATON_VULKAN_INCLUDE_DIR vulkan/vulkan_core.h
    HINTS ${Vulkan_INCLUDE_DIR} ENV VULKAN_SDK
    PATH_SUFFIXES include Include
    DOC "The folder that holds vulkan/vulkan_core.h")

find_program(BATON_NVCC nvcc)
mark_as_advanced(BATON_NVCC)
set(baton_toolkits ${CUDAToolkit_ROOT} $ENV{CUDAToolkit_ROOT})
foreach(baton_nvcc IN ITEMS ${CMAKE_CUDA_COMPILER} ${BATON_NVCC})
    if(EXISTS "${baton_nvcc}")
        get_filename_component(baton_nvcc "${baton_nvcc}" REALPATH)
        get_filename_component(baton_toolkit "${baton_nvcc}/../.." ABSOLUTE)
        list(APPEND baton_toolkits "${baton_toolkit}")
    endif()
endforeach()
find_path(BATON_CUDA_INCLUDE_DIR cudaTypedefs.h
    HINTS ${baton_toolkits}
    PATHS ENV CUDA_HOME ENV CUDA_PATH ENV CONDA_PREFIX /usr/local/cuda /opt/cuda
          ${baton_BUILT_WITH_CUDA_INCLUDE_DIR}
    PATH_SUFFIXES include "targets/${CMAKE_SYSTEM_PROCESSOR}-linux/include"
    DOC "The folder that holds cuda.h")

set(baton_MISSING "")
if(NOT BATON_VULKAN_INCLUDE_DIR)
    set(baton_MISSING "libbaton needs the Vulkan headers: install libvulkan-dev, or set VULKAN_SDK.")
elseif(NOT BATON_CUDA_INCLUDE_DIR)
    set(baton_MISSING "libbaton needs the headers of CUDA 12 or later: set CUDAToolkit_ROOT.")
elseif(NOT TARGET baton::headers)
    add_library(baton::headers INTERFACE IMPORTED GLOBAL)
    target_include_directories(baton::headers INTERFACE
        "${BATON_VULKAN_INCLUDE_DIR}" "${BATON_CUDA_INCLUDE_DIR}")
endif()
