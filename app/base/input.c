#include "base/input.h"

#include "base/clock.h"

#define DOUBLE_CLICK_US 400e3
#define DOUBLE_CLICK_REACH 0.015 // Of the screen's height.

static void touch_control(struct input *input, bool is_press)
{
    const struct box *row = &input->control_rows.first;
    if (input->held_control > input->control_rows.count) // It was hidden during the drag.
        return;
    controls_touch(input->controls, input->held_control - 1,
                   (input->pointer_x - row->x) / (row->width - 1), is_press);
}

int input_row_under_pointer(const struct input *input, struct click_rows rows)
{
    const struct box *row = &rows.first;
    const double x = input->pointer_x - row->x, y = input->pointer_y - row->y;
    const bool is_on_one = x >= 0 && x < row->width && y >= 0 && y < rows.count * row->height;
    return is_on_one ? 1 + (int)y / row->height : 0;
}

bool input_is_on_control(const struct input *input)
{
    return input->held_control || input_row_under_pointer(input, input->control_rows);
}

static void move_pointer(struct input *input, double x, double y)
{
    const double right = x - input->pointer_x, down = y - input->pointer_y;
    const double height = input->size.height;
    const bool is_panning = input->buttons_down[1] || input->buttons_down[2];
    input->pointer_x = x;
    input->pointer_y = y;
    if (input->held_control) {
        touch_control(input, false);
        return;
    }
    if (!(is_panning || input->buttons_down[0]) || height == 0)
        return;
    if (!input->holds_camera) {
        (is_panning ? camera_pan : camera_orbit)(input->camera, (float)(right / height),
                                                 (float)(down / height));
        input->has_moved_camera = true;
    }
    if (input->moves_image && !input->buttons_down[1]) // The right button moves the split.
        look_pan(&input->look,
                 (double[]){right / input->grid.cell.width, down / input->grid.cell.height});
}

static void turn_wheel(struct input *input, double notches)
{
    const struct grid *grid = &input->grid;
    if (input->moves_image && !input->has_zoomed_image)
        input->camera_before_zoom = *input->camera;
    input->has_zoomed_image |= input->moves_image;
    if (!input->holds_camera) {
        camera_zoom(input->camera, (float)notches);
        input->has_moved_camera = true;
    }
    if (input->moves_image)
        look_zoom(&input->look, notches,
                  (double[]){fmod(input->pointer_x, grid->pitch.width) / grid->cell.width,
                             fmod(input->pointer_y, grid->pitch.height) / grid->cell.height});
}

static void queue_key(struct input *input, struct event event)
{
    input->needs_frame = true;
    if (input->event_count < MAX_EVENTS)
        input->events[input->event_count++] = event;
}

static void press_key(struct input *input, const struct event *event)
{
    input->keys_down[event->which] = event->is_down;
    input->key_presses[event->which] += event->is_down && !event->is_repeat;
    if (event->is_down)
        queue_key(input, *event);
}

static void press_button(struct input *input, const struct event *event)
{
    input->needs_frame |= input->held_control != 0;
    const bool is_click = event->which == 0 && event->is_down;
    const int path_row = input_row_under_pointer(input, input->path_rows);
    if (event->which == 0)
        input->held_control = is_click ? input_row_under_pointer(input, input->control_rows) : 0;
    if (is_click && input->held_control)
        touch_control(input, true);
    else if (is_click && path_row)
        queue_key(input, (struct event){EVENT_KEY, '0' + path_row, .is_down = true});
    else
        input->buttons_down[event->which] = event->is_down;
}

static void note_click(struct input *input)
{
    const double moved =
        hypot(input->pointer_x - input->click_x, input->pointer_y - input->click_y);
    const bool is_second = clock_us() < input->clicked_at + DOUBLE_CLICK_US &&
                           moved <= 2 + DOUBLE_CLICK_REACH * input->size.height;
    input->has_double_clicked |= is_second && !input->holds_camera;
    input->has_moved_camera |= input->has_double_clicked;
    input->clicked_at = is_second ? 0 : clock_us();
    input->click_x = input->pointer_x;
    input->click_y = input->pointer_y;
}

void input_add(struct input *input, struct event event)
{
    bool is_news = event.is_down && *event.name;
    if (event.kind == EVENT_KEY && event.which != 0) {
        press_key(input, &event);
    } else if (event.kind == EVENT_BUTTON) {
        press_button(input, &event);
        is_news &= !input_is_on_control(input);
        if (is_news && event.which == 0)
            note_click(input);
    } else if (event.kind == EVENT_WHEEL) {
        turn_wheel(input, event.y);
        is_news = true;
    } else if (event.kind == EVENT_POINTER) {
        input->has_pointer = event.is_down;
        move_pointer(input, event.x, event.y);
    }
    input->has_moved_pointer |= event.kind == EVENT_WHEEL || event.kind == EVENT_POINTER;
    input->is_pointing |= input->buttons_down[1];
    if (is_news && input->on_event)
        input->on_event(input->context, &event);
}
