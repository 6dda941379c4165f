// libbaton passes images and buffers between Vulkan and CUDA with no copy and no wait on the CPU.
// Three more headers build on this one: external.h takes memory from your own allocator or from
// another process, gl.h does the same job for OpenGL, and inline.h runs kernels inside a Vulkan
// command buffer. packed.h is for kernels that read packed texels.
//
// SET-UP
//
// Make your VkDevice as usual, for Vulkan 1.1 or later, with what baton_vulkan_add_to_device adds.
// Then create a context on it, the images and buffers to share, and two semaphores: one for each
// API to signal.
//
// ONE FRAME
//
// An image or buffer has one owner at a time. It changes hands in two halves, a release and an
// acquire, and both halves take the same baton_handoff:
//
//     baton_resource shared = {};
//     shared.image = image;
//     baton_handoff to_cuda = {};
//     to_cuda.resources = &shared;
//     to_cuda.resource_count = 1;
//     to_cuda.semaphore = rendered;
//     to_cuda.value = frame + 1;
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
// `signal` and `wait` are for vkQueueSubmit2. For vkQueueSubmit, pass NULL in their place, and call
// baton_vulkan_add_signal and baton_vulkan_add_wait on your VkSubmitInfo.
//
// You submit; the library never touches a queue. None of these calls blocks or allocates.
//
// TEARDOWN
//
// Let both APIs finish (cuStreamSynchronize, vkDeviceWaitIdle). Destroy your own views, textures
// and graphs that refer to what is shared, then the library's objects, then the VkDevice.
// After a kernel faults, those two calls may never return. So wait for frames with a short timeout,
// and ask cuStreamQuery meanwhile. If it fails, at once signal what Vulkan waits for with
// vkSignalSemaphore. Give the teardown a deadline even then.
//
// RULES FOR EVERY CALL
//
// - In a struct, zero selects the default, so start from `= {}`, or `= {0}` in C before C23, and
//   set only the fields you need. `reserved` is room for later fields and must be zero, so structs
//   keep their size.
// - A call that fails returns an error and leaves nothing allocated; a pointer that it would have
//   returned is NULL. baton_error_message() names the cause. The library never prints or exits.
//   Check every result, though the examples in these headers leave that out.
// - A destroy function takes the handle's address and clears the handle. A NULL handle is fine.
// - Any thread may call, but an image or buffer is in one call at a time, and a semaphore in one
//   release or export.
// - The calling thread's current CUDA context is left as it was.
// - The NVIDIA driver (525 or later) is opened at run time: do not link libcuda for this library.
//   Nor does it link a Vulkan loader. With volk, include volk.h first.

#ifndef BATON_BATON_H
#define BATON_BATON_H

#include <stddef.h>
#include <stdint.h>

#include <cuda.h>
#include <vulkan/vulkan_core.h>

// The release that these headers belong to. Releases before 0.5 define none of these, so write a
// test as `#if BATON_HEADER_VERSION >= 500`.
#define BATON_VERSION_MAJOR 0
#define BATON_VERSION_MINOR 6
#define BATON_VERSION_PATCH 0
#define BATON_HEADER_VERSION \
    (BATON_VERSION_MAJOR * 10000 + BATON_VERSION_MINOR * 100 + BATON_VERSION_PATCH)

// Marks what the shared library exports. If you link the static one into a library of your own,
// that library exports none of these.
#if !defined(BATON_BUILDING_SHARED)
#define BATON_API
#elif defined(_WIN32)
#define BATON_API __declspec(dllexport)
#else
#define BATON_API __attribute__((visibility("default")))
#endif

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
BATON_API const char *baton_error_message(void);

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
BATON_API baton_result baton_cuda_find_device(const uint8_t uuid[VK_UUID_SIZE], CUdevice *out);

typedef void (*baton_cuda_function)(void);

