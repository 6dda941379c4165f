#include "base/input.h"

static void move_pointer(struct input *input, double x, double y)
{
    const bool is_panning = input->buttons_down[1] || input->buttons_down[2];
    const double height = input->size.height;
    if ((is_panning || input->buttons_down[0]) && height > 0) {
        (is_panning ? camera_pan : camera_orbit)(input->camera,
                                                 (float)((x - input->pointer_x) / height),
                                                 (float)((y - input->pointer_y) / height));
        input->has_moved_camera = true;
    }
    input->pointer_x = x;
    input->pointer_y = y;
}

void input_add(struct input *input, struct event event)
{
    if (event.kind == EVENT_KEY) {
        input->keys_down[event.which] = event.is_down;
        input->key_presses[event.which] += event.is_down && !event.is_repeat;
        input->needs_frame |= event.is_down;
    } else if (event.kind == EVENT_BUTTON) {
        input->buttons_down[event.which] = event.is_down;
    } else if (event.kind == EVENT_POINTER) {
        move_pointer(input, event.x, event.y);
    } else {
        camera_zoom(input->camera, (float)event.y);
        input->has_moved_camera = true;
    }
    input->is_pointing |= input->buttons_down[1];
    if (event.is_down && input->event_count < MAX_EVENTS)
        input->events[input->event_count++] = event;
}
