cmake_minimum_required(VERSION 3.22)
project(baton VERSION 0.1.0 LANGUAGES C)

option(BATON_CUDA "Build libbaton, the kernels and their paths, if there is a CUDA toolkit" ON)
option(BATON_TESTS "Build the tests" OFF)
option(BATON_WERROR "Treat compiler warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_definitions(_XOPEN_SOURCE=700)

include(cmake/embed.cmake)
include(cmake/cuda.cmake)
add_subdirectory(third_party) # Before the warnings, which are for our own code.

add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wvla -Wstrict-prototypes
                    -Wmissing-prototypes $<$<BOOL:${BATON_WERROR}>:-Werror>)

if(BATON_WITH_CUDA)
    add_subdirectory(interop)
endif()
add_subdirectory(kernels)
add_subdirectory(shaders)
add_subdirectory(app)

if(BATON_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
