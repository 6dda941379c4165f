#version 450
#extension GL_GOOGLE_include_directive : require
#include "geometry.glsl"

layout(location = 0) flat out uint triangle;

void main()
{
    triangle = scene.first_index + VERTEX_INDEX / 3u;
    uvec3 corners = corners_of(VERTEX_INDEX / 3u);
    gl_Position = vec4(0, 0, -1, 1); // With all three corners here, nothing is drawn.
    if (is_vertex(corners.x) && is_vertex(corners.y) && is_vertex(corners.z)) {
        vec3 view = seen(position_of(corners[VERTEX_INDEX % 3u]));
        gl_Position = vec4(view.xy * pixels_per_unit() * 2.0 / vec2(scene.size), view.z - nearest_depth, view.z);
    }
}
