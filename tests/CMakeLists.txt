add_library(test_support STATIC
    support/bench.c support/captures.c support/desktop.c support/drop.c support/images.c
    support/picture_files.c support/shell.c)
target_include_directories(test_support PUBLIC .)
target_link_libraries(test_support PUBLIC app cmocka x11)

# Tests without the label "gpu" run on Mesa's software drivers, whatever GPU the machine has.
file(GLOB lavapipe /usr/share/vulkan/icd.d/lvp_icd*.json)
require(lavapipe mesa-vulkan-drivers)
list(JOIN lavapipe ":" lavapipe)
set(software "VK_DRIVER_FILES=${lavapipe}" "VK_ICD_FILENAMES=${lavapipe}"
             LIBGL_ALWAYS_SOFTWARE=1 __GLX_VENDOR_LIBRARY_NAME=mesa CUDA_VISIBLE_DEVICES=)

set(environment "PATH=path_list_prepend:${PROJECT_BINARY_DIR}"
            "PATH=path_list_prepend:${PROJECT_BINARY_DIR}/examples"
            "PATH=path_list_prepend:${CMAKE_CURRENT_BINARY_DIR}"
            "BATON_ASSETS=set:${PROJECT_SOURCE_DIR}/assets")

# baton_test(SOURCE [GPU] [WINDOW])
function(baton_test source)
    cmake_parse_arguments(ARG "GPU;WINDOW" "" "" ${ARGN})
    get_filename_component(name "${source}" NAME_WE)
    add_executable(${name} "${source}")
    target_link_libraries(${name} PRIVATE test_support)

    set(command "$<TARGET_FILE:${name}>")
    if(ARG_WINDOW)
        list(PREPEND command "${CMAKE_CURRENT_SOURCE_DIR}/with-display")
    endif()
    add_test(NAME ${name} COMMAND ${command})

    set_tests_properties(${name} PROPERTIES TIMEOUT 600 ENVIRONMENT_MODIFICATION "${environment}")
    if(ARG_GPU)
        set_tests_properties(${name} PROPERTIES LABELS gpu SKIP_RETURN_CODE 77)
    else()
        set_tests_properties(${name} PROPERTIES ENVIRONMENT "${software}")
    endif()
endfunction()

baton_test(test_reference.c)
baton_test(test_plan.c)
baton_test(test_pictures.c)
baton_test(test_exif.c)
baton_test(test_cube.c)
baton_test(test_render.c)
baton_test(test_renderers.c)
baton_test(test_hud.c)
baton_test(test_results.c)
baton_test(test_bench.c)
baton_test(test_captures.c WINDOW)
baton_test(test_window.c WINDOW)
baton_test(test_keys.c WINDOW)

add_executable(doctor_under doctor/doctor_under.c)
target_link_libraries(doctor_under PRIVATE app)
target_link_options(doctor_under PRIVATE LINKER:--wrap=picture_fit)
baton_test(test_doctor.c WINDOW)

# scripts/fuzz builds these itself; this is for the compiler's warnings and clang-tidy.
add_library(fuzz_targets OBJECT fuzz/cube.c fuzz/exif.c)
target_link_libraries(fuzz_targets PRIVATE app)

add_test(NAME docs COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/check-docs" "${PROJECT_SOURCE_DIR}")

if(BATON_WITH_NVTX)
    add_library(nvtx_spy MODULE nvtx_spy.c)
    target_link_libraries(nvtx_spy PRIVATE cuda_headers)
    add_dependencies(test_captures nvtx_spy)
    target_compile_definitions(test_captures PRIVATE NVTX_SPY="'$<TARGET_FILE:nvtx_spy>'")
endif()

if(BATON_WITH_CUDA)
    # These look inside the library.
    foreach(name test_handoff test_description test_fds)
        baton_test(${name}.c)
        target_include_directories(${name} PRIVATE "${PROJECT_SOURCE_DIR}/interop/src")
    endforeach()

    baton_test(test_inline.c)
    baton_test(test_sharing.c)

    add_subdirectory(stand_in)
    add_subdirectory(faults)
    target_sources(test_support PRIVATE abi.c support/own_memory.c support/paths.c)
    baton_test(test_paths.c WINDOW)
    baton_test(test_user_kernel.c WINDOW)
    baton_test(test_isolation.c WINDOW)
    set_property(TEST test_paths test_user_kernel test_isolation
                 APPEND PROPERTY ENVIRONMENT_MODIFICATION
                 "LD_LIBRARY_PATH=path_list_prepend:${CMAKE_CURRENT_BINARY_DIR}/stand_in"
                 CUDA_VISIBLE_DEVICES=unset:)

    add_library(fake_cuda MODULE doctor/fake_cuda.c)
    target_link_libraries(fake_cuda PRIVATE cuda_headers)
    add_dependencies(test_doctor fake_cuda stand_in)
    target_compile_definitions(test_doctor PRIVATE
        FAKE_CUDA="'$<TARGET_FILE:fake_cuda>'" STAND_IN="'$<TARGET_FILE_DIR:stand_in>'")

    foreach(step program find_package pkg_config fetch_content examples archives windows)
        add_test(NAME package_${step} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/package/check" ${step}
                 "${PROJECT_SOURCE_DIR}" "${PROJECT_BINARY_DIR}")
        set_tests_properties(package_${step} PROPERTIES ENVIRONMENT "${software}" RESOURCE_LOCK install)
    endforeach()
    # Those steps build it themselves; this is for clang-tidy.
    add_executable(consumer EXCLUDE_FROM_ALL package/consumer/main.c)
    target_link_libraries(consumer PRIVATE baton::baton)

    add_executable(baton_missing_wait gpu/missing_wait.c "${PROJECT_SOURCE_DIR}/app/main.c")
    target_link_libraries(baton_missing_wait PRIVATE app)
    target_link_options(baton_missing_wait PRIVATE
        LINKER:--wrap=baton_cuda_acquire,--wrap=baton_vulkan_acquire)

    add_executable(baton_known_kernel gpu/known_kernel.c "${PROJECT_SOURCE_DIR}/app/main.c")
    target_link_libraries(baton_known_kernel PRIVATE app)
    target_link_options(baton_known_kernel PRIVATE
        LINKER:--wrap=module_fatbin,--wrap=plan_arguments)
    baton_fatbin(baton_known_kernel gpu/two_milliseconds)

    baton_test(gpu/test_gpu_kernels.c GPU)
    baton_test(gpu/test_gpu_library.c GPU)
    baton_fatbin(test_gpu_library gpu/probe)
    baton_test(gpu/test_gpu_matrix.c GPU)
    baton_test(gpu/test_gpu_examples.c GPU)
    baton_test(gpu/test_gpu_render.c GPU)
    baton_test(gpu/test_gpu_paths.c GPU)
    baton_test(gpu/test_gpu_timings.c GPU)
    baton_test(gpu/test_gpu_isolation.c GPU)
    baton_test(gpu/test_gpu_window.c GPU WINDOW)
    baton_test(gpu/test_gpu_doctor.c GPU WINDOW)
endif()
