// What the caller can ask of a view without waiting for its thread.
#include <string.h>

#include "view/state.h"

_Static_assert(+KEY_COUNT <= BATON_VIEW_KEY_ROOM && +KEY_LEFT == BATON_VIEW_KEY_LEFT &&
                   +KEY_F1 == BATON_VIEW_KEY_F1,
               "the keys are numbered alike");
_Static_assert(+EVENT_WHEEL == BATON_VIEW_EVENT_WHEEL && +MODIFIER_SUPER == BATON_VIEW_SUPER,
               "so are the events and the modifiers");

static void describe_camera(const struct camera *camera, baton_view_state *state)
{
    const struct camera_pose pose = camera_pose(camera);
    const double *axes[] = {pose.right, pose.up, pose.back};
    state->camera = (baton_view_camera){camera->yaw, camera->pitch, .distance = camera->distance};
    for (int i = 0; i < 3; i++) {
        state->camera.target[i] = camera->target[i];
        state->eye[i] = pose.eye[i];
        for (int j = 0; j < 3; j++) {
            state->world_to_camera[i][j] = axes[i][j];
            state->world_to_camera[i][3] -= axes[i][j] * pose.eye[j];
        }
    }
    state->world_to_camera[3][3] = 1;

    // The projection reaches from a hundredth of the camera's distance to a hundred times it.
    const double near = camera->distance / 100;
    const double far = camera->distance * 100;
    state->projection[0][0] = pose.focal_length * state->height / state->width;
    state->projection[1][1] = pose.focal_length;
    state->projection[2][2] = (far + near) / (near - far);
    state->projection[2][3] = 2 * far * near / (near - far);
    state->projection[3][2] = -1;
}

void view_publish(baton_view *view)
{
    struct settings settings = engine_settings(view->engine);
    const bool has_images_size =
        view_is_headless(view) && view->asked_size.width == 0 && view->content >= CONTENT_LIGHT;
    if (has_images_size && view->has_undrawn_shapes && !view->shows_images)
        settings.size =
            DEFAULT_VIEW_SIZE; // The camera's matrices are for the frame that is to come.
    const struct input *input = &view->viewer.display.input;
    const struct mouse mouse =
        view_has_screen(view) ? viewer_mouse(&view->viewer) : (struct mouse){0};
    baton_view_state state = {
        .path = path_names[settings.path],
        .device = settings.path == PATH_CPU ? ON_HOST
                                            : engine_path(view->engine, settings.path).cuda->device,
        .width = (int)settings.size.width,
        .height = (int)settings.size.height,
        .frames = engine_frame_count(view->engine),
        .arrays_drawn = view->arrays_drawn,
        .mouse_x = mouse.x + settings.size.width / 2.0,
        .mouse_y = mouse.y + settings.size.height / 2.0,
        .pixel = view_pixel_under_pointer(view),
    };
    memcpy(state.buttons, input->buttons_down, sizeof input->buttons_down);
    memcpy(state.keys_down, input->keys_down, sizeof input->keys_down);
    memcpy(state.key_presses, input->key_presses, sizeof input->key_presses);
    describe_camera(&view->viewer.camera, &state);

    view->geometry_moves_camera = view_follows_geometry(view) || has_images_size;
    view->screen_period_us = view->fps_period_us > 0 || !settings.vsync
                                 ? view->fps_period_us
                                 : 1e6 / view->viewer.display.refresh_rate;

    pthread_mutex_lock(&view->lock);
    view->state = state;
    pthread_mutex_unlock(&view->lock);
}

void view_add_event(void *context, const struct event *event)
{
    baton_view *view = context;
    const struct input *input = &view->viewer.display.input;
    baton_view_event added = {(baton_view_event_kind)event->kind,
                              .modifiers = event->modifiers,
                              .x = input->pointer_x,
                              .y = input->pointer_y,
                              .pixel = view_pixel_under_pointer(view),
                              .wheel_x = event->x,
                              .wheel_y = event->y};
    memcpy(added.name, event->name, sizeof added.name);
    pthread_mutex_lock(&view->lock);
    view->events[view->events_added++ % MOST_EVENTS] = added;
    view->events_taken += view->events_added - view->events_taken > MOST_EVENTS;
    pthread_mutex_unlock(&view->lock);
}
