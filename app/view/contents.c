// The caller's arrays, from when the view's thread takes them until a path has them.
#include "view/state.h"

#define LEAST_GEOMETRY_ROOM 4096

// Lists the inboxes for what the caller last gave, images or shapes, and returns their count.
static int latest_inboxes(baton_view *view, struct inbox *out[MOST_SHAPES])
{
    const bool shows_images = view->shows_images;
    const int count = shows_images ? 1 : view->shape_count;
    for (int i = 0; i < count; i++)
        out[i] = shows_images ? &view->images : &view->named[i]->inbox;
    return count;
}

// Geometry that is to go through a pass waits for the next render, or it would flicker.
enum status view_look(baton_view *view, enum upload_state *out)
{
    struct inbox *inboxes[MOST_SHAPES];
    const bool is_of_shapes = !view->shows_images, is_held = is_of_shapes && view->has_pass;
    *out = UPLOAD_NONE;
    if (is_of_shapes && !is_held && view->has_undrawn_shapes)
        *out = UPLOAD_READY;
    for (int i = is_held ? 0 : latest_inboxes(view, inboxes); i-- > 0;) {
        enum upload_state state = UPLOAD_NONE;
        TRY(inbox_look(inboxes[i], &state));
        if (state > *out)
            *out = state;
    }
    return STATUS_OK;
}

bool view_has_more_coming(baton_view *view)
{
    struct inbox *inboxes[MOST_SHAPES];
    bool has_more = false;
    for (int i = latest_inboxes(view, inboxes); i-- > 0;)
        has_more |= inbox_has_more_coming(inboxes[i]);
    return has_more;
}

enum status view_await_arrays(baton_view *view)
{
    struct inbox *inboxes[MOST_SHAPES];
    for (int i = latest_inboxes(view, inboxes); i-- > 0;)
        TRY(inbox_await(inboxes[i]));
    return STATUS_OK;
}

static enum status take_if_ready(baton_view *view, struct inbox *inbox, bool *is_taken)
{
    enum upload_state state = UPLOAD_NONE;
    TRY(inbox_look(inbox, &state));
    *is_taken = state == UPLOAD_READY;
    if (!*is_taken)
        return STATUS_OK;
    // A path that shares its buffer has already copied the shapes of the frames in flight.
    if (inbox == &view->images || !path_shares_buffers(engine_settings(view->engine).path))
        TRY(engine_flush(view->engine));
    inbox_take(inbox);
    view->arrays_drawn++;
    return STATUS_OK;
}

static enum status note_shape(baton_view *view, struct named_shape *named, struct shape *shape)
{
    struct staging_buffer *buffer = named->inbox.taken;
    struct stored_image *colours = &buffer->label.colours;
    struct geometry_header header;
    TRY(inbox_read(&named->inbox, colours->part, 0, &header, sizeof header));
    colours->survey = header.colours;
    view_check_values(view, &(struct image_set){colours, .count = colours->size.height > 0});
    *shape = buffer->label.shape;
    shape->version = buffer->number;
    memcpy(shape->origin, header.origin, sizeof header.origin);
    named->bulk = bulk_of(&header);
    view->has_geometry = view->has_undrawn_shapes = true;
    return STATUS_OK;
}

enum status view_take_shapes(baton_view *view, bool awaits)
{
    bool has_changed = false, has_other_shapes = false;
    if (awaits)
        view->is_framing_due = false;
    view->colours = (struct image_set){0};
    for (int i = view->shape_count; i-- > 0;) {
        struct inbox *inbox = &view->named[i]->inbox;
        const bool was_there = view->named[i]->bulk.is_there;
        bool is_taken = false;
        TRY(awaits ? inbox_await(inbox) : STATUS_OK);
        TRY(take_if_ready(view, inbox, &is_taken));
        TRY(is_taken ? note_shape(view, view->named[i], &view->shapes[i]) : STATUS_OK);
        has_changed |= is_taken;
        has_other_shapes |= was_there != view->named[i]->bulk.is_there;
        struct stored_image *colours = inbox->taken ? &inbox->taken->label.colours : NULL;
        if (colours && colours->size.height > 0 &&
            (view->colours.count == 0 || scale_needs_bar(&colours->scale)))
            view->colours = (struct image_set){colours, .count = 1};
    }
    if (has_changed)
        view_follow_geometry(view, has_other_shapes);
    return STATUS_OK;
}

