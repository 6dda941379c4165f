// The Vulkan device and its one queue.
#pragma once

#include "gpu/vulkan/adapter.h"
#include "gpu/vulkan/instance.h"

struct gpu {
    struct instance instance;
    struct adapter adapter;
    VkDevice device;
    VkQueue queue;
    VkCommandPool command_pool;
    VkCommandBuffer setup_commands;
    bool can_make_swapchain;
    bool can_run_kernels;     // Through VK_NVX_binary_import.
    char why_no_kernels[256]; // Set if can_run_kernels is false.
};

// Like every create function that fills the caller's struct, this takes a zeroed one. Always call
// the destroy function afterwards, even if creating fails.
enum status gpu_create(struct gpu *gpu, const struct instance_params *instance,
                       const struct adapter_choice *choice);
void gpu_destroy(struct gpu *gpu);

// Fails, with the reason, unless the inline path can run here.
enum status gpu_require_kernels(const struct gpu *gpu);

enum status gpu_create_semaphore(const struct gpu *gpu, VkSemaphoreType type, VkSemaphore *out);

// Fails if a kernel faults meanwhile. Like the other waits here, it is under the watchdog.
enum status gpu_wait(const struct gpu *gpu, VkSemaphore timeline, uint64_t value);

// Waits for the queue to empty, before things are destroyed.
void gpu_drain(const struct gpu *gpu);

enum status gpu_allocate_commands(const struct gpu *gpu, VkCommandBuffer *out);
enum status gpu_begin(VkCommandBuffer commands);

#define MAX_SUBMIT_SEMAPHORES 2

struct submit {
    VkSemaphoreSubmitInfo waits[MAX_SUBMIT_SEMAPHORES], signals[MAX_SUBMIT_SEMAPHORES];
    uint32_t wait_count, signal_count;
};

enum status gpu_submit_ended(const struct gpu *gpu, VkCommandBuffer commands,
                             const struct submit *submit);
// Ends the command buffer and submits it.
enum status gpu_submit(const struct gpu *gpu, VkCommandBuffer commands,
                       const struct submit *submit);

// For work outside frames: begin gpu->setup_commands, record, then call this to run it and wait.
enum status gpu_run_setup(const struct gpu *gpu);

// A wait or signal that covers every stage. A binary semaphore ignores the value.
static inline VkSemaphoreSubmitInfo semaphore_at(VkSemaphore semaphore, uint64_t value)
{
    return (VkSemaphoreSubmitInfo){
        .sType = VK_STRUCTURE_TYPE_SEMAPHORE_SUBMIT_INFO,
        .semaphore = semaphore,
        .value = value,
        .stageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT,
    };
}
