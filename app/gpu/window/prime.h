// On a hybrid laptop, OpenGL goes to the integrated GPU, where CUDA cannot reach its textures.
// PRIME offload puts it on NVIDIA's. Vulkan has no need of that, and on some laptops its variables
// make Vulkan's presenting fail. So they are set only while an OpenGL context is made.
#pragma once

// It leaves a user's own choice alone. If it cannot set them, the gl path says which GPU it got.
void prime_begin_offload(void);
// Does nothing unless they were set.
void prime_end_offload(void);
