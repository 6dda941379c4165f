// All that differs between Vulkan's GLSL and OpenGL's.
// One more trap: NVIDIA's OpenGL compiler can find a built-in such as mix ambiguous if an argument is
// an int, so write 1.0 there.
#include "shared.h"

#ifdef VULKAN
#define CONSTANTS layout(push_constant, std140) uniform
#define INSTANCE_INDEX uint(gl_InstanceIndex)
#define VERTEX_INDEX uint(gl_VertexIndex)
#else
#define CONSTANTS layout(binding = OPENGL_CONSTANTS_BINDING, std140) uniform
#define VERTEX_INDEX uint(gl_VertexID)
// OpenGL 4.5 does not tell a shader a draw's first instance, so the program does.
#define INSTANCE_INDEX (first_instance + uint(gl_InstanceID))
layout(location = OPENGL_FIRST_INSTANCE_LOCATION) uniform uint first_instance;
#endif
