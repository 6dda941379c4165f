#include "engine/path_set.h"

#include <string.h>

#include "stages/vulkan_frame.h"

struct path *switchboard_path(const struct switchboard *board)
{
    return board->paths[board->current];
}

struct graphics *switchboard_graphics(const struct switchboard *board)
{
    return board->graphics[api_of(board->current)];
}

const struct gpu *switchboard_gpu(const struct switchboard *board)
{
    return board->graphics[API_VULKAN] ? board->graphics[API_VULKAN]->queue->params.gpu : NULL;
}

static enum timing timing_of(const struct switchboard *board)
{
    const struct options *options = board->options;
    if (options->trace)
        return TIMING_KERNELS;
    if (options_want_results(options))
        return TIMING_TIMELINE;
    // A window's HUD always wants the times, and so does the count of late frames.
    return board->display || options->timings || options->sharing.fps > 0 ? TIMING_STAGES
                                                                          : TIMING_OFF;
}

static enum status open_graphics(struct switchboard *board, enum graphics_api api)
{
    const struct options *options = board->options;
    struct graphics_setup setup = {
        .options = options,
        .display = board->display,
        .device = options->device,
        .timing = timing_of(board),
    };
#if BATON_WITH_CUDA
    if (options->path != PATH_CPU || options->cycle > 0 || board->display)
        setup.cuda_index = cuda_index_of;
#endif
    // Looking an index up takes a Vulkan instance, and there is room for one.
    if (options->device && board->graphics[API_VULKAN])
        setup.device = board->graphics[API_VULKAN]->gpu.uuid;
    return graphics_open(api == API_OPENGL ? &gl_graphics : &vulkan_graphics, &setup,
                         &board->graphics[api]);
}

static enum status open_path(struct switchboard *board, enum path_id id)
{
    const struct graphics *graphics = board->graphics[api_of(id)];
    const struct path_setup setup = {
        .queue = graphics->queue,
        .gpu = switchboard_gpu(board),
        .gl_queue = graphics->gl_queue,
        .exposure = &board->exposure,
        .timing = timing_of(board),
    };
    return path_open(id, &setup, &board->paths[id]);
}

// Between two paths of one API, the swapchain and the G-buffer stay as they are.
static enum status prepare_graphics(struct switchboard *board, enum graphics_api api)
{
    struct graphics *graphics = board->graphics[api];
    if (!board->has_scene[api])
        TRY(graphics->type->set_scene(graphics, board->picture.pixels ? &board->picture : NULL));
    board->has_scene[api] = true;
    if (board->prepared == graphics)
        return STATUS_OK;
    board->prepared = NULL;
    TRY(graphics->type->prepare(graphics, board->size, board->vsync));
    board->prepared = graphics;
    return STATUS_OK;
}

// No path may be prepared.
static enum status enter(struct switchboard *board, enum path_id id)
{
    const enum graphics_api api = api_of(id);
    if (!board->graphics[api])
        TRY(open_graphics(board, api));
    if (!board->paths[id])
        TRY(open_path(board, id));
    TRY(prepare_graphics(board, api));
    TRY(path_prepare(board->paths[id], board->size, board->options));

    board->current = id;
    if (board->display)
        display_show(board->display, board->graphics[api]->window);
    return STATUS_OK;
}

static enum status leave(struct switchboard *board)
{
    path_release(switchboard_path(board));
    return failure_is_pending() ? STATUS_FAILED : STATUS_OK;
}

static bool try_to_enter(struct switchboard *board, enum path_id id)
{
    board->refusals[id][0] = '\0';
    if (enter(board, id) == STATUS_OK)
        return true;
    board->has_started[id] = board->paths[id] != NULL;
    path_close(&board->paths[id]);
    snprintf(board->refusals[id], REFUSAL_BYTES, "%s", failure_take());
    return false;
}

static enum status refuse(const struct switchboard *board, enum path_id id)
{
    return FAIL(STATUS_UNAVAILABLE, "the %s path is not available: %s", path_names[id],
                board->refusals[id]);
}

static void announce_choice(const struct switchboard *board)
{
    const char *vulkan = board->refusals[PATH_VULKAN];
    const char *copy = board->refusals[PATH_COPY];
    const bool differ = *copy && strcmp(vulkan, copy) != 0;
    notice("using the %s path on %s%s%s%s%s", path_names[board->current],
           switchboard_graphics(board)->gpu.name,
           *vulkan ? "; the vulkan path is not available: " : "", vulkan,
           differ ? "; nor is the copy path: " : "", differ ? copy : "");
}

static enum status enter_best(struct switchboard *board)
{
    TRY(open_graphics(board, API_VULKAN));
    if (!try_to_enter(board, PATH_VULKAN) && !try_to_enter(board, PATH_COPY)) {
        const char *lacking =
            path_lacks(&cpu_path, &board->options->effects, &board->options->sharing);
        if (lacking)
            return FAIL(STATUS_UNAVAILABLE, "no path can run %s: %s", lacking,
                        board->refusals[PATH_COPY]);
        TRY(enter(board, PATH_CPU));
    }
    announce_choice(board);
    return STATUS_OK;
}

enum status switchboard_open(struct switchboard *board, const struct options *options,
                             struct display *display, struct picture *picture)
{
    board->options = options;
    board->display = display;
    board->picture = *picture;
    *picture = (struct picture){0};
    // At this size, a failure is the path's own, and not a want of memory.
    board->size = (struct extent){1, 1};
    board->vsync = options->vsync;

    if (options_are_for_bench(options)) // It starts with the path that gives it the right pixels.
        return enter(board, PATH_CPU);
    if (options->path == PATH_AUTO)
        return enter_best(board);
    return try_to_enter(board, options->path) ? STATUS_OK : refuse(board, options->path);
}

void switchboard_close(struct switchboard *board)
{
    path_close(&board->paths[board->current]); // First, as it may have work on the GPU.
    for (int id = 0; id < PATH_ID_COUNT; id++)
        path_close(&board->paths[id]);
    graphics_close(&board->graphics[API_OPENGL]);
    graphics_close(&board->graphics[API_VULKAN]);
    picture_free(&board->picture);
}

enum status switchboard_switch(struct switchboard *board, enum path_id id)
{
    TRY(leave(board));
    return try_to_enter(board, id) ? STATUS_OK : enter(board, board->current);
}

enum status switchboard_refresh(struct switchboard *board, struct extent size)
{
    TRY(leave(board));
    if (!extent_equal(size, board->size) || board->vsync != board->options->vsync)
        board->prepared = NULL;
    board->size = size;
    board->vsync = board->options->vsync;
    for (int id = 0; id < PATH_ID_COUNT; id++) {
        if (board->has_started[id])
            board->refusals[id][0] = '\0'; // It failed on a size or a scene, which may have gone.
    }
    if (board->forgets_exposure || !board->options->effects.auto_exposure)
        board->exposure = (struct exposure){0};
    board->forgets_exposure = false;
    return enter(board, board->current);
}

enum status switchboard_set_picture(struct switchboard *board, struct picture *picture)
{
    struct graphics *graphics = switchboard_graphics(board);
    TRY(graphics->type->set_scene(graphics, picture->pixels ? picture : NULL));
    for (int api = 0; api < API_COUNT; api++)
        board->has_scene[api] = board->graphics[api] == graphics;
    picture_free(&board->picture);
    board->picture = *picture;
    *picture = (struct picture){0};
    board->forgets_exposure = true;
    board->prepared = NULL;
    return STATUS_OK;
}
