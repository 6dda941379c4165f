// VMA's own code, which is C++.
#define VMA_IMPLEMENTATION
#include <vk_mem_alloc.h>
