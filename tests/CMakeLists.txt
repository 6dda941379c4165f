add_library(test_support STATIC
    support/bench.c support/captures.c support/desktop.c support/drop.c support/images.c
    support/picture_files.c support/shell.c)
target_include_directories(test_support PUBLIC .)
target_link_libraries(test_support PUBLIC app cmocka picture_libraries stb_write xlib)

add_library(small_disk MODULE support/small_disk.c)
add_dependencies(test_support small_disk)
target_compile_definitions(test_support PUBLIC SMALL_DISK_LIBRARY="'$<TARGET_FILE:small_disk>'")

# Tests without the label "gpu" run on Mesa's software drivers, whatever GPU the machine has. They
# may be slow, so they get more patience.
file(GLOB lavapipe /usr/share/vulkan/icd.d/lvp_icd*.json)
require(lavapipe mesa-vulkan-drivers)
list(JOIN lavapipe ":" lavapipe)
set(software "VK_DRIVER_FILES=${lavapipe}" "VK_ICD_FILENAMES=${lavapipe}" "LAVAPIPE=${lavapipe}"
             LIBGL_ALWAYS_SOFTWARE=1 __GLX_VENDOR_LIBRARY_NAME=mesa CUDA_VISIBLE_DEVICES=
             BATON_PATIENCE=100)

set(environment "PATH=path_list_prepend:${PROJECT_BINARY_DIR}"
            "PATH=path_list_prepend:${PROJECT_BINARY_DIR}/examples"
            "PATH=path_list_prepend:${CMAKE_CURRENT_BINARY_DIR}"
            "BATON_ASSETS=set:${PROJECT_SOURCE_DIR}/assets")
set(stand_in "${CMAKE_CURRENT_BINARY_DIR}/stand_in")

# Adds a test of COMMAND.
#   GPU            it needs one
#   WINDOW         it gets an X display
#   STAND_IN_CUDA  CUDA is the stand-in, and Vulkan is on another device
#   STAND_IN       both are the stand-in
#   FIRST_ON_PATH  a folder with another baton in it
function(baton_run name)
    cmake_parse_arguments(ARG "GPU;WINDOW;STAND_IN_CUDA;STAND_IN" "FIRST_ON_PATH" "COMMAND" ${ARGN})
    if(ARG_WINDOW)
        list(PREPEND ARG_COMMAND "${PROJECT_SOURCE_DIR}/tests/with-display")
    endif()
    if(ARG_STAND_IN_CUDA OR ARG_STAND_IN)
        list(APPEND environment "LD_LIBRARY_PATH=path_list_prepend:${stand_in}" CUDA_VISIBLE_DEVICES=unset:)
    endif()
    if(ARG_STAND_IN)
        list(APPEND environment "VK_DRIVER_FILES=set:${stand_in}/stand_in.json" VK_ICD_FILENAMES=unset:)
    endif()
    if(ARG_FIRST_ON_PATH)
        list(APPEND environment "PATH=path_list_prepend:${CMAKE_CURRENT_BINARY_DIR}/${ARG_FIRST_ON_PATH}")
    endif()

    add_test(NAME ${name} COMMAND ${ARG_COMMAND})
    set_tests_properties(${name} PROPERTIES TIMEOUT 600 ENVIRONMENT_MODIFICATION "${environment}")
    if(ARG_GPU)
        set_tests_properties(${name} PROPERTIES LABELS gpu SKIP_RETURN_CODE 77 RUN_SERIAL ON)
    else()
        set_tests_properties(${name} PROPERTIES ENVIRONMENT "${software}")
    endif()
endfunction()

# The same for a cmocka program. With CHECKED, it runs under ASan and UBSan and counts for coverage.
function(baton_test source)
    cmake_parse_arguments(ARG "CHECKED" "" "" ${ARGN})
    get_filename_component(name "${source}" NAME_WE)
    add_executable(${name} "${source}")
    target_link_libraries(${name} PRIVATE test_support $<$<BOOL:${ARG_CHECKED}>:checked>)
    baton_run(${name} ${ARG_UNPARSED_ARGUMENTS} COMMAND "$<TARGET_FILE:${name}>")
