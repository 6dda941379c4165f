// On a hybrid laptop, OpenGL goes to the integrated GPU, where CUDA cannot reach its textures.
// PRIME offload puts OpenGL on NVIDIA's GPU. Vulkan needs no offload, and on some laptops PRIME's
// variables make Vulkan's presenting fail. So they are set only while an OpenGL context is made.
#pragma once

// Sets the variables, unless the user has chosen. If it cannot, the gl path says which GPU it got.
void prime_begin_offload(void);
// Does nothing unless prime_begin_offload set the variables.
void prime_end_offload(void);
