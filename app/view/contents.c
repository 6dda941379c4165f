// The caller's arrays, from when the view's thread takes them until a path has them.
#include "view/framing.h"
#include "view/state.h"

static enum status note_geometry(baton_view *view)
{
    struct staging_buffer *buffer = view->shapes.taken;
    struct stored_image *colours = &buffer->label.colours;
    const bool has_fixed_size = !view_is_headless(view) || view->asked_size.width > 0;
    struct geometry_header header;
    TRY(inbox_read(&view->shapes, colours->part, 0, &header, sizeof header));
    colours->survey = header.colours;
    view->colours = (struct image_set){colours, .count = colours->size.height > 0};
    view_check_values(view, &view->colours);

    view->geometry = buffer->label.geometry;
    view->geometry.version = buffer->number;
    memcpy(view->geometry.origin, header.origin, sizeof header.origin);
    view->viewer.camera.is_free = true;
    if (!view->has_chosen_camera)
        frame_geometry(&view->viewer.camera, &view->framing, &header,
                       has_fixed_size ? engine_settings(view->engine).size : DEFAULT_VIEW_SIZE);
    return STATUS_OK;
}

static enum status note_images(baton_view *view)
{
    static struct survey surveys[PART_COUNT][MOST_IMAGES];
    const struct staging_buffer *buffer = view->images.taken;
    const int count = buffer->label.image_count;
    bool has_read[PART_COUNT] = {0};
    view->shown = (struct image_set){images_in(buffer), count, buffer->label.is_light};
    for (int i = 0; i < count; i++) {
        const int part = view->shown.images[i].part;
        if (!has_read[part])
            TRY(inbox_read(&view->images, part, 0, surveys[part],
                           (size_t)count * sizeof **surveys));
        has_read[part] = true;
        view->shown.images[i].survey = surveys[part][i];
    }
    view_check_values(view, &view->shown);
    return STATUS_OK;
}

enum status view_take_arrays(baton_view *view, struct inbox *inbox)
{
    TRY(engine_flush(view->engine));
    inbox_take(inbox);
    view->arrays_drawn++;
    return inbox == &view->shapes ? note_geometry(view) : note_images(view);
}

static int device_for_arrays(const baton_view *view)
{
    const struct settings settings = engine_settings(view->engine);
    const bool is_on_gpu = settings.source == SOURCE_SCENE
                               ? path_shares_buffers(settings.path)
                               : settings.path != PATH_CPU && !settings.composes_on_host;
    return is_on_gpu ? engine_path(view->engine, settings.path).cuda->device : ON_HOST;
}

enum status view_fetch_arrays(baton_view *view, enum content content)
{
    const int device = device_for_arrays(view);
    void *memory = NULL;
    if (content == CONTENT_GEOMETRY) {
        TRY(inbox_memory_on(&view->shapes, view->colours.images->part, device, &memory));
        view->geometry.data = (struct geometry_header *)memory + 1;
        view->geometry_room = engine_settings(view->engine).geometry_room;
    }
    for (int i = 0; content >= CONTENT_LIGHT && i < view->shown.count; i++) {
        struct stored_image *image = &view->shown.images[i];
        TRY(inbox_memory_on(&view->images, image->part, device, &memory));
        image->array.data = (char *)memory + image->offset;
    }
    return STATUS_OK;
}