enum status view_take_images(baton_view *view)
{
    static struct survey surveys[PART_COUNT][MOST_IMAGES];
    bool is_taken = false;
    TRY(take_if_ready(view, &view->images, &is_taken));
    if (!is_taken)
        return STATUS_OK;
    view->viewer.camera.is_free = true; // The caller's own renderer may be following the camera.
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

// The room grows by half, so that a count that creeps up seldom makes the buffers anew. Drivers'
// limits are powers of two, so the room passes a power of two only when the geometry does.
static size_t room_for(size_t room, size_t bytes)
{
    if (room >= bytes && room > 0)
        return room;
    size_t power = LEAST_GEOMETRY_ROOM;
    while (power <= bytes)
        power *= 2;
    const size_t grown = room + room / 2, most = power - LEAST_GEOMETRY_ROOM;
    const size_t spare = grown < most ? grown : most;
    return round_up(bytes < spare ? spare : bytes + 1, LEAST_GEOMETRY_ROOM);
}

size_t view_geometry_room(const baton_view *view)
{
    size_t room = 0;
    for (int i = 0; i < MOST_SHAPES; i++)
        room +=
            view->shapes[i].version > 0 ? room_for(view->named[i]->room, view->shapes[i].bytes) : 0;
    return room > 0 ? room : LEAST_GEOMETRY_ROOM;
}

void view_drop_outgrown_shapes(baton_view *view)
{
    for (int i = 0; i < MOST_SHAPES; i++) {
        if (view->shapes[i].version > 0 && view->shapes[i].bytes > view->named[i]->room) {
            view->shapes[i] = (struct shape){.version = view->shapes[i].version};
            view->named[i]->bulk = (struct bulk){0};
        }
    }
}

static int device_for_arrays(const baton_view *view)
{
    const struct settings settings = engine_settings(view->engine);
    const bool is_on_gpu = settings.source == SOURCE_SCENE
                               ? path_shares_buffers(settings.path)
                               : settings.path != PATH_CPU && !settings.composes_on_host;
    return is_on_gpu ? engine_path(view->engine, settings.path).cuda->device : ON_HOST;
}

enum status view_shape_data(struct named_shape *named, int device, const void **out)
{
    void *memory = NULL;
    TRY(inbox_memory_on(&named->inbox, named->inbox.taken->label.colours.part, device, &memory));
    *out = (struct geometry_header *)memory + 1;
    return STATUS_OK;
}

enum status view_fetch_arrays(baton_view *view, enum content content)
{
    const int device = device_for_arrays(view);
    void *memory = NULL;
    size_t offset = 0;
    for (int i = 0; content == CONTENT_GEOMETRY && i < MOST_SHAPES; i++) {
        struct shape *shape = &view->shapes[i];
        if (shape->version == 0)
            continue;
        struct named_shape *named = view->named[i];
        TRY(shape->bytes > 0 ? view_shape_data(named, device, &shape->data) : STATUS_OK);
        named->room = room_for(named->room, shape->bytes);
        shape->offset = offset;
        offset += named->room;
    }
    for (int i = 0; content >= CONTENT_LIGHT && i < view->shown.count; i++) {
        struct stored_image *image = &view->shown.images[i];
        TRY(inbox_memory_on(&view->images, image->part, device, &memory));
        image->array.data = (char *)memory + image->offset;
    }
    return STATUS_OK;
}
