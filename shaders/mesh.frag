#version 450

layout(location = 0) flat in uint triangle;
layout(location = 0) out uint index;

void main()
{
    index = triangle;
}
