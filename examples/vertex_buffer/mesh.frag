#version 450

layout(location = 0) out float coverage;

void main()
{
    coverage = 1;
}
