// A camera that orbits the middle of the built-in scene.
#pragma once

struct camera {
    float yaw, pitch; // Radians.
    float distance;
};

#define CAMERA_START ((struct camera){.yaw = 0.18f, .pitch = 0.1f, .distance = 17})

// A drag, in window heights.
void camera_orbit(struct camera *camera, float right, float down);

// In notches of the wheel; positive is closer.
void camera_zoom(struct camera *camera, float notches);
