#pragma once

#include <volk.h>

#include "core/status.h"

// Calls a Vulkan function and yields a status, with a message that names a failed call.
#define VK(function, ...) vk_check(#function, function(__VA_ARGS__))

const char *vk_result_name(VkResult result);

static inline enum status vk_check(const char *call, VkResult result)
{
    if (result == VK_SUCCESS)
        return STATUS_OK;
    return FAIL(STATUS_FAILED, "%s failed: %s (%d)", call, vk_result_name(result), (int)result);
}
