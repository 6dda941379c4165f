// Stands between the program and every function that it looks up in Vulkan, CUDA or NVRTC. All of
// them come from dlsym, or from a function that does.
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include <cuda.h>
#include <vulkan/vulkan_core.h>

#include "base/text.h"
#include "faults/points.h"
#include "stand_in/gate.h"

#define NVRTC_ERROR_OUT_OF_MEMORY 1

static int vulkan_object_count;

static bool has_any(const char *name, const char *const *parts)
{
    while (*parts && !strstr(name, *parts))
        parts++;
    return *parts;
}

#define HAS_ANY(name, ...) has_any(name, (const char *const[]){__VA_ARGS__, NULL})

static void *pointer(uintptr_t word)
{
    return (union address){.word = word}.data;
}

static uintptr_t as_word(int result)
{
    return (uintptr_t)(intptr_t)result;
}

// CUDA and NVRTC ----------------------------------------------------------------------------------

static uintptr_t call_cuda(const struct gate *gate, const uintptr_t *arguments)
{
    const char *name = gate->name;
    if (!should_fail(name))
        return gate_call(gate, arguments);

    // These do their work all the same: what a driver will not let go of is no leak of the
    // caller's.
    const bool unmaps_to_destroy = !strcmp(name, "cuGraphicsUnmapResources") && !arguments[2];
    if (unmaps_to_destroy || HAS_ANY(name, "Destroy", "Free", "Release", "Unload", "Unregister",
                                     "MemUnmap", "Pop", "Synchronize"))
        gate_call(gate, arguments);
    // NVIDIA's driver closes the fd on some failures, and leaves it on others.
    if (!strcmp(name, "cuImportExternalMemory"))
        close(((const CUDA_EXTERNAL_MEMORY_HANDLE_DESC *)pointer(arguments[1]))->handle.fd);
    return starts_with(name, "nvrtc") ? NVRTC_ERROR_OUT_OF_MEMORY : CUDA_ERROR_OUT_OF_MEMORY;
}

static uintptr_t look_up_cuda(const struct gate *gate, const uintptr_t *arguments)
{
    const uintptr_t result = gate_call(gate, arguments);
    const char *name = pointer(arguments[0]);
    union address *found = pointer(arguments[1]);
    if (found->data && !starts_with(name, "cuGetError"))
        found->function = gate_for(name, found->function, call_cuda);
    return result;
}

// Vulkan ------------------------------------------------------------------------------------------

static bool creates(const char *name)
{
    return starts_with(name, "vkCreate") || !strcmp(name, "vkAllocateMemory");
}

static bool destroys(const char *name)
{
    return (starts_with(name, "vkDestroy") || !strcmp(name, "vkFreeMemory")) &&
           !HAS_ANY(name, "Surface"); // GLFW creates that.
}

static bool gives_result(const char *name)
{
    return HAS_ANY(name, "vkCreate", "vkAllocate", "vkBind", "vkBegin", "vkEnd", "vkEnumerate",
                   "vkQueue", "vkMap", "vkWait", "vkAcquire", "WaitIdle", "FdKHR", "HostPointer",
                   "QueryPoolResults", "CounterValue", "Calibrate", "DeviceSurface",
                   "SwapchainImages", "ImageFormatProperties", "ObjectName");
}

static uintptr_t call_vulkan(const struct gate *gate, const uintptr_t *arguments)
{
    const char *name = gate->name;
    if (destroys(name)) {
        vulkan_object_count -= HAS_ANY(name, "Instance", "Device") || arguments[1];
        return gate_call(gate, arguments);
    }
    if (!should_fail(name)) {
        const uintptr_t result = gate_call(gate, arguments);
        vulkan_object_count += creates(name) && (VkResult)result == VK_SUCCESS;
        return result;
    }

    if (HAS_ANY(name, "WaitIdle"))
        gate_call(gate, arguments);
    if (creates(name) && !HAS_ANY(name, "Instance", "Pipelines")) // Its output is undefined.
        memset(pointer(arguments[3]), 0xa5, sizeof(VkImage));
    return as_word(VK_ERROR_OUT_OF_HOST_MEMORY);
}

static uintptr_t look_up_vulkan(const struct gate *gate, const uintptr_t *arguments)
{
    union address found = {.word = gate_call(gate, arguments)};
    const char *name = pointer(arguments[1]);
    if (found.data && HAS_ANY(name, "ProcAddr"))
        found.function = gate_for(name, found.function, look_up_vulkan);
    else if (found.data && (gives_result(name) || destroys(name)))
        found.function = gate_for(name, found.function, call_vulkan);
    return found.word;
}

// It also tells the sweep that the program got as far as its exit.
__attribute__((destructor)) static void count_leaks(void)
{
    if (getenv("FAULT_AT"))
        fprintf(stderr, "fault: %d Vulkan objects are left\n", vulkan_object_count);
}

// NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names.
void *__real_dlsym(void *library, const char *name);
void *__wrap_dlsym(void *library, const char *name);
VkResult __real_glfwCreateWindowSurface(void *instance, void *window, void *allocator, void *out);
VkResult __wrap_glfwCreateWindowSurface(void *instance, void *window, void *allocator, void *out);

VkResult __wrap_glfwCreateWindowSurface(void *instance, void *window, void *allocator, void *out)
{
    return should_fail("glfwCreateWindowSurface")
               ? VK_ERROR_OUT_OF_HOST_MEMORY
               : __real_glfwCreateWindowSurface(instance, window, allocator, out);
}

void *__wrap_dlsym(void *library, const char *name)
{
    union address found = {.data = __real_dlsym(library, name)};
    const gate_handler handler = !strcmp(name, "vkGetInstanceProcAddr") ? look_up_vulkan
                                 : !strcmp(name, "cuGetProcAddress_v2") ? look_up_cuda
                                 : starts_with(name, "nvrtc") && !HAS_ANY(name, "ErrorString")
                                     ? call_cuda
                                     : NULL;
    if (found.data && handler)
        found.function = gate_for(name, found.function, handler);
    return found.data;
}
// NOLINTEND(bugprone-reserved-identifier)
