# plain_engine is engine.c as it is. With add_cuda.diff it is engine_with_cuda, and for the stand-in
# driver, which runs no kernel, engine_with_no_kernel.
find_library(BATON_CUDART cudart_static HINTS "${BATON_CUDA_INCLUDE_DIR}/.." PATH_SUFFIXES lib lib64 REQUIRED)
find_package(Vulkan REQUIRED)
set(here "${CMAKE_CURRENT_SOURCE_DIR}")
add_custom_command(
    OUTPUT patched.c
    COMMAND patch --quiet --output patched.c "${here}/engine.c" "${here}/add_cuda.diff"
    DEPENDS engine.c add_cuda.diff)
add_custom_command(
    OUTPUT fog.o
    COMMAND "${CMAKE_CUDA_COMPILER}" ${BATON_NVCC_FLAGS} ${BATON_NVCC_CHIPS}
            -Xcompiler -fPIC -I "${BATON_VULKAN_INCLUDE_DIR}"
            -I "${PROJECT_SOURCE_DIR}/interop/include" -MD -MF fog.d -c "${here}/fog.cu" -o fog.o
    DEPENDS fog.cu
    DEPFILE fog.d)

add_executable(plain_engine engine.c)
add_library(patched_engine OBJECT patched.c)
add_executable(engine_with_cuda fog.o)
add_executable(engine_with_no_kernel no_fog.c)
foreach(stage vert frag)
    add_custom_command(
        OUTPUT scene.${stage}.h
        COMMAND "${BATON_GLSLANG}" --quiet -V --vn scene_${stage} "${here}/scene.${stage}" -o scene.${stage}.h
        DEPENDS scene.${stage})
    target_sources(plain_engine PRIVATE scene.${stage}.h)
endforeach()
add_dependencies(patched_engine plain_engine)
target_include_directories(plain_engine PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_include_directories(patched_engine PRIVATE .)
target_link_libraries(plain_engine PRIVATE Vulkan::Vulkan)
target_link_libraries(patched_engine PUBLIC baton::baton Vulkan::Vulkan)
target_link_libraries(engine_with_cuda PRIVATE patched_engine "${BATON_CUDART}" stdc++ rt m)
target_link_libraries(engine_with_no_kernel PRIVATE patched_engine)
set_target_properties(plain_engine engine_with_cuda engine_with_no_kernel PROPERTIES RUNTIME_OUTPUT_DIRECTORY ../..)