endfunction()

baton_test(kernels/test_reference.c)
baton_test(kernels/test_plan.c)
baton_test(files/test_pictures.c)
baton_test(files/test_formats.c)
baton_test(files/test_colour.c)
baton_test(files/test_exr.c)
baton_test(files/test_deep_samples.c)
baton_test(files/test_heif.c)
target_link_options(test_heif PRIVATE LINKER:--wrap=heif_decode_image)
baton_test(stages/test_transparency.c)
baton_test(files/test_exif.c)
baton_test(files/test_cube.c)
baton_test(commands/test_render.c)
baton_test(stages/test_renderers.c)
baton_test(engine/test_engine.c)
baton_test(engine/test_hud.c)
baton_test(measure/test_results.c)
baton_test(commands/test_bench.c)
baton_test(commands/test_report.c)
baton_test(measure/test_captures.c WINDOW)
baton_test(commands/test_outputs.c WINDOW)
baton_test(engine/test_window.c WINDOW)
baton_test(engine/test_keys.c WINDOW)
baton_test(engine/test_wayland.c WINDOW)
target_compile_definitions(test_wayland PRIVATE WAYLAND_GLFW="'${PROJECT_SOURCE_DIR}/.glfw-wayland'")

add_executable(doctor_under commands/doctor/doctor_under.c)
target_link_libraries(doctor_under PRIVATE app)
target_link_options(doctor_under PRIVATE LINKER:--wrap=picture_fit)
baton_test(commands/test_doctor.c WINDOW)

# scripts/fuzz builds these itself; this is for the compiler's warnings and clang-tidy.
add_library(fuzz_targets OBJECT files/fuzz/cube.c files/fuzz/exif.c files/fuzz/pictures.c)
target_link_libraries(fuzz_targets PRIVATE app)

set(python_tests env "PYTHONPATH=${PROJECT_BINARY_DIR}/python:${CMAKE_CURRENT_SOURCE_DIR}/python"
                 /usr/bin/python3 -B -m unittest)
baton_run(python_on_cpu WINDOW COMMAND ${python_tests} test_arrays test_clouds test_display test_geometry test_guest
          test_images test_looking test_numbers test_threads test_timings test_window)

baton_run(python_server COMMAND ${python_tests} test_server)

add_executable(own_glfw view/own_glfw.c)
target_link_libraries(own_glfw PRIVATE baton::view glfw)
baton_run(own_glfw WINDOW COMMAND "$<TARGET_FILE:own_glfw>")

