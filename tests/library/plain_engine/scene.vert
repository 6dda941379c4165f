#version 450

// Below 0 for the scene, which is many triangles through one another. Otherwise the depth of a pane
// that covers the frame.
layout(push_constant) uniform Pass {
    float pane_depth;
};

layout(location = 0) out vec4 colour;

vec3 noise(uint seed)
{
    uvec3 bits = (seed * 3u + uvec3(1, 2, 3)) * 2654435761u;
    return vec3((bits ^ bits >> 15) * 2246822519u >> 8) / 16777216.0;
}

void main()
{
    vec3 corner = mix(noise(gl_VertexIndex / 3), noise(1000 + gl_VertexIndex), 0.4);
    vec2 cover = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 4.0 - 1.0;
    gl_Position = pane_depth < 0.0 ? vec4(corner.xy * 2.4 - 1.2, corner.z, 1) : vec4(cover, pane_depth, 1);
    colour = pane_depth < 0.0 ? vec4(noise(5000 + gl_VertexIndex), 1) : vec4(0);
}
