find_package(Threads REQUIRED)

# All but main(), so that tests can link it.
add_library(app STATIC
    bench/bench.c
    bench/contest.c
    bench/heavy.c
    bench/isolation.c
    bench/neighbour.c
    bench/pixels.c
    bench/print.c
    bench/progress.c
    bench/test_picture.c
    cli/effect_options.c
    cli/options.c
    cli/outputs.c
    cli/sharing_options.c
    cli/table.c
    cli/values.c
    core/status.c
    core/text.c
    core/utf8.c
    core/uuid.c
    core/validation.c
    core/watchdog.c
    doctor/child.c
    doctor/diagnosis.c
    doctor/doctor.c
    doctor/examine.c
    doctor/facts.c
    doctor/graphics_surveys.c
    doctor/machine.c
    doctor/print.c
    doctor/rules.c
    doctor/trial.c
    files/colour.c
    files/cube.c
    files/cube_header.c
    files/cube_text.c
    files/exif.c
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
    files/json.c
    files/mapped_file.c
    files/name_pattern.c
    files/names.c
    files/output_file.c
    files/picture_load.c
    files/picture_save.c
    files/samples.c
    gl/context.c
    gl/egl.c
    gl/image.c
    gl/program.c
    gl/queue.c
    gl/readback.c
    graphics/gl.c
    graphics/graphics.c
    graphics/vulkan.c
    hud/canvas.c
    hud/font.c
    hud/graph.c
    hud/history.c
    hud/hud.c
    hud/panel.c
    paths/cpu.c
    paths/path.c
    paths/shader.c
    present/copier.c
    present/gl_readback.c
    present/gl_shared.c
    present/offscreen.c
    present/presenter.c
    present/swapchain.c
    render/gl_overlay_pass.c
    render/gl_renderer.c
    render/gl_showcase_pass.c
    render/overlay_pass.c
    render/picture_pass.c
    render/renderer.c
    render/showcase_pass.c
    report/charts.c
    report/html.c
    report/report.c
    results/distribution.c
    results/finding.c
    results/results.c
    results/results_json.c
    results/series.c
    results/sharing.c
    results/tables.c
    run/changes.c
    run/controls.c
    run/frames.c
    run/headless_loop.c
    run/interrupt.c
    run/live_kernel.c
    run/recorder.c
    run/session.c
    run/switchboard.c
    run/window_loop.c
    scene/camera.c
    scene/meshes.c
    scene/picture.c
    scene/showcase.c
    sharing/schedule.c
    timing/clock_link.c
    timing/conditions.c
    timing/frame_record.c
    timing/gl_timer.c
    timing/gpu_clock.c
    timing/nvtx.c
    timing/run_description.c
    timing/spans.c
    timing/timings.c
    timing/trace.c
    timing/vulkan_timer.c
    vulkan/adapter.c
    vulkan/buffers.c
    vulkan/check.c
    vulkan/commands.c
    vulkan/frame_queue.c
    vulkan/gpu.c
    vulkan/images.c
    vulkan/instance.c
    vulkan/loader.c
    vulkan/memory.c
    vulkan/names.c
    vulkan/pipeline.c
    vulkan/readback.c
    vulkan/transfers.c
    window/display.c
    window/input.c
    window/prime.c
    window/wayland.c
    window/window.c
    window/x11.c)
target_include_directories(app PUBLIC .)
target_compile_definitions(app PUBLIC
    BATON_VERSION="${PROJECT_VERSION}"
    BATON_WITH_CUDA=$<BOOL:${BATON_WITH_CUDA}>
    BATON_WITH_NVTX=$<BOOL:${BATON_WITH_NVTX}>)
target_link_libraries(app PUBLIC kernels shaders cglm epoxy glfw jansson picture_libraries stb
                                 vulkan_headers window_systems Threads::Threads ${CMAKE_DL_LIBS})

configure_file(report/style.css style.css COPYONLY)
configure_file("${BATON_HUD_FONT}" font.ttf COPYONLY)
foreach(file style.css font.ttf)
    baton_embed("${CMAKE_CURRENT_BINARY_DIR}/${file}")
    target_sources(app PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/${file}.h")
endforeach()
target_include_directories(app PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")

if(BATON_WITH_CUDA)
    target_sources(app PRIVATE
        bench/kernels.c
        bench/npp.c
        cuda/capture.c
        cuda/compiler.c
        cuda/description.c
        cuda/driver.c
        cuda/effect_runner.c
        cuda/frame_graphs.c
        cuda/inline_runner.c
        cuda/interop.c
        cuda/numa_node.c
        cuda/pinned_buffer.c
        cuda/queue.c
        cuda/scratch.c
        cuda/toolkit.c
        doctor/cuda_survey.c
        paths/copy.c
        paths/gl.c
        paths/inline.c
        paths/vulkan.c
        sharing/background.c
        sharing/green.c
        sharing/lanes.c
        sharing/numa.c
        sharing/paced.c
        sharing/priority.c
        sharing/waves.c
        timing/cuda_timer.c
        timing/stopwatch.c)
    target_link_libraries(app PUBLIC baton::baton "${BATON_NUMA_LIBRARY}")
    get_filename_component(toolkit_root "${BATON_CUDA_INCLUDE_DIR}" DIRECTORY)
    target_compile_definitions(app PRIVATE "BATON_TOOLKIT_ROOT=\"${toolkit_root}\"")
endif()

add_executable(baton_program main.c)
target_link_libraries(baton_program PRIVATE app)
set_target_properties(baton_program PROPERTIES
    OUTPUT_NAME baton
    RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

add_executable(baton_manual cli/manual.c)
target_link_libraries(baton_manual PRIVATE app)
add_custom_command(
    OUTPUT "${PROJECT_BINARY_DIR}/baton.1"
    COMMAND baton_manual > "${PROJECT_BINARY_DIR}/baton.1"
    DEPENDS baton_manual
    VERBATIM)
add_custom_target(man_page ALL DEPENDS "${PROJECT_BINARY_DIR}/baton.1")
