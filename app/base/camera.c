#include "base/camera.h"

#include <cglm/util.h>
#include <string.h>

#define STEEPEST_PITCH 1.45f // At straight down, "up" would have no meaning.

const char *const up_names[] = {"y", "x", "z", "-y", "-x", "-z"};

// For each axis that may be up, the world's right, up and back, with a yaw and a pitch of 0.
static const double level_axes[UP_AXIS_COUNT][3][3] = {
    {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}},  {{0, -1, 0}, {1, 0, 0}, {0, 0, 1}},
    {{1, 0, 0}, {0, 0, 1}, {0, -1, 0}}, {{1, 0, 0}, {0, -1, 0}, {0, 0, -1}},
    {{0, 1, 0}, {-1, 0, 0}, {0, 0, 1}}, {{1, 0, 0}, {0, 0, -1}, {0, 1, 0}},
};

struct camera_pose camera_pose(const struct camera *camera)
{
    const double yaw = camera->yaw;
    const double pitch = camera->pitch;
    const double right[3] = {cos(yaw), 0, -sin(yaw)};
    const double up[3] = {-sin(pitch) * sin(yaw), cos(pitch), -sin(pitch) * cos(yaw)};
    const double back[3] = {cos(pitch) * sin(yaw), sin(pitch), cos(pitch) * cos(yaw)};
    const double(*axes)[3] = level_axes[camera->up];
    struct camera_pose pose = {.focal_length = 1 / tan(camera->fov_degrees * GLM_PI / 360)};
    for (int i = 0; i < 3; i++) {
        const double column[3] = {axes[0][i], axes[1][i], axes[2][i]};
        pose.right[i] = dot3(right, column);
        pose.up[i] = dot3(up, column);
        pose.back[i] = dot3(back, column);
        pose.eye[i] = camera->target[i] + camera->distance * pose.back[i];
    }
    return pose;
}

void camera_look_at(struct camera *camera, const double eye[3], const double target[3])
{
    const double(*axes)[3] = level_axes[camera->up];
    const double back[3] = {eye[0] - target[0], eye[1] - target[1], eye[2] - target[2]};
    const double across = dot3(back, axes[0]) + 0.0, along = dot3(back, axes[2]) + 0.0; // Not -0.
    camera->yaw = (float)atan2(across, along);
    camera->pitch = (float)atan2(dot3(back, axes[1]), hypot(across, along));
    camera->distance = distance3(eye, target);
    camera->is_free = true;
    memcpy(camera->target, target, sizeof camera->target);
}

void camera_orbit(struct camera *camera, float right, float down)
{
    camera->yaw -= right * GLM_PIf;
    // camera_look_at may have set a steeper pitch than a drag can reach.
    const float steepest = fmaxf(fabsf(camera->pitch), STEEPEST_PITCH);
    camera->pitch =
        glm_clamp(camera->pitch + down * GLM_PI_2f, camera->is_free ? -steepest : 0, steepest);
}

// The scale is such that what is at the target's depth stays under the cursor.
void camera_pan(struct camera *camera, float right, float down)
{
    const struct camera_pose pose = camera_pose(camera);
    const double height = 2 * camera->distance / pose.focal_length;
    for (int i = 0; camera->is_free && i < 3; i++)
        camera->target[i] += height * (down * pose.up[i] - right * pose.right[i]);
}

void camera_zoom(struct camera *camera, float notches)
{
    camera->distance *= pow(0.9, notches);
    if (!camera->is_free)
        camera->distance = fmin(fmax(camera->distance, 6), 40);
}
