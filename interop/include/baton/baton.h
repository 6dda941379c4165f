// libbaton passes images between Vulkan and CUDA with no copy and no wait on the CPU.
// Two more headers build on this one: gl.h does the same for OpenGL, and inline.h runs kernels
// inside a Vulkan command buffer.
//
// SET-UP
//
// Make your VkDevice as usual, for Vulkan 1.3, with
//   extensions  VK_KHR_external_memory_fd and VK_KHR_external_semaphore_fd
//   features    timelineSemaphore and synchronization2
// Then create a context on it, the images to share, and two semaphores: one for each API to signal.
//
// ONE FRAME
//
// An image has one owner at a time. It changes hands in two halves, a release and an acquire,
// and both halves take the same baton_handoff:
//
//     baton_resource shared = {.image = image};
//     baton_handoff to_cuda = {
//         .resources = &shared, .resource_count = 1, .semaphore = rendered, .value = frame + 1};
//     baton_handoff to_vulkan = to_cuda;
//     to_vulkan.semaphore = processed;
//
//     ...record your rendering into `before`...
//     baton_vulkan_release(&to_cuda, before, queue_family, &signal);
//     ...submit `before`, with `signal` among its signal semaphores...
//
//     baton_cuda_acquire(&to_cuda, stream);
//     ...launch your kernels on `stream`...
//     baton_cuda_release(&to_vulkan, stream);
//
//     baton_vulkan_acquire(&to_vulkan, after, queue_family, &wait);
//     ...record what uses the result; submit `after`, with `wait` among its wait semaphores...
//
// You submit; the library never touches a queue. None of the four calls blocks or allocates.
//
// TEARDOWN
//
// Let both APIs finish (cuStreamSynchronize, vkDeviceWaitIdle). Destroy your own views, textures
// and graphs that refer to shared images, then the library's objects, then the VkDevice.
// After a kernel faults, those two calls may never return, even if you signal from the host. Wait
// for frames with a timeout, and end the process if one does not come.
//
// RULES FOR EVERY CALL
//
// - In a struct, zero selects the default, so set only the fields you need (in C++, start from
//   `= {}`). `reserved` is room for later fields and must be zero, so structs keep their size.
// - A call that fails returns an error and leaves nothing allocated; a pointer that it would have
//   returned is NULL. baton_error_message() names the cause. The library never prints or exits.
// - A destroy function takes the handle's address and clears the handle. A NULL handle is fine.
// - Any thread may call, but an image is in one call at a time, and a semaphore in one release.
// - The calling thread's current CUDA context is left as it was.
// - The NVIDIA driver (525 or later) is opened at run time: do not link libcuda for this library.
//   Nor does it link a Vulkan loader. With volk, include volk.h first.

#ifndef BATON_BATON_H
#define BATON_BATON_H

#include <stdint.h>

#include <cuda.h>
#include <vulkan/vulkan_core.h>

