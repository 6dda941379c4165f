// Who moves a view's camera: the geometry, the user and the caller.
#include "view/calls.h"
#include "view/picking.h"

// The camera goes on following the geometry when the user orbits, but not after a zoom or a pan.
bool view_follows_geometry(const baton_view *view)
{
    const struct camera *camera = &view->viewer.camera, *framing = &view->framing;
    return !view->has_chosen_camera &&
           (framing->distance == 0 || (camera->distance == framing->distance &&
                                       distance3(camera->target, framing->target) == 0));
}

static struct bulk bulk_of_all(const baton_view *view)
{
    struct bulk bulk = {0};
    for (int i = 0; i < view->shape_count; i++)
        bulk_add(&bulk, &view->named[i]->bulk);
    return bulk;
}

void view_follow_geometry(baton_view *view, bool has_other_shapes)
{
    struct input *input = &view->viewer.display.input;
    if (input->has_zoomed_image && view->drag == DRAG_BOTH) // That zoom was for the image.
        view->viewer.camera = input->camera_before_zoom;
    input->has_zoomed_image = false;

    const bool has_fixed_size = !view_is_headless(view) || view->asked_size.width > 0;
    const struct bulk bulk = bulk_of_all(view);
    view->viewer.camera.is_free = true;
    if (bulk.is_there && view_follows_geometry(view))
        frame_bulk(&view->viewer.camera, &view->framing, &bulk,
                   has_fixed_size ? engine_settings(view->engine).size : DEFAULT_VIEW_SIZE,
                   has_other_shapes);
}

static void frame_again(baton_view *view)
{
    view->framing = (struct camera){0};
    view->viewer.display.input.has_zoomed_image = false;
    view->has_chosen_camera = false;
    if (view->has_geometry)
        view_follow_geometry(view, true);
}

// The shapes are searched on the host. If they cannot be copied there, nothing is found.
static void orbit_about_click(baton_view *view)
{
    const struct input *input = &view->viewer.display.input;
    struct pick pick = pick_begin(&view->viewer.camera, engine_settings(view->engine).size,
                                  input->click_x, input->click_y);
    for (int i = 0; i < MOST_SHAPES; i++) {
        const void *data = NULL;
        if (view->shapes[i].bytes > 0 &&
            view_shape_data(view->named[i], ON_HOST, &data) == STATUS_OK)
            pick_in(&pick, &view->shapes[i], data);
    }
    if (failure_is_pending())
        notice("cannot find what is under the pointer: %s", failure_take());
    else if (isfinite(pick.depth))
        camera_look_at(&view->viewer.camera, pick.pose.eye, pick.position);
}

void view_follow_user(baton_view *view, enum content content)
{
    struct input *input = &view->viewer.display.input;
    if (view->viewer.wants_framing && !input->holds_camera) {
        view->home.is_free = view->viewer.camera.is_free;
        view->viewer.camera = view->home;
        if (content == CONTENT_GEOMETRY)
            frame_again(view);
    }
    if (input->has_double_clicked && content == CONTENT_GEOMETRY)
        orbit_about_click(view);
    view->viewer.wants_framing = input->has_double_clicked = false;
}

// The caller's calls ------------------------------------------------------------------------------

static enum status take_shapes(baton_view *view, void *unused)
{
    (void)unused;
    TRY(view_take_shapes(view, true));
    view_publish(view);
    return STATUS_OK;
}

baton_view_result baton_view_await_framing(baton_view *view)
{
    const bool is_due = view && view->is_framing_due && view->geometry_moves_camera;
    return result_of(is_due ? view_run(view, take_shapes, NULL) : view_check(view));
}

static enum status keep_choice(baton_view *view)
{
    view->home = view->viewer.camera;
    view->has_chosen_camera = view->is_stale = true;
    (void)atomic_compare_exchange_strong(&view->drag, &(int){DRAG_BOTH}, DRAG_CAMERA);
    view_publish(view);
    return STATUS_OK;
}

static enum status move_camera(baton_view *view, void *argument)
{
    const baton_view_camera *wanted = argument;
    struct camera *camera = &view->viewer.camera;
    camera->yaw = (float)wanted->yaw;
    camera->pitch = (float)wanted->pitch;
    camera->distance = wanted->distance;
    camera->is_free = true;
    memcpy(camera->target, wanted->target, sizeof camera->target);
    return keep_choice(view);
}

static enum status reset_camera(baton_view *view, void *unused)
{
    struct camera start = CAMERA_START;
    start.up = view->home.up;
    start.fov_degrees = view->home.fov_degrees;
    TRY(view_take_shapes(view, true));
    start.is_free = view->viewer.camera.is_free;
    view->viewer.camera = view->home = start;
    frame_again(view);
    view->is_stale = true;
    return take_shapes(view, unused);
}

baton_view_result baton_view_set_camera(baton_view *view, const baton_view_camera *camera)
{
    if (camera && (!(camera->distance > 0) ||
                   !isfinite(camera->yaw + camera->pitch + camera->distance + camera->target[0] +
                             camera->target[1] + camera->target[2])))
        return result_of(
            FAIL(STATUS_BAD_INPUT, "a camera's numbers must be finite, and its distance above 0"));
    return result_of(view_run(view, camera ? move_camera : reset_camera, (void *)camera));
}

static enum status aim_camera(baton_view *view, void *argument)
{
    const double **ends = argument;
    camera_look_at(&view->viewer.camera, ends[0], ends[1]);
    return keep_choice(view);
}

baton_view_result baton_view_look_at(baton_view *view, const double eye[3], const double target[3])
{
    if (!eye || !target || !isfinite(distance3(eye, target)) || distance3(eye, target) == 0)
        return result_of(
            FAIL(STATUS_BAD_INPUT, "the eye and the target must be finite, and apart"));
    return result_of(view_run(view, aim_camera, (const double *[]){eye, target}));
}

baton_view_pose baton_view_pose_of(const baton_view_state *state)
{
    const double focal = state->projection[1][1] * state->height / 2;
    baton_view_pose pose = {
        {{focal, 0, state->width / 2.0}, {0, focal, state->height / 2.0}, {0, 0, 1}},
        .camera_to_world[3][3] = 1};
    for (int i = 0; i < 3; i++) {
        for (int axis = 0; axis < 3; axis++)
            pose.camera_to_world[i][axis] = (axis == 0 ? 1 : -1) * state->world_to_camera[axis][i];
        pose.camera_to_world[i][3] = state->eye[i];
    }
    return pose;
}
