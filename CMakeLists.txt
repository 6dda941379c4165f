cmake_minimum_required(VERSION 3.22)
project(baton VERSION 0.5.0 LANGUAGES C
    DESCRIPTION "Shares images and buffers between Vulkan or OpenGL and CUDA")

option(BATON_PROGRAM "Build the program, and not only the library" ${PROJECT_IS_TOP_LEVEL})
option(BATON_INSTALL "Add what cmake --install and CPack need" ${PROJECT_IS_TOP_LEVEL})
option(BATON_CUDA "Build libbaton, the kernels and their paths, if there is a CUDA toolkit" ON)
option(BATON_TESTS "Build the tests and the examples" OFF)
option(BATON_WERROR "Treat compiler warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL)
    if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
        set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
    endif()
    set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
add_compile_definitions(_XOPEN_SOURCE=700)
include(GNUInstallDirs)

if(BATON_PROGRAM)
    set(BATON_LACKS "" CACHE INTERNAL "What scripts/run should fetch")
    include(cmake/embed.cmake)
    include(cmake/cuda.cmake)
    add_subdirectory(third_party) # Before the warnings, which are for our own code.
endif()

set(warnings -Wall -Wextra -Wpedantic -Wshadow -Wvla -Wstrict-prototypes -Wmissing-prototypes
             $<$<BOOL:${BATON_WERROR}>:-Werror>)
add_compile_options("$<$<COMPILE_LANGUAGE:C>:${warnings}>")

if(BATON_WITH_CUDA OR (BATON_CUDA AND NOT BATON_PROGRAM))
    add_subdirectory(interop)
endif()

if(BATON_PROGRAM)
    add_subdirectory(kernels)
    add_subdirectory(shaders)
    add_subdirectory(app)
    if(BATON_TESTS)
        enable_testing()
        add_subdirectory(tests)
        if(BATON_WITH_CUDA)
            add_subdirectory(examples)
        endif()
    endif()
endif()

if(BATON_INSTALL)
    include(cmake/install.cmake)
endif()
