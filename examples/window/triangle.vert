#version 450

layout(push_constant) uniform Pose {
    float angle, aspect;
};

layout(location = 0) out vec3 colour;

void main()
{
    float corner = angle + radians(120.0) * gl_VertexIndex;
    gl_Position = vec4(0.8 * sin(corner) / aspect, -0.8 * cos(corner), 0, 1);
    colour = vec3(equal(ivec3(gl_VertexIndex), ivec3(0, 1, 2)));
}