// Looks up a driver function, for programs that do not link libcuda. Give the name and version of
// the typedef in cudaTypedefs.h that you cast it to: "cuMemAlloc" and 3020 for
// PFN_cuMemAlloc_v3020. One name can have several signatures, so the version must be exact.
// Returns BATON_ERROR_UNSUPPORTED if the driver is too old to have it. A NULL stream means the
// legacy default stream to these functions. This does not call cuInit; creating a context does.
BATON_API baton_result baton_cuda_load_function(const char *name, int version,
                                                baton_cuda_function *out);

// After a CUDA call of your own has failed, the driver's log often says which argument was wrong.
// This gives, as one line, what it has logged for the whole process since this thread last asked. A
// failed call in the library asks too, for its own message. What does not fit is cut from the
// start. Returns BATON_ERROR_UNSUPPORTED with a driver from before CUDA 12.9, which has no log.
BATON_API baton_result baton_cuda_take_log(char *out, size_t room);

// The Vulkan device ------------------------------------------------------------------------------

// Finds the Vulkan device that is CUDA's `device`, which may also be the runtime API's number for
// it. Creates no CUDA context.
BATON_API baton_result baton_vulkan_find_device(PFN_vkGetInstanceProcAddr get_instance_proc_addr,
                                                VkInstance instance, CUdevice device,
                                                VkPhysicalDevice *out);

// Memory for what baton_vulkan_add_to_device adds. It need not be initialised.
typedef struct baton_device_room {
    uint64_t opaque[640];
} baton_device_room;

// Adds the extensions and the feature that sharing needs, and keeps all of your own: external
// memory and semaphores, VK_KHR_timeline_semaphore, which every version of Vulkan takes, and
// timelineSemaphore. `create` then points into `room`, which must last until vkCreateDevice.
//
// If your chain has VkPhysicalDeviceVulkan12Features or VkPhysicalDeviceTimelineSemaphoreFeatures,
// the feature is set there: in a copy if that struct is the chain's first, and otherwise in place.
BATON_API baton_result baton_vulkan_add_to_device(VkDeviceCreateInfo *create,
                                                  baton_device_room *room);

// The next two functions give the same extensions and features separately, for Vulkan 1.2 and
// later. They suit a device builder, which hides its VkDeviceCreateInfo. docs/library.md has a
// recipe for vk-bootstrap.
//
// The extensions to enable: VK_KHR_external_memory_fd and VK_KHR_external_semaphore_fd, or on
// Windows the _win32 pair. The list is static.
BATON_API const char *const *baton_vulkan_device_extensions(uint32_t *count);

// Sets timelineSemaphore, and synchronization2 for your vkQueueSubmit2, and touches nothing else.
// Either may be NULL.
BATON_API void baton_vulkan_enable_features(VkPhysicalDeviceVulkan12Features *features12,
                                            VkPhysicalDeviceVulkan13Features *features13);

// Contexts ---------------------------------------------------------------------------------------

// A Vulkan device and the CUDA context on the same GPU.
typedef struct baton_context baton_context;

enum {
    // CUDA's driver is not opened. It is for inline.h, or for when CUDA is in another process.
    BATON_CONTEXT_VULKAN_ONLY = 1 << 0,
};

typedef struct baton_context_params {
    // Your Vulkan device, of one GPU and not a device group. Without one the context has only its
    // CUDA side, which is all that gl.h needs, or a process whose peer has the Vulkan side.
    PFN_vkGetInstanceProcAddr get_instance_proc_addr;
    VkInstance instance;
    VkPhysicalDevice physical_device;
    VkDevice device;

    // Your CUDA context, which must be on the Vulkan device's GPU. NULL selects that GPU's primary
    // context, the one that the CUDA runtime API uses.
    CUcontext cuda_context;
    // If `device` and `cuda_context` are both NULL, this GPU's primary context is used.
    CUdevice cuda_device;

    uint32_t flags; // BATON_CONTEXT_*.

    baton_log_callback log;
    void *log_user_data;

    uint64_t reserved[24];
} baton_context_params;

BATON_API baton_result baton_context_create(const baton_context_params *params,
                                            baton_context **out);

// Objects that were made on the context stay valid, and it is freed with the last of them.
// Everything that its params name must last until then, `log_user_data` included.
BATON_API void baton_context_destroy(baton_context **handle);

