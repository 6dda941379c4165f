# Chooses nvcc: the one that the user names, or else the first that compiles one of the kernels. It
# sets CMAKE_CUDA_COMPILER, BATON_CUDA_INCLUDE_DIR and nvcc_host_flags, or adds "nvcc" to BATON_LACKS.

# With _GNU_SOURCE, glibc from 2.41 on declares functions that CUDA has its own of, such as cospi. And
# nvcc turns down any host compiler that is newer than itself, though a kernel needs only its
# preprocessor.
set(nvcc_host_flags -U_GNU_SOURCE -D_DEFAULT_SOURCE -allow-unsupported-compiler)
if(CMAKE_CUDA_HOST_COMPILER)
    list(APPEND nvcc_host_flags -ccbin "${CMAKE_CUDA_HOST_COMPILER}")
endif()

# Sets `complaint`, or else the cache's entries.
function(try_nvcc nvcc)
    set(complaint "" PARENT_SCOPE)
    file(TIMESTAMP "${nvcc}" installed)
    set(trial "${nvcc} ${installed} ${nvcc_host_flags}")
    if(trial STREQUAL BATON_PASSED_TRIAL)
        return()
    endif()

    execute_process(COMMAND "${nvcc}" --version OUTPUT_VARIABLE banner ERROR_QUIET)
    if(NOT banner MATCHES "release ([0-9]+\\.[0-9]+)" OR CMAKE_MATCH_1 VERSION_LESS 12)
        set(complaint "${nvcc} is not from CUDA 12 or later." PARENT_SCOPE)
        return()
    endif()
    set(version "${CMAKE_MATCH_1}")

    set(out "${PROJECT_BINARY_DIR}/CMakeFiles/nvcc_trial")
    execute_process(
        COMMAND "${nvcc}" ${nvcc_host_flags} -std=c++17 -arch=sm_75 -fatbin -include cudaTypedefs.h
                -MD -MF "${out}.d" "${PROJECT_SOURCE_DIR}/kernels/exposure.cu" -o "${out}"
        RESULT_VARIABLE status OUTPUT_VARIABLE said ERROR_VARIABLE said)
    if(NOT status EQUAL 0)
        string(SUBSTRING "${said}" 0 600 said)
        set(complaint "${nvcc} cannot compile a kernel:\n${said}" PARENT_SCOPE)
        return()
    endif()

    # nvcc may be a script that runs the real one elsewhere, so its headers are where it found them.
    file(READ "${out}.d" included)
    string(REGEX MATCH "\n *([^\n]+)/cudaTypedefs\\.h" _ "${included}")
    string(REPLACE "\\ " " " folder "${CMAKE_MATCH_1}")
    file(REAL_PATH "${folder}" folder)
    set(BATON_CUDA_INCLUDE_DIR "${folder}" CACHE INTERNAL "")
    set(BATON_CUDA_VERSION "${version}" CACHE INTERNAL "")
    set(BATON_PASSED_TRIAL "${trial}" CACHE INTERNAL "")
endfunction()

# CMAKE_CUDA_COMPILER is the user's word, unless it is what an earlier run of this chose.
set(named "")
if(CMAKE_CUDA_COMPILER AND NOT CMAKE_CUDA_COMPILER STREQUAL BATON_CHOSEN_NVCC)
    set(named "${CMAKE_CUDA_COMPILER}")
elseif(CUDAToolkit_ROOT)
    set(named "${CUDAToolkit_ROOT}/bin/nvcc")
elseif(NOT "$ENV{CUDACXX}" STREQUAL "")
    set(named "$ENV{CUDACXX}")
elseif(NOT "$ENV{CUDAToolkit_ROOT}" STREQUAL "")
    set(named "$ENV{CUDAToolkit_ROOT}/bin/nvcc")
endif()

if(named)
    find_program(nvcc "${named}" NO_CACHE)
    set(complaint "There is no ${named}.")
    if(nvcc)
        try_nvcc("${nvcc}")
    endif()
    if(complaint)
        message(FATAL_ERROR "${complaint}\nIt was asked for by name, so no other is tried. Mend it, "
                            "name another, or configure with -DBATON_CUDA=OFF. If you no longer name "
                            "it, delete ${PROJECT_BINARY_DIR}, which remembers it.")
    endif()
    if(NOT named STREQUAL CMAKE_CUDA_COMPILER)
        set(BATON_CHOSEN_NVCC "${nvcc}" CACHE INTERNAL "")
    endif()
    set(CMAKE_CUDA_COMPILER "${nvcc}" CACHE FILEPATH "nvcc" FORCE)
    return()
endif()

string(REPLACE ":" ";" candidates "$ENV{PATH}")
file(GLOB versions /usr/local/cuda-*/bin)
list(SORT versions COMPARE NATURAL ORDER DESCENDING)
list(APPEND candidates "$ENV{CUDA_HOME}/bin" "$ENV{CUDA_PATH}/bin" /usr/local/cuda/bin ${versions}
                       /opt/cuda/bin "${PROJECT_SOURCE_DIR}/.cuda/bin")
list(TRANSFORM candidates APPEND /nvcc)
list(PREPEND candidates ${BATON_CHOSEN_NVCC})
list(REMOVE_DUPLICATES candidates)

set(complaints "")
foreach(nvcc IN LISTS candidates)
    if(EXISTS "${nvcc}")
        try_nvcc("${nvcc}")
        if(NOT complaint)
            set(CMAKE_CUDA_COMPILER "${nvcc}" CACHE FILEPATH "nvcc" FORCE)
            set(BATON_CHOSEN_NVCC "${nvcc}" CACHE INTERNAL "")
            return()
        endif()
        message(STATUS "Passed over: ${complaint}")
        string(APPEND complaints "${complaint}\n")
    endif()
endforeach()

unset(CMAKE_CUDA_COMPILER CACHE)
set(BATON_LACKS ${BATON_LACKS} nvcc CACHE INTERNAL "")
message(NOTICE "${complaints}No CUDA toolkit will do, so only the cpu path is built. For the others, "
               "install CUDA 12 or later, or install micromamba and use scripts/run.")
