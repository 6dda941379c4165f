# All but main(), so that tests can link it.
add_library(app STATIC
    cli/options.c
    cli/values.c
    core/status.c
    core/validation.c
    files/json.c
    files/names.c
    files/output_file.c
    files/picture_format.c
    files/picture_load.c
    files/picture_save.c
    paths/choice.c
    paths/cpu.c
    present/copier.c
    present/gl_readback.c
    present/gl_screen.c
    present/gl_shared.c
    present/offscreen.c
    present/presenter.c
    present/swapchain.c
    render/picture_pass.c
    render/renderer.c
    render/showcase_pass.c
    run/frames.c
    run/headless_loop.c
    run/interrupt.c
    run/session.c
    run/window_loop.c
    scene/camera.c
    scene/meshes.c
    scene/picture.c
    scene/showcase.c
    timing/gpu_timer.c
    timing/run_description.c
    timing/timings.c
    vulkan/adapter.c
    vulkan/check.c
    vulkan/commands.c
    vulkan/frame_queue.c
    vulkan/gpu.c
    vulkan/instance.c
    vulkan/pipeline.c
    vulkan/readback.c
    vulkan/resources.c
    window/window.c)
target_include_directories(app PUBLIC .)
target_compile_definitions(app PUBLIC
    BATON_VERSION="${PROJECT_VERSION}"
    BATON_WITH_CUDA=$<BOOL:${BATON_WITH_CUDA}>)
target_link_libraries(app PUBLIC kernels shaders cglm epoxy glfw stb volk)

if(BATON_WITH_CUDA)
    target_sources(app PRIVATE cuda/driver.c cuda/effect_runner.c cuda/scratch.c paths/vulkan.c)
    target_link_libraries(app PUBLIC baton::baton)
endif()

add_executable(baton_program main.c)
target_link_libraries(baton_program PRIVATE app)
set_target_properties(baton_program PROPERTIES
    OUTPUT_NAME baton
    RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