// Make this CUDA context current to create streams, load modules and launch kernels. With
// BATON_CONTEXT_VULKAN_ONLY it is NULL, and the device means nothing.
BATON_API CUcontext baton_context_cuda_context(const baton_context *context);
BATON_API CUdevice baton_context_cuda_device(const baton_context *context);

// Images -----------------------------------------------------------------------------------------

// An image that both APIs see.
typedef struct baton_image baton_image;

enum {
    // CUDA sees a layered array even if there is only one layer, or one cube.
    BATON_IMAGE_LAYERED = 1 << 0,
};

typedef struct baton_image_params {
    uint32_t width, height; // Required.
    // The default is R16G16B16A16_SFLOAT. With R, RG or RGBA channels:
    //    8 bits  UNORM, SNORM, UINT, SINT
    //   16 bits  UNORM, SNORM, UINT, SINT, SFLOAT
    //   32 bits  UINT, SINT, SFLOAT
    // and R8G8B8A8_SRGB, B8G8R8A8_UNORM, B8G8R8A8_SRGB, and A8B8G8R8 in all but SCALED. CUDA sees
    // channels in memory order, so with BGRA its x is blue. Also:
    //   D32_SFLOAT, D16_UNORM   as one float, or one 16-bit UNORM. Write only depths from 0 to 1.
    //                           If you adopt one, its allocation must be dedicated.
    //   B10G11R11_UFLOAT, A2B10G10R10_UNORM and _UINT, A2R10G10B10_UNORM
    //                           as one 32-bit integer, unfiltered, for packed.h to unpack.
    // Any other is refused, with a message that says how to get its texels across.
    VkFormat format;
    // What Vulkan does with it; CUDA's flags follow from this. The default is sampled, the source
    // and destination of transfers, and where the format allows them, storage and depth attachment.
    VkImageUsageFlags usage;
    uint32_t mip_levels; // The default is 1.
    uint32_t layers;     // The default is 1. A cube takes 6, and that is then the default.
    // VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT makes it a cube map for CUDA too. MUTABLE_FORMAT and
    // EXTENDED_USAGE are the only others allowed.
    VkImageCreateFlags create_flags;
    uint32_t flags; // BATON_IMAGE_*.
    // A depth of 1 or more makes a 3D image, which cannot have layers. 0 makes a 2D image.
    uint32_t depth;

    uint32_t reserved_half;
    uint64_t reserved[13];
} baton_image_params;

// Creates an image with optimal tiling, in a dedicated allocation. Vulkan owns it first. Like any
// VkImage it starts in VK_IMAGE_LAYOUT_UNDEFINED: transition it before its first use, or release it
// with BATON_RESOURCE_DISCARD. Tiling is opaque, so there is no pointer into an image: for code
// that wants one, share a buffer, or copy from the array.
BATON_API baton_result baton_image_create(baton_context *context, const baton_image_params *params,
                                          baton_image **out);

// Both APIs must have finished with it.
BATON_API void baton_image_destroy(baton_image **handle);

// These handles belong to the image, and do not change, except as gl.h says. An image gives 0 for
// an API that its context lacks.
BATON_API VkImage baton_image_vulkan_image(const baton_image *image);
BATON_API CUarray baton_image_cuda_array(const baton_image *image);
// For surf2Dread and surf2Dwrite, or their 3D, Layered and Cubemap forms. x counts bytes, and
// nothing is converted.
BATON_API CUsurfObject baton_image_cuda_surface(const baton_image *image);
// For tex2D and its other forms, over all levels: coordinates from 0 to 1, clamped at the edges. It
// gives filtered floats, decoding sRGB, but for UINT, SINT and packed texels the nearest texel's
// integers.
BATON_API CUtexObject baton_image_cuda_texture(const baton_image *image);

// The array and surface above are level 0's. These give any level's, or 0 beyond the last.
BATON_API CUarray baton_image_cuda_level_array(const baton_image *image, uint32_t level);
BATON_API CUsurfObject baton_image_cuda_level_surface(const baton_image *image, uint32_t level);

// Buffers ----------------------------------------------------------------------------------------

