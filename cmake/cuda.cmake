# Sets BATON_WITH_CUDA and BATON_WITH_NVTX, and defines baton_fatbin().
#
# CMake's own CUDA language is not enabled: it would link a test program against the runtime
# library, and this project needs only fatbins.

set(BATON_WITH_CUDA OFF)
set(BATON_WITH_NVTX OFF)
if(NOT BATON_CUDA)
    return()
endif()

include("${CMAKE_CURRENT_LIST_DIR}/find_nvcc.cmake")
if(NOT CMAKE_CUDA_COMPILER)
    return()
endif()

add_library(cuda_headers INTERFACE)
target_include_directories(cuda_headers SYSTEM INTERFACE "${BATON_CUDA_INCLUDE_DIR}")
set(BATON_WITH_CUDA ON)
if(EXISTS "${BATON_CUDA_INCLUDE_DIR}/nvtx3/nvToolsExtCuda.h")
    set(BATON_WITH_NVTX ON)
endif()

# By default: machine code for every chip from Turing on that nvcc knows, and the newest's PTX.
set(architectures "${CMAKE_CUDA_ARCHITECTURES}")
if(NOT architectures)
    set(architectures "$ENV{CUDAARCHS}")
endif()
if(NOT architectures)
    execute_process(COMMAND "${CMAKE_CUDA_COMPILER}" --list-gpu-code OUTPUT_VARIABLE known
                    COMMAND_ERROR_IS_FATAL ANY)
    string(REGEX MATCHALL "[0-9]+" known "${known}")
    list(REMOVE_DUPLICATES known)
    list(SORT known COMPARE NATURAL)
    list(POP_BACK known newest)
    foreach(number IN LISTS known)
        if(number GREATER_EQUAL 75)
            list(APPEND architectures "${number}-real")
        endif()
    endforeach()
    list(APPEND architectures "${newest}")
endif()
message(STATUS "CUDA ${BATON_CUDA_VERSION} at ${CMAKE_CUDA_COMPILER}, for ${architectures}")

set(BATON_NVCC_FLAGS -std=c++17 --use_fast_math --threads 0 ${nvcc_host_flags})
foreach(entry IN LISTS architectures)
    if(entry MATCHES "^(all|all-major|native)$")
        list(APPEND BATON_NVCC_CHIPS "-arch=${entry}")
    elseif(entry MATCHES "^([0-9]+[a-z]?)(-real|-virtual)?$")
        set(chip "${CMAKE_MATCH_1}")
        if(NOT "${CMAKE_MATCH_2}" STREQUAL "-virtual")
            list(APPEND BATON_NVCC_CHIPS "-gencode=arch=compute_${chip},code=sm_${chip}")
        endif()
        if(NOT "${CMAKE_MATCH_2}" STREQUAL "-real")
            list(APPEND BATON_NVCC_CHIPS "-gencode=arch=compute_${chip},code=compute_${chip}")
        endif()
    else()
        message(FATAL_ERROR "CMAKE_CUDA_ARCHITECTURES has an entry that is no GPU: ${entry}")
    endif()
endforeach()
if(BATON_WERROR)
    list(APPEND BATON_NVCC_FLAGS -Werror all-warnings)
endif()

# Compiles NAME.cu, and lets TARGET's sources include NAME.fatbin.h. Any further flags take the place
# of those that choose the chips.
function(baton_fatbin target name)
    set(chips ${BATON_NVCC_CHIPS})
    if(ARGN)
        set(chips ${ARGN})
    endif()
    get_filename_component(stem "${name}" NAME)
    set(fatbin "${CMAKE_CURRENT_BINARY_DIR}/${stem}.fatbin")
    add_custom_command(
        OUTPUT "${fatbin}"
        COMMAND "${CMAKE_CUDA_COMPILER}" ${BATON_NVCC_FLAGS} ${chips} -fatbin -MD
                -MF "${fatbin}.d" "${CMAKE_CURRENT_SOURCE_DIR}/${name}.cu" -o "${fatbin}"
        DEPENDS "${name}.cu"
        DEPFILE "${fatbin}.d"
        VERBATIM)
    baton_embed("${fatbin}")
    target_sources(${target} PRIVATE "${fatbin}.h")
    target_include_directories(${target} PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
endfunction()
