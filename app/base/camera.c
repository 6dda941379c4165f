#include "base/camera.h"

#include <cglm/util.h>

void camera_orbit(struct camera *camera, float right, float down)
{
    camera->yaw -= right * GLM_PIf;
    // It stays above the floor, and short of straight down, where "up" has no meaning.
    camera->pitch = glm_clamp(camera->pitch + down * GLM_PI_2f, 0, 1.45f);
}

void camera_zoom(struct camera *camera, float notches)
{
    camera->distance = glm_clamp(camera->distance * powf(0.9f, notches), 6, 40);
}
