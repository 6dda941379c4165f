find_package(Threads REQUIRED)

# All but main(), so that tests can link it.
add_library(app STATIC
    base/camera.c
    base/json.c
    base/names.c
    base/output_file.c
    base/settings.c
    base/status.c
    base/text.c
    base/utf8.c
    base/uuid.c
    base/validation.c
    base/watchdog.c
    commands/bench/bench.c
    commands/bench/comparison.c
    commands/bench/heavy.c
    commands/bench/isolation.c
    commands/bench/neighbour.c
    commands/bench/pixels.c
    commands/bench/print.c
    commands/bench/progress.c
    commands/bench/test_picture.c
    commands/describe.c
    commands/doctor/child.c
    commands/doctor/diagnosis.c
    commands/doctor/doctor.c
    commands/doctor/examine.c
    commands/doctor/facts.c
    commands/doctor/graphics_surveys.c
    commands/doctor/machine.c
    commands/doctor/print.c
    commands/doctor/rules.c
    commands/doctor/trial.c
    commands/interrupt.c
    commands/options/options.c
    commands/options/table.c
    commands/options/values.c
    commands/outputs.c
    commands/prime.c
    commands/render.c
    commands/run.c
    commands/summary.c
    commands/window.c
    engine/changes.c
    engine/engine.c
    engine/frames.c
    engine/hud/canvas.c
    engine/hud/font.c
    engine/hud/graph.c
    engine/hud/history.c
    engine/hud/hud.c
    engine/hud/panel.c
    engine/keys.c
    engine/live_kernel.c
    engine/path_set.c
    engine/schedule.c
    engine/viewer.c
    files/formats/colour.c
    files/cube.c
    files/cube_header.c
    files/cube_text.c
    files/formats/exif.c
    files/formats/read_bmp.c
    files/formats/read_exr.c
    files/formats/read_heif.c
    files/formats/read_jpeg.c
    files/formats/read_png.c
    files/formats/read_pnm.c
    files/formats/read_radiance.c
    files/formats/read_tga.c
    files/formats/read_tiff.c
    files/formats/read_webp.c
    files/formats/read_with_stb.c
    files/formats/write_exr.c
    files/formats/write_jpeg.c
    files/formats/write_png.c
    files/formats/mapped_file.c
    files/name_pattern.c
    files/picture_load.c
    files/picture_save.c
    files/formats/samples.c
    gpu/clock_link.c
    gpu/gl/context.c
    gpu/gl/egl.c
    gpu/gl/image.c
    gpu/gl/program.c
    gpu/gl/readback.c
    gpu/gl/timer.c
    gpu/gpu_clock.c
    gpu/vulkan/adapter.c
    gpu/vulkan/buffers.c
    gpu/vulkan/check.c
    gpu/vulkan/commands.c
    gpu/vulkan/gpu.c
    gpu/vulkan/images.c
    gpu/vulkan/instance.c
    gpu/vulkan/loader.c
    gpu/vulkan/memory.c
    gpu/vulkan/names.c
    gpu/vulkan/pipeline.c
    gpu/vulkan/readback.c
    gpu/vulkan/timer.c
    gpu/vulkan/transfers.c
    gpu/window/display.c
    gpu/window/input.c
    gpu/window/wayland.c
    gpu/window/window.c
    gpu/window/x11.c
    measure/captures/recorder.c
    measure/captures/timings.c
    measure/captures/trace.c
    measure/conditions.c
    measure/frame_record.c
    measure/report/charts.c
    measure/report/html.c
    measure/report/report.c
    measure/results/distribution.c
    measure/results/finding.c
    measure/results/results.c
    measure/results/results_json.c
    measure/results/series.c
    measure/results/sharing.c
    measure/results/tables.c
    measure/run_description.c
    measure/spans.c
    paths/cpu.c
    paths/path.c
    paths/shader.c
    scene/meshes.c
    scene/picture.c
    scene/showcase.c
    stages/gl_frame.c
    stages/gl_graphics.c
    stages/graphics.c
    stages/present/copier.c
    stages/present/gl_readback.c
    stages/present/gl_shared.c
    stages/present/offscreen.c
    stages/present/presenter.c
    stages/present/swapchain.c
    stages/render/gl_overlay_pass.c
    stages/render/gl_showcase.c
    stages/render/overlay_pass.c
    stages/render/picture.c
    stages/render/renderer.c
    stages/render/stamp.c
    stages/render/synthetic_load.c
    stages/render/vulkan_showcase.c
    stages/vulkan_frame.c
    stages/vulkan_graphics.c)
target_include_directories(app PUBLIC .)
target_compile_definitions(app PUBLIC
    BATON_VERSION="${PROJECT_VERSION}"
    BATON_WITH_CUDA=$<BOOL:${BATON_WITH_CUDA}>
    BATON_WITH_NVTX=$<BOOL:${BATON_WITH_NVTX}>)
target_link_libraries(app PUBLIC kernels shaders cglm epoxy glfw jansson picture_libraries stb
                                 vulkan_headers window_systems Threads::Threads ${CMAKE_DL_LIBS})

configure_file(measure/report/style.css style.css COPYONLY)
configure_file("${BATON_HUD_FONT}" font.ttf COPYONLY)
foreach(file style.css font.ttf)
    baton_embed("${CMAKE_CURRENT_BINARY_DIR}/${file}")
    target_sources(app PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/${file}.h")
endforeach()
target_include_directories(app PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")

if(BATON_WITH_NVTX)
    target_sources(app PRIVATE base/nvtx.c)
endif()

if(BATON_WITH_CUDA)
    target_sources(app PRIVATE
        commands/bench/kernels.c
        commands/bench/npp.c
        commands/doctor/cuda_survey.c
        gpu/cuda/capture.c
        gpu/cuda/compiler.c
        gpu/cuda/description.c
        gpu/cuda/driver.c
        gpu/cuda/interop.c
        gpu/cuda/pinned_buffer.c
        gpu/cuda/scratch.c
        gpu/cuda/stopwatch.c
        gpu/cuda/timer.c
        gpu/cuda/toolkit.c
        paths/copy.c
        paths/gl.c
        paths/inline.c
        paths/vulkan.c
        stages/cuda_sharing.c
        stages/cuda_stage.c
        stages/effects/effect_runner.c
        stages/effects/frame_graphs.c
        stages/effects/inline_runner.c
        stages/sharing/background.c
        stages/sharing/green.c
        stages/sharing/numa.c
        stages/sharing/paced.c
        stages/sharing/waves.c)
    target_link_libraries(app PUBLIC baton::baton "${BATON_NUMA_LIBRARY}")
    get_filename_component(toolkit_root "${BATON_CUDA_INCLUDE_DIR}" DIRECTORY)
    target_compile_definitions(app PRIVATE "BATON_TOOLKIT_ROOT=\"${toolkit_root}\"")
endif()

add_executable(baton_program main.c)
target_link_libraries(baton_program PRIVATE app)
set_target_properties(baton_program PROPERTIES
    OUTPUT_NAME baton
    RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

add_executable(baton_manual commands/options/manual.c)
target_link_libraries(baton_manual PRIVATE app)
add_custom_command(
    OUTPUT "${PROJECT_BINARY_DIR}/baton.1"
    COMMAND baton_manual > "${PROJECT_BINARY_DIR}/baton.1"
    DEPENDS baton_manual
    VERBATIM)
add_custom_target(man_page ALL DEPENDS "${PROJECT_BINARY_DIR}/baton.1")
