#include "base/camera.h"

#include <cglm/util.h>

#define STEEPEST_PITCH 1.45f // At straight down, "up" would have no meaning.

struct camera_pose camera_pose(const struct camera *camera)
{
    const double yaw = camera->yaw;
    const double pitch = camera->pitch;
    struct camera_pose pose = {
        .right = {cos(yaw), 0, -sin(yaw)},
        .up = {-sin(pitch) * sin(yaw), cos(pitch), -sin(pitch) * cos(yaw)},
        .back = {cos(pitch) * sin(yaw), sin(pitch), cos(pitch) * cos(yaw)},
        .focal_length = 1 / tan(CAMERA_FOV_DEGREES * GLM_PI / 360),
    };
    for (int i = 0; i < 3; i++)
        pose.eye[i] = camera->target[i] + camera->distance * pose.back[i];
    return pose;
}

void camera_orbit(struct camera *camera, float right, float down)
{
    camera->yaw -= right * GLM_PIf;
    camera->pitch = glm_clamp(camera->pitch + down * GLM_PI_2f,
                              camera->is_free ? -STEEPEST_PITCH : 0, STEEPEST_PITCH);
}

// The target keeps under the cursor.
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
