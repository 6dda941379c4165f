// A renderer with its own images, submits and stream hands each frame to a CUDA denoiser.
//
// Look at `share`, which adopts images out of one allocation; at `run_frame`, where all four change
// hands at once and are copied for code that wants pointers; and at main, where a resize replaces
// the images but keeps the semaphores, whose values go on rising.
#include <math.h>

#include <baton/external.h>

#include "denoiser.h"
#include "renderer.h"

#define FRAMES_AT_EACH_SIZE 32

// What outlives a resize.
struct app {
    struct vulkan vulkan;
    cudaStream_t stream;
    baton_context *context;
    baton_semaphore *rendered, *denoised;
    uint32_t frame;
};

// What a resize replaces.
struct view {
    struct renderer renderer;
    struct host_buffer screen;
    baton_resource shared[IMAGE_COUNT];
    struct denoiser denoiser;
};

static void share(const struct app *app, struct view *view)
{
    const struct renderer *renderer = &view->renderer;
    baton_handle handle; // One for all four, as Windows exports an allocation only once.
    BATON(baton_vulkan_export_memory(app->context, renderer->memory, &handle));
    for (int i = 0; i < IMAGE_COUNT; i++) {
        const struct target *target = &renderer->targets[i];
        const baton_image_params params = {
            .width = renderer->size.width,
            .height = renderer->size.height,
            .format = target->format,
            .usage = IMAGE_USAGE,
        };
        const baton_allocation allocation = {
            .memory = renderer->memory,
            .size = renderer->memory_size,
            .offset = target->offset,
            .memory_type = renderer->memory_type,
            .handle = handle,
        };
        BATON(baton_image_adopt(app->context, &params, target->image, &allocation,
                                &view->shared[i].image));
    }
    baton_handle_close(&handle);
    view->shared[DENOISED].flags = BATON_RESOURCE_DISCARD; // CUDA overwrites all of it.
}

static struct view view_create(const struct app *app, VkExtent2D size)
{
    const size_t pixels = (size_t)size.width * size.height;
    struct view view = {
        .renderer = renderer_create(&app->vulkan, size, baton_vulkan_memory_handle_type()),
        .screen = host_buffer_create(&app->vulkan, pixels * sizeof(float4)),
        .denoiser = {.width = (int)size.width, .height = (int)size.height},
    };
    share(app, &view);
    CUDA(cudaMalloc((void **)&view.denoiser.colour, pixels * sizeof(float4)));
    CUDA(cudaMalloc((void **)&view.denoiser.normal, pixels * sizeof(float4)));
    CUDA(cudaMalloc((void **)&view.denoiser.depth, pixels * sizeof(float)));
    CUDA(cudaMalloc((void **)&view.denoiser.history, pixels * sizeof(float4)));
    return view;
}

// Both APIs must be idle. Each baton_image is destroyed before the VkImage that it adopted.
static void view_destroy(const struct app *app, struct view *view)
{
    CUDA(cudaFree(view->denoiser.colour));
    CUDA(cudaFree(view->denoiser.normal));
    CUDA(cudaFree(view->denoiser.depth));
    CUDA(cudaFree(view->denoiser.history));
    for (int i = 0; i < IMAGE_COUNT; i++)
        baton_image_destroy(&view->shared[i].image);
    host_buffer_destroy(&app->vulkan, &view->screen);
    renderer_destroy(&app->vulkan, &view->renderer);
}

// The driver API's CUarray and the runtime API's cudaArray_t are the same thing.
static cudaArray_t array_of(const struct view *view, int which)
{
    return (cudaArray_t)baton_image_cuda_array(view->shared[which].image);
}

