// Constants that C and GLSL both read.
#ifndef BATON_SHADERS_SHARED_H
#define BATON_SHADERS_SHARED_H

// A compute shader's group, in pixels.
#define GROUP_WIDTH 16
#define GROUP_HEIGHT 8

// A slot's images, as base/frame.h numbers them.
#define IMAGE_INPUT 1u
#define IMAGE_DEPTH 2u
#define IMAGE_NORMAL 3u
#define IMAGE_MOTION 4u

// The steps of points.comp.
#define POINTS_CLEAR 0u
#define POINTS_CLEAR_DEPTHS 1u
#define POINTS_TAKE_MESH_DEPTHS 2u
#define POINTS_FIND_DEPTHS 3u
#define POINTS_FIND_INDICES 4u
#define POINT_GRID_WIDTH 4096u

// How many invocations share a line. A few lines are likely to be long ones.
#define LINE_LANES(count) ((count) < 1024u ? 256u : (count) < 65536u ? 16u : 1u)

// A shape's kind, as base/geometry.h numbers them.
#define KIND_LINES 1u
#define KIND_MESH 2u

#define INFINITY_BITS 0x7f800000u

#define SHOWCASE_LIGHTS 5

// The G-buffer has nine bits for an instance. A mirror image is drawn as its instance plus this.
#define SHOWCASE_MAX_INSTANCES 512

// What stands in for push constants and gl_InstanceIndex in OpenGL.
#define OPENGL_CONSTANTS_BINDING 1
#define OPENGL_FIRST_INSTANCE_LOCATION 0

#endif