#ifdef __cplusplus
extern "C" {
#endif

// Results ----------------------------------------------------------------------------------------

// Later releases may add errors.
typedef enum baton_result {
    BATON_OK = 0,
    BATON_ERROR_INVALID_ARGUMENT = 1,
    BATON_ERROR_OUT_OF_TURN = 2,   // A hand-off that does not follow from the one before.
    BATON_ERROR_UNSUPPORTED = 3,   // The device, driver or library lacks a feature or format.
    BATON_ERROR_NO_DRIVER = 4,     // No NVIDIA driver, or one that cannot start.
    BATON_ERROR_NO_DEVICE = 5,     // CUDA does not see the GPU that was asked for.
    BATON_ERROR_OUT_OF_MEMORY = 6, // On the host or on the GPU.
    BATON_ERROR_VULKAN = 7,        // Any other failed Vulkan call.
    BATON_ERROR_CUDA = 8,          // Any other failed CUDA call.
} baton_result;

// One line on this thread's latest failure, or "" if there was none. The next failure on this
// thread overwrites it.
const char *baton_error_message(void);

// Lower is more severe. Later releases may add levels.
typedef enum baton_log_level {
    BATON_LOG_ERROR = 10, // Every failure, those while destroying included.
    BATON_LOG_INFO = 30,  // The device chosen, and each import.
} baton_log_level;

// Called on the thread that is in the library. `message` lasts until the callback returns.
typedef void (*baton_log_callback)(void *user_data, baton_log_level level, const char *message);

// The CUDA driver --------------------------------------------------------------------------------

// Finds the CUDA device with this UUID: VkPhysicalDeviceIDProperties.deviceUUID, say. Use it to
// choose a VkPhysicalDevice; the two APIs do not number GPUs alike. Creates no CUDA context.
baton_result baton_cuda_find_device(const uint8_t uuid[VK_UUID_SIZE], CUdevice *out);

typedef void (*baton_cuda_function)(void);

// Looks up a driver function, for programs that do not link libcuda. Give the name and version of
// the typedef in cudaTypedefs.h that you cast it to: "cuMemAlloc" and 3020 for
// PFN_cuMemAlloc_v3020. One name can have several signatures, so the version must be exact.
// Returns BATON_ERROR_UNSUPPORTED if the driver is too old to have it. A NULL stream means the
// legacy default stream to these functions. This does not call cuInit; creating a context does.
baton_result baton_cuda_load_function(const char *name, int version, baton_cuda_function *out);

// Contexts ---------------------------------------------------------------------------------------

// A Vulkan device and the CUDA context on the same GPU.
typedef struct baton_context baton_context;

enum {
    // For inline.h alone: CUDA's driver is not opened, and the context cannot share anything.
    BATON_CONTEXT_VULKAN_ONLY = 1 << 0,
};

typedef struct baton_context_params {
    // Your Vulkan device, of one GPU and not a device group. Without one the context has only its
    // CUDA side, which is all that gl.h needs.
    PFN_vkGetInstanceProcAddr get_instance_proc_addr;
    VkInstance instance;
    VkPhysicalDevice physical_device;
    VkDevice device;

    // Your CUDA context, which must be on the Vulkan device's GPU. NULL selects that GPU's primary
    // context, the one that the CUDA runtime API uses.
    CUcontext cuda_context;
    // Read only when there is neither of the above: whose primary context to take.
    CUdevice cuda_device;

    uint32_t flags; // BATON_CONTEXT_*.

    baton_log_callback log;
    void *log_user_data;

    uint64_t reserved[24];
} baton_context_params;

baton_result baton_context_create(const baton_context_params *params, baton_context **out);

// Images, semaphores and modules that still exist stay valid, and the context really ends with the
// last of them. All that its params name must last until then, `log_user_data` included.
void baton_context_destroy(baton_context **handle);

// Make this CUDA context current to create streams, load modules and launch kernels. With
// BATON_CONTEXT_VULKAN_ONLY it is NULL, and the device means nothing.
CUcontext baton_context_cuda_context(const baton_context *context);
CUdevice baton_context_cuda_device(const baton_context *context);

// Images -----------------------------------------------------------------------------------------

// An image that both APIs see.
typedef struct baton_image baton_image;

typedef struct baton_image_params {
    uint32_t width, height; // Required.
    // R16G16B16A16_SFLOAT (the default), R32G32B32A32_SFLOAT or R8G8B8A8_UNORM.
    VkFormat format;
    // What Vulkan does with it; CUDA's flags follow from this. For these formats the default is
    // storage, sampled, and the source and destination of transfers.
    VkImageUsageFlags usage;

    uint64_t reserved[16];
} baton_image_params;

// Creates a 2D image with optimal tiling, in a dedicated allocation. Vulkan owns it first. Like any
// VkImage it starts in VK_IMAGE_LAYOUT_UNDEFINED: transition it before its first use, or release it
// with BATON_RESOURCE_DISCARD.
baton_result baton_image_create(baton_context *context, const baton_image_params *params,
                                baton_image **out);

// Both APIs must have finished with it.
void baton_image_destroy(baton_image **handle);

// These handles belong to the image. An image from baton_image_create has all four, and they do not
// change. Other kinds of image give 0 for those they lack.
VkImage baton_image_vulkan_image(const baton_image *image);
CUarray baton_image_cuda_array(const baton_image *image);
// For surf2Dread and surf2Dwrite, where x counts bytes.
CUsurfObject baton_image_cuda_surface(const baton_image *image);
// For tex2D<float4>: coordinates from 0 to 1, bilinear, clamped at the edges.
CUtexObject baton_image_cuda_texture(const baton_image *image);

// Semaphores -------------------------------------------------------------------------------------

// A semaphore that both APIs see; by default a timeline. Its value may only rise, and the work of
// the two APIs has no common order, so when frames overlap give each API its own to signal. Rise in
// small steps: Vulkan limits them to maxTimelineSemaphoreValueDifference.
typedef struct baton_semaphore baton_semaphore;

typedef struct baton_semaphore_params {
    uint64_t initial_value;

    uint64_t reserved[8];
} baton_semaphore_params;

// `params` may be NULL.
baton_result baton_semaphore_create(baton_context *context, const baton_semaphore_params *params,
                                    baton_semaphore **out);

// Every wait and signal must have finished.
void baton_semaphore_destroy(baton_semaphore **handle);

// These handles belong to the semaphore.
VkSemaphore baton_semaphore_vulkan_handle(const baton_semaphore *semaphore);
CUexternalSemaphore baton_semaphore_cuda_handle(const baton_semaphore *semaphore);

// Hand-offs --------------------------------------------------------------------------------------

enum {
    // On the way to CUDA: kernels will overwrite it, so its contents and layout do not matter.
    BATON_RESOURCE_DISCARD = 1 << 0,
};

// One thing that changes hands. baton_cuda_acquire and baton_cuda_release read only `image`.
typedef struct baton_resource {
    baton_image *image;
    // Its layout while Vulkan owns it: what a release finds and what an acquire leaves. The default
    // is VK_IMAGE_LAYOUT_GENERAL, which is also its layout while CUDA owns it.
    VkImageLayout layout;
    uint32_t flags; // BATON_RESOURCE_*.

    uint64_t reserved[14];
} baton_resource;

enum {
    // Skips the checks on turns. Set it for every call of a round trip that is not made in the
    // order it runs, or not all through this library: a command buffer recorded ahead or replayed,
    // a wait in a CUDA graph. A captured graph keeps `value`, so update its nodes for each launch.
    BATON_HANDOFF_UNCHECKED = 1 << 0,
};

// The release signals `semaphore` to `value`, and the acquire waits for that.
//
// Calls are checked in the order you make them. These get BATON_ERROR_OUT_OF_TURN, and do nothing:
// - a release by an API that is not the owner;
// - a release that could fail to raise the semaphore: its value is no higher than an earlier one's,
//   or the other API has a release on the same semaphore that this one has not acquired;
// - an acquire of what was not released to that API, or on another semaphore, or with a value below
//   that release's or above the latest one's.
typedef struct baton_handoff {
    const baton_resource *resources; // Each at most once, all from the semaphore's context.
    uint32_t resource_count;         // May be 0, to signal and wait only.
    uint32_t flags;                  // BATON_HANDOFF_*.
    baton_semaphore *semaphore;      // Required.
    uint64_t value;

    uint64_t reserved[8];
} baton_handoff;

// Records the release from `queue_family`, where `commands` will be submitted, to
// VK_QUEUE_FAMILY_EXTERNAL. It follows everything already in `commands`, and must be outside a
// render pass. Submit with *signal before you call baton_cuda_acquire. With no resources,
// `commands` may be NULL.
baton_result baton_vulkan_release(const baton_handoff *handoff, VkCommandBuffer commands,
                                  uint32_t queue_family, VkSemaphoreSubmitInfo *signal);

// Makes later work on `stream` wait for Vulkan's release. Other streams are not covered.
baton_result baton_cuda_acquire(const baton_handoff *handoff, CUstream stream);

// Signals once earlier work on `stream` has finished.
baton_result baton_cuda_release(const baton_handoff *handoff, CUstream stream);

// Records the acquire, before everything that follows in `commands`; the other rules are the
// release's. Submit with *wait, and not before baton_cuda_release: a present must have every signal
// that it depends on submitted.
baton_result baton_vulkan_acquire(const baton_handoff *handoff, VkCommandBuffer commands,
                                  uint32_t queue_family, VkSemaphoreSubmitInfo *wait);

typedef enum baton_owner {
    BATON_OWNER_VULKAN = 0,
    BATON_OWNER_CUDA = 1,
} baton_owner;

// Tells the checks who owns the image after a frame was abandoned halfway. It records nothing and
// waits for nothing, so treat the contents and layout as undefined. The frame's values are spent.
void baton_image_set_owner(baton_image *image, baton_owner owner);

#ifdef __cplusplus
}
#endif

#endif
