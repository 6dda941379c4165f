# Another project. It takes libbaton from an installed package, or with BATON_URL, from git.
cmake_minimum_required(VERSION 3.22)
project(consumer LANGUAGES C)

if(BATON_URL)
    include(FetchContent)
    FetchContent_Declare(baton GIT_REPOSITORY "${BATON_URL}" GIT_TAG main)
    FetchContent_MakeAvailable(baton)
else()
    find_package(baton 0.5 REQUIRED)
endif()

add_compile_options(-Wall -Wextra -Wpedantic -Werror)
set(CMAKE_C_STANDARD 11)

add_executable(static_c main.c)
target_link_libraries(static_c PRIVATE baton::baton)
if(BATON_C_ONLY)
    return()
endif()

enable_language(CXX)
set(CMAKE_CXX_STANDARD 11)
configure_file(main.c main.cpp COPYONLY)
add_executable(shared_cxx "${CMAKE_CURRENT_BINARY_DIR}/main.cpp")
target_link_libraries(shared_cxx PRIVATE baton::shared)