// Memory that is a VkBuffer to Vulkan and a pointer to CUDA.
typedef struct baton_buffer baton_buffer;

enum {
    // CUDA allocates the memory, with cuMemCreate, and Vulkan imports it. That rounds it up to the
    // driver's granularity, usually 2 MiB. The buffer is used in the same way.
    BATON_BUFFER_ALLOCATE_IN_CUDA = 1 << 0,
};

typedef struct baton_buffer_params {
    VkDeviceSize size; // Required.
    // The default is storage, and the source and destination of transfers.
    VkBufferUsageFlags usage;
    uint32_t flags; // BATON_BUFFER_*.

    uint64_t reserved[16];
} baton_buffer_params;

// Creates a buffer in the GPU's memory. Vulkan owns it first, whichever API allocates it. For CUDA
// to have the first turn, call baton_buffer_set_owner.
BATON_API baton_result baton_buffer_create(baton_context *context,
                                           const baton_buffer_params *params, baton_buffer **out);

// Both APIs must have finished with it.
BATON_API void baton_buffer_destroy(baton_buffer **handle);

// These handles belong to the buffer, and an API that its context lacks gives 0. The runtime API
// takes the pointer too, cast to void *.
BATON_API VkBuffer baton_buffer_vulkan_buffer(const baton_buffer *buffer);
BATON_API CUdeviceptr baton_buffer_cuda_pointer(const baton_buffer *buffer);
BATON_API VkDeviceSize baton_buffer_size(const baton_buffer *buffer);

// Semaphores -------------------------------------------------------------------------------------

// A semaphore that both APIs see; by default a timeline. Its value may only rise, and the work of
// the two APIs has no common order, so when frames overlap give each API its own to signal. Rise in
// small steps: Vulkan limits them to maxTimelineSemaphoreValueDifference.
typedef struct baton_semaphore baton_semaphore;

enum {
    // It has no value, and each release needs one acquire. That acquire must have run on the GPU
    // before the next release does, so give each frame in flight its own.
    BATON_SEMAPHORE_BINARY = 1 << 0,
};

typedef struct baton_semaphore_params {
    uint64_t initial_value; // Of a timeline.
    uint64_t flags;         // BATON_SEMAPHORE_*.

    uint64_t reserved[7];
} baton_semaphore_params;

// `params` may be NULL.
BATON_API baton_result baton_semaphore_create(baton_context *context,
                                              const baton_semaphore_params *params,
                                              baton_semaphore **out);

// Every wait and signal must have finished.
BATON_API void baton_semaphore_destroy(baton_semaphore **handle);

// These handles belong to the semaphore, and an API that its context lacks gives 0.
BATON_API VkSemaphore baton_semaphore_vulkan_handle(const baton_semaphore *semaphore);
BATON_API CUexternalSemaphore baton_semaphore_cuda_handle(const baton_semaphore *semaphore);

// Hand-offs --------------------------------------------------------------------------------------

enum {
    // On the way to CUDA: kernels will overwrite it, so its contents and layout do not matter.
    BATON_RESOURCE_DISCARD = 1 << 0,
};

// One thing that changes hands: all of an image, or all of a buffer. baton_cuda_acquire and
// baton_cuda_release read only `image` and `buffer`.
typedef struct baton_resource {
    baton_image *image;
    // An image's layout while Vulkan owns it: what a release finds and what an acquire leaves. The
    // default is VK_IMAGE_LAYOUT_GENERAL, which is also its layout while CUDA owns it.
    VkImageLayout layout;
    uint32_t flags; // BATON_RESOURCE_*.
    baton_buffer *buffer;

    uint64_t reserved[13];
} baton_resource;

enum {
    // Skips the checks on turns. Set it for all four calls of a round trip if you do not make them
    // in the order in which they run, or if part of the trip bypasses this library. Examples are a
    // command buffer that is recorded ahead or replayed, and a wait in a CUDA graph. A captured
    // graph keeps `value`, so update its nodes for each launch.
    BATON_HANDOFF_UNCHECKED = 1 << 0,
};

