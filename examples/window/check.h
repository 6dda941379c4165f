// The program ends at its first failure, and names the call.
#pragma once

#include <stdio.h>
#include <stdlib.h>

#include <vulkan/vulkan.h>

#define STOP(...) (fprintf(stderr, __VA_ARGS__), fputc('\n', stderr), exit(1))
#define VK(call) check_vulkan(#call, call)

// A result above VK_SUCCESS, such as VK_TIMEOUT, is no error, and goes back to the caller.
static inline VkResult check_vulkan(const char *call, VkResult result)
{
    if (result < VK_SUCCESS)
        STOP("%s failed: VkResult %d", call, result);
    return result;
}
