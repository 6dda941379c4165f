// A camera that orbits a point. The world's y is up.
#pragma once

#include <stdbool.h>

#define CAMERA_FOV_DEGREES 38 // From the top of the frame to the bottom.

struct camera {
    float yaw, pitch; // Radians. With both 0, it looks along -z.
    double distance;
    double target[3];
    bool is_free; // Otherwise the user can only move it to where the built-in scene looks right.
};

#define CAMERA_START \
    ((struct camera){.yaw = 0.18f, .pitch = 0.1f, .distance = 17, .target = {0, 1.75, 0}})

struct camera_pose {
    double eye[3];
    double right[3], up[3], back[3]; // Unit vectors.
    double focal_length;             // In half heights of the frame.
};

struct camera_pose camera_pose(const struct camera *camera);

// Drags, in window heights.
void camera_orbit(struct camera *camera, float right, float down);
void camera_pan(struct camera *camera, float right, float down);

// In notches of the wheel; positive is closer.
void camera_zoom(struct camera *camera, float notches);
