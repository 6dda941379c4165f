// A camera that orbits a point.
#pragma once

#include <math.h>
#include <stdbool.h>

#define DEFAULT_FOV_DEGREES 38

// In the same order as `up_names`.
enum up_axis {
    UP_Y,
    UP_X,
    UP_Z,
    UP_MINUS_Y,
    UP_MINUS_X,
    UP_MINUS_Z,
    UP_AXIS_COUNT,
};
extern const char *const up_names[UP_AXIS_COUNT];

struct camera {
    float yaw, pitch; // Radians. With both 0, and y up, it looks along -z.
    double distance;
    double target[3];
    bool is_free; // Otherwise the user can only move it to where the built-in scene looks right.
    enum up_axis up;
    float fov_degrees; // From the top of the frame to the bottom.
};

#define CAMERA_START                         \
    ((struct camera){.yaw = 0.18f,           \
                     .pitch = 0.1f,          \
                     .distance = 17,         \
                     .target = {0, 1.75, 0}, \
                     .fov_degrees = DEFAULT_FOV_DEGREES})

struct camera_pose {
    double eye[3];
    double right[3], up[3], back[3]; // Unit vectors.
    double focal_length;             // In half heights of the frame.
};

static inline double dot3(const double a[3], const double b[3])
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static inline double distance3(const double a[3], const double b[3])
{
    return hypot(hypot(a[0] - b[0], a[1] - b[1]), a[2] - b[2]);
}

struct camera_pose camera_pose(const struct camera *camera);

// The eye and the target must be apart.
void camera_look_at(struct camera *camera, const double eye[3], const double target[3]);

// Both functions take the length of a drag, in window heights.
void camera_orbit(struct camera *camera, float right, float down);
void camera_pan(struct camera *camera, float right, float down);

// In notches of the wheel; positive is closer.
void camera_zoom(struct camera *camera, float notches);