// The release signals `semaphore` to `value`, and the acquire waits for that.
//
// Calls are checked in the order you make them. These get BATON_ERROR_OUT_OF_TURN, and do nothing:
// - a release by an API that is not the owner;
// - a release that could fail to raise the semaphore: its value is no higher than an earlier one's,
//   or the other API has a release on the same semaphore that this one has not acquired;
// - an acquire of what was not released to that API, or on another semaphore, or with a value below
//   that release's or above the latest one's;
// - on a binary semaphore, two releases in a row, or an acquire that the other API's release does
//   not come straight before.
// A context with one API cannot see the other's calls. It checks only that each resource is
// acquired and released by turns, and that its releases raise a timeline.
typedef struct baton_handoff {
    const baton_resource *resources; // Each at most once, all from the semaphore's context.
    uint32_t resource_count;         // May be 0, to signal and wait only.
    uint32_t flags;                  // BATON_HANDOFF_*.
    baton_semaphore *semaphore;      // Required.
    uint64_t value;                  // Not read for a binary semaphore.

    uint64_t reserved[8];
} baton_handoff;

// Records the release from `queue_family`, where `commands` will be submitted, to
// VK_QUEUE_FAMILY_EXTERNAL. It follows everything already in `commands`, and must be outside a
// render pass. Submit with *signal before you call baton_cuda_acquire. With no resources,
// `commands` may be NULL. So may `signal`, if you call baton_vulkan_add_signal.
BATON_API baton_result baton_vulkan_release(const baton_handoff *handoff, VkCommandBuffer commands,
                                            uint32_t queue_family, VkSemaphoreSubmitInfo *signal);

// Makes later work on `stream` wait for Vulkan's release. Other streams are not covered.
BATON_API baton_result baton_cuda_acquire(const baton_handoff *handoff, CUstream stream);

// Signals once earlier work on `stream` has finished.
BATON_API baton_result baton_cuda_release(const baton_handoff *handoff, CUstream stream);

// Records the acquire, which precedes everything that follows in `commands`. The rules of
// baton_vulkan_release apply. Submit with *wait, and only after baton_cuda_release, since every
// signal that a present depends on must already have been submitted.
BATON_API baton_result baton_vulkan_acquire(const baton_handoff *handoff, VkCommandBuffer commands,
                                            uint32_t queue_family, VkSemaphoreSubmitInfo *wait);

// Memory for what baton_vulkan_add_signal or baton_vulkan_add_wait adds. It need not be
// initialised.
typedef struct baton_submit_room {
    uint64_t opaque[96];
} baton_submit_room;

// For vkQueueSubmit: these append the hand-off's semaphore and value to `submit`, which may already
// have up to 31. `submit` then points into `room`, which must last until you have submitted it. So
// fill `submit` in afresh each time, and give each addition to it a room of its own.
//
// Your own arrays and chain are not written to. If the chain has a VkTimelineSemaphoreSubmitInfo,
// that must come first.
BATON_API baton_result baton_vulkan_add_signal(const baton_handoff *handoff, VkSubmitInfo *submit,
                                               baton_submit_room *room);
BATON_API baton_result baton_vulkan_add_wait(const baton_handoff *handoff, VkSubmitInfo *submit,
                                             baton_submit_room *room);

typedef enum baton_owner {
    BATON_OWNER_VULKAN = 0,
    BATON_OWNER_CUDA = 1,
} baton_owner;

// Tells the checks who owns an image or a buffer. It records nothing and waits for nothing. Use it
// for:
// - a new buffer on which CUDA is to have the first turn. A new image has no layout yet, so begin
//   that with a BATON_RESOURCE_DISCARD release instead;
// - an import that the other process has released, and whose contents an acquire then keeps;
// - a frame that was abandoned halfway. Treat the contents and layout as undefined. Its values are
//   spent, and a binary semaphore that it left signalled must be replaced.
BATON_API void baton_image_set_owner(baton_image *image, baton_owner owner);
BATON_API void baton_buffer_set_owner(baton_buffer *buffer, baton_owner owner);

#ifdef __cplusplus
}
#endif

#endif