// An image is tiled, so there is no pointer into it. These copies stay on the GPU.
static void denoise(struct view *view, cudaStream_t stream)
{
    struct denoiser *d = &view->denoiser;
    const size_t wide = (size_t)d->width * sizeof(float4);
    const size_t narrow = (size_t)d->width * sizeof(float);
    const size_t rows = (size_t)d->height;
    const enum cudaMemcpyKind kind = cudaMemcpyDeviceToDevice;
    CUDA(cudaMemcpy2DFromArrayAsync(d->colour, wide, array_of(view, COLOUR), 0, 0, wide, rows, kind,
                                    stream));
    CUDA(cudaMemcpy2DFromArrayAsync(d->normal, wide, array_of(view, NORMAL), 0, 0, wide, rows, kind,
                                    stream));
    CUDA(cudaMemcpy2DFromArrayAsync(d->depth, narrow, array_of(view, DEPTH), 0, 0, narrow, rows,
                                    kind, stream));
    CUDA(launch_denoiser(d, stream));
    CUDA(cudaMemcpy2DToArrayAsync(array_of(view, DENOISED), 0, 0, d->history, wide, wide, rows,
                                  kind, stream));
}

static void run_frame(struct app *app, struct view *view)
{
    const struct vulkan *vulkan = &app->vulkan;
    const baton_handoff to_cuda = {
        .resources = view->shared,
        .resource_count = IMAGE_COUNT,
        .semaphore = app->rendered,
        .value = ++app->frame,
    };
    baton_handoff to_vulkan = to_cuda;
    to_vulkan.semaphore = app->denoised;
    VkSemaphoreSubmitInfo signal, wait;

    VkCommandBuffer before = vulkan_begin(vulkan);
    renderer_record(&view->renderer, before, app->frame);
    BATON(baton_vulkan_release(&to_cuda, before, vulkan->queue_family, &signal));
    vulkan_submit(vulkan, before, NULL, &signal);

    BATON(baton_cuda_acquire(&to_cuda, app->stream));
    denoise(view, app->stream);
    BATON(baton_cuda_release(&to_vulkan, app->stream));

    VkCommandBuffer after = vulkan_begin(vulkan);
    BATON(baton_vulkan_acquire(&to_vulkan, after, vulkan->queue_family, &wait));
    record_download(after, view->renderer.targets[DENOISED].image, &view->screen,
                    view->renderer.size);
    vulkan_submit(vulkan, after, &wait, NULL);
}

// One frame has 58% of noise, and the filter would leave 12% without its history, so a limit of 3%
// tests both. A blur across the ball's edge would put a pixel out by over 100%.
static void check(const struct view *view)
{
    const float4 *pixels = view->screen.mapped;
    const int width = view->denoiser.width;
    const int height = view->denoiser.height;
    const int radius = height / 3;
    double squares = 0;
    double worst = 0;
    for (int i = 0; i < width * height; i++) {
        const int x = i % width - width / 2;
        const int y = i / width - height / 2;
        const double error = pixels[i].x / (x * x + y * y < radius * radius ? 0.8 : 0.2) - 1;
        squares += error * error;
        worst = fmax(worst, fabs(error));
    }
    const double noise = sqrt(squares / (width * height));
    printf("denoise: at %dx%d, %.1f%% of noise is left\n", width, height, 100 * noise);
    if (!(noise < 0.03 && worst < 0.3))
        STOP(1, "that is too much, or a pixel is out by too much: %.0f%%", 100 * worst);
}

int main(void)
{
    struct app app = {.vulkan = vulkan_open()};
    const baton_context_params device = vulkan_context_params(&app.vulkan);
    CUDA(cudaStreamCreateWithFlags(&app.stream, cudaStreamNonBlocking));
    CUDA(load_denoiser());
    BATON(baton_context_create(&device, &app.context));
    BATON(baton_semaphore_create(app.context, NULL, &app.rendered));
    BATON(baton_semaphore_create(app.context, NULL, &app.denoised));

    static const VkExtent2D sizes[] = {{640, 360}, {515, 401}};
    for (int i = 0; i < 2; i++) {
        struct view view = view_create(&app, sizes[i]);
        for (int frame = 0; frame < FRAMES_AT_EACH_SIZE; frame++)
            run_frame(&app, &view);
        CUDA(cudaStreamSynchronize(app.stream));
        vulkan_finish(&app.vulkan);
        check(&view);
        view_destroy(&app, &view);
    }

    baton_semaphore_destroy(&app.denoised);
    baton_semaphore_destroy(&app.rendered);
    baton_context_destroy(&app.context);
    CUDA(cudaStreamDestroy(app.stream));
    vulkan_close(&app.vulkan);
    return 0;
}