add_test(NAME docs COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/checks/check-docs" "${PROJECT_SOURCE_DIR}")
add_test(NAME layers COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/checks/check-layers" "${PROJECT_SOURCE_DIR}")
add_test(NAME checks_see_mistakes COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/checks/make-mistakes"
         "${PROJECT_SOURCE_DIR}")

if(BATON_WITH_NVTX)
    add_library(nvtx_spy MODULE measure/nvtx_spy.c)
    target_link_libraries(nvtx_spy PRIVATE cuda_headers)
    add_dependencies(test_captures nvtx_spy)
    target_compile_definitions(test_captures PRIVATE NVTX_SPY="'$<TARGET_FILE:nvtx_spy>'")
endif()

if(BATON_WITH_CUDA)
    add_subdirectory(stand_in)
    add_subdirectory(faults)
    add_subdirectory(library/plain_engine)
    target_sources(test_support PRIVATE library/abi.c support/old_vulkan.c support/own_memory.c support/paths.c
                                        support/gl_registration.c)

    # These look inside the library.
    foreach(name test_additions test_handoff test_description test_fds)
        baton_test(library/${name}.c CHECKED)
        target_include_directories(${name} PRIVATE "${PROJECT_SOURCE_DIR}/interop/src")
    endforeach()
    baton_test(library/test_inline.c CHECKED)
    baton_test(library/test_sharing.c CHECKED)
    baton_test(library/test_packed.c)
    baton_test(library/test_programs.c STAND_IN WINDOW)
    target_compile_definitions(test_programs PRIVATE
        ENGINE_DIFF="'${CMAKE_CURRENT_SOURCE_DIR}/library/plain_engine/add_cuda.diff'"
        TYPE_IN="'${CMAKE_CURRENT_SOURCE_DIR}/library/type_in.py'" NVCC="'${CMAKE_CUDA_COMPILER}'"
        INSTALL="'${CMAKE_COMMAND}' --install '${PROJECT_BINARY_DIR}'" LIBDIR="${CMAKE_INSTALL_LIBDIR}")
    set_tests_properties(test_programs PROPERTIES RESOURCE_LOCK install)
    set(includes "${BATON_CUDA_INCLUDE_DIR}" "${BATON_VULKAN_INCLUDE_DIR}" "${BATON_VOLK_INCLUDE_DIR}")
    baton_run(recipes STAND_IN COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/checks/check-recipes" "${PROJECT_SOURCE_DIR}"
              "${CMAKE_CUDA_COMPILER}" "$<TARGET_FILE:baton>" "$<TARGET_FILE:stand_in>" "$<TARGET_FILE:volk>"
              ${includes})
    add_test(NAME header_examples COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/checks/check-header-examples"
             "${PROJECT_SOURCE_DIR}" "${CMAKE_CUDA_COMPILER}" ${includes})
    # The tutorial builds these itself; this is for the compiler's warnings and clang-tidy.
    add_library(window_start OBJECT ../examples/window/start/device.c ../examples/window/start/frames.c)
    target_include_directories(window_start PRIVATE ../examples/window)
    target_link_libraries(window_start PRIVATE vulkan_headers)

    baton_test(paths/test_paths.c STAND_IN_CUDA WINDOW)
    baton_test(stages/test_user_kernel.c STAND_IN_CUDA WINDOW)
    baton_test(stages/test_isolation.c STAND_IN_CUDA WINDOW)
    baton_test(commands/test_endings.c STAND_IN WINDOW)
    baton_test(paths/test_desktop_driver.c STAND_IN WINDOW)
    baton_test(paths/test_field_faults.c STAND_IN WINDOW)
    target_link_options(test_field_faults PRIVATE LINKER:--wrap=baton_platform_cuda_import_memory)
    baton_test(library/test_library.c STAND_IN CHECKED)

    add_library(fake_cuda MODULE commands/doctor/fake_cuda.c)
    target_link_libraries(fake_cuda PRIVATE cuda_headers)
    add_dependencies(test_doctor fake_cuda stand_in)
    target_compile_definitions(test_doctor PRIVATE
        FAKE_CUDA="'$<TARGET_FILE:fake_cuda>'" STAND_IN="'${stand_in}'")

    add_test(NAME configure COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/checks/check-configure"
             "${PROJECT_SOURCE_DIR}" "${CMAKE_CUDA_COMPILER}")
    foreach(step program find_package pkg_config fetch_content examples without_cuda checkout windows)
        add_test(NAME package_${step} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/package/check" ${step}
                 "${PROJECT_SOURCE_DIR}" "${PROJECT_BINARY_DIR}")
        set_tests_properties(package_${step} PROPERTIES ENVIRONMENT "${software}" RESOURCE_LOCK install)
    endforeach()
    baton_run(package_wheel WINDOW COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/package/check-wheel"
              "${PROJECT_SOURCE_DIR}" "${CMAKE_CUDA_COMPILER}")
    # Those steps build it themselves; this is for clang-tidy.
    add_executable(consumer EXCLUDE_FROM_ALL package/consumer/main.c)
    target_link_libraries(consumer PRIVATE baton::baton)

    add_executable(baton_missing_wait hardware/missing_wait.c "${PROJECT_SOURCE_DIR}/app/main.c")
    target_link_libraries(baton_missing_wait PRIVATE app)
    target_link_options(baton_missing_wait PRIVATE
        LINKER:--wrap=baton_cuda_acquire,--wrap=baton_vulkan_acquire)

    add_executable(baton_known_kernel hardware/known_kernel.c "${PROJECT_SOURCE_DIR}/app/main.c")
    target_link_libraries(baton_known_kernel PRIVATE app)
    target_link_options(baton_known_kernel PRIVATE
        LINKER:--wrap=module_fatbin,--wrap=wide_handles_module,--wrap=plan_arguments)
    baton_fatbin(baton_known_kernel hardware/two_milliseconds)

    baton_test(hardware/test_gpu_kernels.c GPU)
    baton_test(hardware/test_gpu_library.c GPU)
    baton_fatbin(test_gpu_library hardware/probe)
    baton_test(hardware/test_gpu_matrix.c GPU)
    baton_test(hardware/test_gpu_gl_matrix.c GPU)
    baton_test(hardware/test_gpu_engine.c GPU)
    baton_test(hardware/test_gpu_examples.c GPU)
    add_executable(window_frames_headless hardware/window_frames_headless.c)
    target_include_directories(window_frames_headless PRIVATE "${PROJECT_SOURCE_DIR}/examples/window")
    target_link_libraries(window_frames_headless PRIVATE window_frames m)
    baton_test(hardware/test_gpu_render.c GPU)
    baton_test(hardware/test_gpu_paths.c GPU)
    baton_test(hardware/test_gpu_timings.c GPU)
    baton_test(hardware/test_gpu_isolation.c GPU)
    baton_test(hardware/test_gpu_window.c GPU WINDOW)
    baton_test(hardware/test_gpu_doctor.c GPU WINDOW)
    baton_test(hardware/test_gpu_soak.c GPU)
    baton_test(hardware/test_gpu_faults.c GPU)

    # Each runs on a GPU, and first, under ASan, on the stand-in.
    foreach(part pass aux_images images geometry)
        baton_test(view/test_gpu_${part}.c GPU)
        add_executable(${part}_on_stand_in view/test_gpu_${part}.c)
        target_link_libraries(${part}_on_stand_in PRIVATE checked test_support)
        set_target_properties(${part}_on_stand_in PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
        baton_run(${part}_on_stand_in STAND_IN COMMAND "$<TARGET_FILE:${part}_on_stand_in>")
    endforeach()
    baton_run(python_messages COMMAND ${python_tests} test_messages)
    baton_run(python_on_stand_in STAND_IN WINDOW COMMAND ${python_tests} test_arrays test_clouds test_display
              test_guest test_images test_looking test_messages test_numbers test_threads)
    baton_run(python_in_browser STAND_IN COMMAND ${python_tests} test_page)
    baton_run(python_on_gpu GPU COMMAND ${python_tests} test_frameworks)

    baton_run(soak_sees_a_leak STAND_IN COMMAND env SOAK_LEAKS=1 "$<TARGET_FILE:test_gpu_soak>")
    set_tests_properties(soak_sees_a_leak PROPERTIES
        PASS_REGULAR_EXPRESSION "OpenGL's objects: GROWN.*1 FAILED TEST")
    baton_run(matrix_on_stand_in STAND_IN COMMAND "$<TARGET_FILE:test_gpu_matrix>")
    baton_run(gl_matrix_on_stand_in STAND_IN COMMAND "$<TARGET_FILE:test_gpu_gl_matrix>")
    baton_run(glow_on_stand_in STAND_IN COMMAND "$<TARGET_FILE:test_gpu_render>" "a_glow_*")
    baton_run(soak_on_stand_in STAND_IN COMMAND "$<TARGET_FILE:test_gpu_soak>")
endif()
