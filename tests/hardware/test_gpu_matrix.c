// Every byte of every kind of image and buffer, from Vulkan to CUDA and from CUDA to Vulkan, with
// each kind of semaphore, on Vulkan 1.1, 1.2 and 1.3.
#include "hardware/both_apis.h"
#include "support/old_vulkan.h"

#define MOST_BYTES ((size_t)34 << 20)
#define MOST_LEVELS 16

enum origin {
    CREATED,
    ADOPTED,
    EXPORTED, // From a context with only Vulkan to one with only CUDA.
    // Only for buffers:
    CREATED_IN_CUDA,
    EXPORTED_BY_CUDA,
    IMPORTED_BY_BOTH, // CUDA's memory, from one context to another that has both APIs.
    ORIGIN_COUNT,
};

// A thing as each API's context knows it. With one context, they are the same.
struct subject {
    enum origin origin;
    baton_resource vulkan, cuda;
    struct own_memory own;
    baton_image_params shape;
    size_t texel_bytes;
    VkBufferImageCopy levels[MOST_LEVELS];
    size_t level_bytes[MOST_LEVELS], bytes;
};

static uint32_t minor_version;
static baton_context *vulkan_only, *cuda_only;
static struct {
    baton_semaphore *vulkan, *cuda;
    uint64_t value;
} semaphores[2][2]; // By whether the contexts are apart, and whether it is binary.

static VkCommandBuffer before, after;
static struct gpu_buffer staging;
static uint8_t *noise, *seen;
static float *depths; // Vulkan takes only those from 0 to 1.
static PFN_cuMemcpy3DAsync_v3020 copy_3d;
static int trips, wrong_trips;

static bool is_apart(enum origin origin)
{
    return origin == EXPORTED || origin == EXPORTED_BY_CUDA;
}

static void create_semaphores(int is_binary)
{
    const baton_semaphore_params params = {is_binary ? 0 : 100,
                                           .flags = is_binary ? BATON_SEMAPHORE_BINARY : 0};
    baton_semaphore *original = NULL;
    baton_handle handle = 0;
    assert_baton(baton_semaphore_create(context, &params, &semaphores[0][is_binary].vulkan));
    semaphores[0][is_binary].cuda = semaphores[0][is_binary].vulkan;

    // Both sides import this one, and it outlives its maker.
    assert_baton(baton_semaphore_create(vulkan_only, &params, &original));
    assert_baton(baton_semaphore_export(original, &handle));
    baton_handle_close(&handle); // Windows' Vulkan gives only one, which libbaton must keep.
    assert_baton(baton_semaphore_export(original, &handle));
    assert_baton(
        baton_semaphore_import(vulkan_only, &params, handle, &semaphores[1][is_binary].vulkan));
    assert_baton(
        baton_semaphore_import(cuda_only, &params, handle, &semaphores[1][is_binary].cuda));
    baton_handle_close(&handle);
    baton_semaphore_destroy(&original);
    semaphores[0][is_binary].value = semaphores[1][is_binary].value = params.initial_value;
}

static int start(void **state)
{
    (void)state;
    gpu_create_for_version(&gpu, minor_version);
    start_cuda();
    baton_context_params params = device_params;
    params.flags = BATON_CONTEXT_VULKAN_ONLY;
    assert_baton(baton_context_create(&params, &vulkan_only));
    params = (baton_context_params){.cuda_device = baton_context_cuda_device(context)};
    assert_baton(baton_context_create(&params, &cuda_only));
    create_semaphores(false);
    create_semaphores(true);

    copy_3d = (PFN_cuMemcpy3DAsync_v3020)find_cuda_function("cuMemcpy3DAsync", 3020);
    assert_ok(gpu_allocate_commands(&gpu, &before));
    assert_ok(gpu_allocate_commands(&gpu, &after));
    assert_ok(gpu_host_buffer_create(&gpu, MOST_BYTES, &staging));
    noise = malloc(2 * MOST_BYTES);
    seen = malloc(MOST_BYTES);
    depths = malloc(MOST_BYTES);
    require(noise && seen && depths, "out of memory");
    uint32_t seed = 1;
    for (size_t i = 0; i < 2 * MOST_BYTES; i++)
        noise[i] = (uint8_t)(next_random(&seed) >> 8);
    for (size_t i = 0; i < MOST_BYTES / sizeof *depths; i++)
        depths[i] = random_unit(&seed);
    return 0;
}

static void record_copy(VkCommandBuffer commands, const struct subject *subject, bool is_upload)
{
    const VkBufferCopy all = {.size = subject->bytes};
    VkImage image = subject->vulkan.image ? baton_image_vulkan_image(subject->vulkan.image) : NULL;
    if (!image) {
        VkBuffer buffer = baton_buffer_vulkan_buffer(subject->vulkan.buffer);
        vkCmdCopyBuffer(commands, is_upload ? staging.handle : buffer,
                        is_upload ? buffer : staging.handle, 1, &all);
    } else if (is_upload) {
        record_all_into_copy_target(commands, image,
                                    subject->levels[0].imageSubresource.aspectMask);
        vkCmdCopyBufferToImage(commands, staging.handle, image,
                               VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, subject->shape.mip_levels,
                               subject->levels);
    } else {
        vkCmdCopyImageToBuffer(commands, image, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
                               staging.handle, subject->shape.mip_levels, subject->levels);
    }
    // Validation cannot see that the trip through CUDA comes between the buffer's two uses.
    const VkMemoryBarrier barrier = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL,
                                     VK_ACCESS_TRANSFER_WRITE_BIT,
                                     VK_ACCESS_TRANSFER_WRITE_BIT | VK_ACCESS_HOST_READ_BIT};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT,
                         VK_PIPELINE_STAGE_TRANSFER_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
                         &barrier, 0, NULL, 0, NULL);
}

// With vkQueueSubmit2 where there is one.
static void submit(VkCommandBuffer commands, const baton_handoff *handoff,
                   const struct submit *parts)
{
    if (minor_version == 3) {
        assert_ok(gpu_submit(&gpu, commands, parts));
        return;
    }
    const PFN_vkQueueSubmit submit_old =
        (PFN_vkQueueSubmit)vkGetDeviceProcAddr(gpu.device, "vkQueueSubmit");
    VkSubmitInfo info = {VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1,
                         .pCommandBuffers = &commands};
    baton_submit_room room;
    assert_baton((parts->wait_count ? baton_vulkan_add_wait
                                    : baton_vulkan_add_signal)(handoff, &info, &room));
    assert_int_equal(vkEndCommandBuffer(commands), VK_SUCCESS);
    assert_int_equal(submit_old(gpu.queue, 1, &info, VK_NULL_HANDLE), VK_SUCCESS);
}

// What lies between the levels is not copied.
static bool is_same(const struct subject *subject, const uint8_t *one, const uint8_t *other)
{
    for (uint32_t i = 0; i < MOST_LEVELS; i++) {
        const size_t start = subject->levels[i].bufferOffset;
        if (memcmp(one + start, other + start, subject->level_bytes[i]) != 0)
            return false;
    }
    return true;
}

static void copy_in_cuda(const struct subject *subject, uint8_t *host, bool is_upload)
{
    if (subject->cuda.buffer) {
        const CUdeviceptr pointer = baton_buffer_cuda_pointer(subject->cuda.buffer);
        assert_ok(is_upload ? CU(cuMemcpyHtoDAsync, pointer, host, subject->bytes, stream)
                            : CU(cuMemcpyDtoHAsync, host, pointer, subject->bytes, stream));
    }
    for (uint32_t i = 0; i < subject->shape.mip_levels; i++) {
        const VkBufferImageCopy *level = &subject->levels[i];
        CUDA_MEMCPY3D copy = {
            .srcMemoryType = is_upload ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_ARRAY,
            .dstMemoryType = is_upload ? CU_MEMORYTYPE_ARRAY : CU_MEMORYTYPE_HOST,
            .WidthInBytes = level->imageExtent.width * subject->texel_bytes,
            .Height = level->imageExtent.height,
            .Depth = (size_t)subject->shape.layers * level->imageExtent.depth,
        };
        copy.srcHost = copy.dstHost = host + level->bufferOffset;
        copy.srcArray = copy.dstArray = baton_image_cuda_level_array(subject->cuda.image, i);
        copy.srcPitch = copy.dstPitch = copy.WidthInBytes;
        copy.srcHeight = copy.dstHeight = copy.Height;
        assert_int_equal(copy_3d(&copy, stream), CUDA_SUCCESS);
    }
}

// Vulkan writes one pattern and CUDA reads it; CUDA writes another and Vulkan reads that.
static void round_trip(const struct subject *subject, int is_binary)
{
    const size_t start = 7 * (size_t)++trips;
    uint8_t *sent =
        subject->shape.format == VK_FORMAT_D32_SFLOAT ? (uint8_t *)&depths[start] : &noise[start];
    uint8_t *reply = sent + MOST_BYTES / 2;
    uint64_t *value = &semaphores[is_apart(subject->origin)][is_binary].value;
    baton_resource in_vulkan = subject->vulkan;
    baton_handoff vulkans = {&in_vulkan, 1,
                             .semaphore = semaphores[is_apart(subject->origin)][is_binary].vulkan};
    baton_handoff cudas = {&subject->cuda, 1,
                           .semaphore = semaphores[is_apart(subject->origin)][is_binary].cuda};
    struct submit release = {.signal_count = 1};
    struct submit acquire = {.wait_count = 1};
    memcpy(staging.mapped, sent, subject->bytes);

    vulkans.value = cudas.value = ++*value;
    in_vulkan.layout = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
    assert_ok(gpu_begin(before));
    record_copy(before, subject, true);
    assert_baton(baton_vulkan_release(&vulkans, before, gpu.adapter.queue_family, release.signals));
    submit(before, &vulkans, &release);
    assert_baton(baton_cuda_acquire(&cudas, stream));
    copy_in_cuda(subject, seen, false);
    copy_in_cuda(subject, reply, true);

    vulkans.value = cudas.value = ++*value;
    in_vulkan.layout = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
    assert_baton(baton_cuda_release(&cudas, stream));
    assert_ok(gpu_begin(after));
    assert_baton(baton_vulkan_acquire(&vulkans, after, gpu.adapter.queue_family, acquire.waits));
    record_copy(after, subject, false);
    submit(after, &vulkans, &acquire);
    assert_ok(CU(cuStreamSynchronize, stream));
    gpu_drain(&gpu);

    const bool is_right_there = is_same(subject, seen, sent);
    const bool is_right_back = is_same(subject, staging.mapped, reply);
    const baton_image_params *shape = &subject->shape;
    if (is_right_there && is_right_back)
        return;
    wrong_trips++;
    print_message(
        "wrong%s%s: origin %d, binary %d, format %d, %ux%ux%u, %u levels, %u layers, usage 0x%x\n",
        is_right_there ? "" : " in CUDA", is_right_back ? "" : " in Vulkan", subject->origin,
        is_binary, shape->format, shape->width, shape->height, shape->depth, shape->mip_levels,
        shape->layers, shape->usage);
}

static void test_and_destroy(struct subject *subject)
{
    round_trip(subject, false);
    round_trip(subject, true);
    if (is_apart(subject->origin)) {
        baton_image_destroy(&subject->cuda.image);
        baton_buffer_destroy(&subject->cuda.buffer);
    }
    baton_image_destroy(&subject->vulkan.image);
    baton_buffer_destroy(&subject->vulkan.buffer);
    own_memory_destroy(&gpu, &subject->own);
}

static uint32_t at_level(uint32_t side, uint32_t level)
{
    return side >> level ? side >> level : 1;
}

static void test_image(baton_image_params shape, size_t texel_bytes, enum origin origin)
{
    struct subject subject = {.origin = origin, .shape = shape, .texel_bytes = texel_bytes};
    for (uint32_t i = 0; i < shape.mip_levels; i++) {
        const VkExtent3D size = {at_level(shape.width, i), at_level(shape.height, i),
                                 at_level(shape.depth, i)};
        subject.levels[i] = (VkBufferImageCopy){
            .bufferOffset = subject.bytes,
            .imageSubresource = {is_depth(shape.format) ? VK_IMAGE_ASPECT_DEPTH_BIT
                                                        : VK_IMAGE_ASPECT_COLOR_BIT,
                                 i, 0, shape.layers},
            .imageExtent = size,
        };
        subject.level_bytes[i] = texel_bytes * size.width * size.height * size.depth * shape.layers;
        subject.bytes += (subject.level_bytes[i] + 3) / 4 * 4;
    }

    if (origin == ADOPTED) {
        subject.own = own_image(&gpu, &shape);
        assert_baton(baton_image_adopt(context, &shape, subject.own.image, &subject.own.allocation,
                                       &subject.vulkan.image));
    } else {
        assert_baton(baton_image_create(origin == EXPORTED ? vulkan_only : context, &shape,
                                        &subject.vulkan.image));
    }
    subject.cuda = subject.vulkan;
    if (origin == EXPORTED) {
        baton_exported_memory memory;
        assert_baton(baton_image_export(subject.vulkan.image, &memory));
        baton_handle_close(&memory.handle);
        assert_baton(baton_image_export(subject.vulkan.image, &memory));
        assert_baton(baton_image_import(cuda_only, &shape, &memory, &subject.cuda.image));
        baton_handle_close(&memory.handle);
    }
    test_and_destroy(&subject);
}

static void test_buffer(size_t bytes, enum origin origin)
{
    const baton_buffer_params params = {
        .size = bytes,
        .usage =
            VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
            (origin == ADOPTED || minor_version == 1 ? 0
                                                     : VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT),
        .flags = origin >= CREATED_IN_CUDA ? BATON_BUFFER_ALLOCATE_IN_CUDA : 0,
    };
    baton_context *const makers[ORIGIN_COUNT] = {context, NULL,      vulkan_only,
                                                 context, cuda_only, cuda_only};
    baton_context *const importers[ORIGIN_COUNT] = {
        [EXPORTED] = cuda_only, [EXPORTED_BY_CUDA] = vulkan_only, [IMPORTED_BY_BOTH] = context};
    struct subject subject = {.origin = origin, .level_bytes = {bytes}, .bytes = bytes};
    baton_buffer *made = NULL;
    baton_buffer *imported = NULL;
    if (origin == ADOPTED) {
        subject.own = own_buffer(&gpu, &params);
        assert_baton(baton_buffer_adopt(context, &params, subject.own.buffer,
                                        &subject.own.allocation, &made));
    } else {
        assert_baton(baton_buffer_create(makers[origin], &params, &made));
    }
    if (importers[origin]) {
        baton_exported_memory memory;
        assert_baton(baton_buffer_export(made, &memory));
        baton_handle_close(&memory.handle);
        assert_baton(baton_buffer_export(made, &memory));
        assert_baton(baton_buffer_import(importers[origin], &params, &memory, &imported));
        baton_handle_close(&memory.handle);
    }
    if (origin == IMPORTED_BY_BOTH)
        baton_buffer_destroy(&made);
    subject.vulkan.buffer = made && baton_buffer_vulkan_buffer(made) ? made : imported;
    subject.cuda.buffer = made && baton_buffer_cuda_pointer(made) ? made : imported;
    test_and_destroy(&subject);
}

static void report_trips(void)
{
    const int wrong = wrong_trips;
    print_message("Vulkan 1.%u: %d round trips, %d wrong\n", minor_version, trips, wrong);
    trips = wrong_trips = 0;
    assert_int_equal(wrong, 0);
}

// clang-format off
#define FAMILY(bits, kind)                                      \
    {VK_FORMAT_R##bits##_##kind, (bits) / 8},                   \
    {VK_FORMAT_R##bits##G##bits##_##kind, (bits) / 4},          \
    {VK_FORMAT_R##bits##G##bits##B##bits##A##bits##_##kind, (bits) / 2}
// clang-format on

static const struct {
    VkFormat format;
    size_t texel_bytes;
} formats[] = {
    FAMILY(8, UNORM),
    FAMILY(8, SNORM),
    FAMILY(8, UINT),
    FAMILY(8, SINT),
    FAMILY(16, UNORM),
    FAMILY(16, SNORM),
    FAMILY(16, UINT),
    FAMILY(16, SINT),
    FAMILY(16, SFLOAT),
    FAMILY(32, UINT),
    FAMILY(32, SINT),
    FAMILY(32, SFLOAT),
    {VK_FORMAT_R8G8B8A8_SRGB, 4},
    {VK_FORMAT_B8G8R8A8_UNORM, 4},
    {VK_FORMAT_B8G8R8A8_SRGB, 4},
    {VK_FORMAT_A8B8G8R8_UNORM_PACK32, 4},
    {VK_FORMAT_A8B8G8R8_SNORM_PACK32, 4},
    {VK_FORMAT_A8B8G8R8_UINT_PACK32, 4},
    {VK_FORMAT_A8B8G8R8_SINT_PACK32, 4},
    {VK_FORMAT_A8B8G8R8_SRGB_PACK32, 4},
    {VK_FORMAT_A2B10G10R10_UNORM_PACK32, 4},
    {VK_FORMAT_A2B10G10R10_UINT_PACK32, 4},
    {VK_FORMAT_A2R10G10B10_UNORM_PACK32, 4},
    {VK_FORMAT_B10G11R11_UFLOAT_PACK32, 4},
    {VK_FORMAT_D16_UNORM, 2},
    {VK_FORMAT_D32_SFLOAT, 4},
};

#define CUBE .create_flags = VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT

static const baton_image_params shapes[] = {
    {1, 1, .mip_levels = 1, .layers = 1},
    {128, 4, .mip_levels = 1, .layers = 1},
    {515, 201, .mip_levels = 1, .layers = 1},
    {1921, 1081, .mip_levels = 1, .layers = 1},
    {256, 256, .mip_levels = 9, .layers = 1},
    {515, 201, .mip_levels = 10, .layers = 1},
    {37, 21, .mip_levels = 1, .layers = 1, .flags = BATON_IMAGE_LAYERED},
    {131, 77, .mip_levels = 1, .layers = 5},
    {131, 77, .mip_levels = 4, .layers = 3},
    {131, 77, .mip_levels = 8, .layers = 3},
    {300, 100, .mip_levels = 2, .layers = 4},
    {700, 300, .mip_levels = 5, .layers = 2},
    {515, 201, .mip_levels = 3, .layers = 1},
    {33, 33, .mip_levels = 1, .layers = 6, CUBE},
    {128, 128, .mip_levels = 8, .layers = 6, CUBE},
    {50, 50, .mip_levels = 3, .layers = 12, CUBE},
    {50, 50, .mip_levels = 6, .layers = 12, CUBE},
    {37, 21, .depth = 1, .mip_levels = 1, .layers = 1},
    {131, 77, .depth = 19, .mip_levels = 1, .layers = 1},
    {33, 17, .depth = 70, .mip_levels = 7, .layers = 1},
    {65, 65, .depth = 33, .mip_levels = 3, .layers = 1},
};

// Being an attachment can change an image's layout in memory, so every other one is, and most that
// hold depth. Before Vulkan 1.3, the origins take turns.
TEST(every_byte_of_every_image_crosses_both_ways)
{
    for (size_t format = 0; format < COUNT_OF(formats); format++) {
        const bool has_depths = is_depth(formats[format].format);
        const VkImageUsageFlags attachment = has_depths
                                                 ? VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT
                                                 : VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
        for (size_t i = 0; i < COUNT_OF(shapes) * (EXPORTED + 1); i++) {
            const enum origin origin = i / COUNT_OF(shapes);
            baton_image_params shape = shapes[i % COUNT_OF(shapes)];
            const bool is_its_turn =
                (i % COUNT_OF(shapes) + format + minor_version) % (EXPORTED + 1) == origin;
            shape.format = formats[format].format;
            shape.usage = VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT |
                          ((format + origin) % 2 || (has_depths && minor_version > 1)
                               ? attachment
                               : VK_IMAGE_USAGE_SAMPLED_BIT);
            if ((minor_version == 3 || is_its_turn) && !(has_depths && shape.depth))
                test_image(shape, formats[format].texel_bytes, origin);
        }
    }
    report_trips();
}

TEST(every_byte_of_every_buffer_crosses_both_ways)
{
    static const size_t sizes[] = {1, 4097, 2 << 20, (2 << 20) + 1, 33177601};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        for (enum origin origin = 0; origin < ORIGIN_COUNT; origin++)
            test_buffer(sizes[i], origin);
    }
    report_trips();
}

TEST(sharing_leaves_no_fd_behind)
{
    const baton_image_params shape = {64,
                                      64,
                                      VK_FORMAT_R8_UNORM,
                                      VK_IMAGE_USAGE_TRANSFER_SRC_BIT |
                                          VK_IMAGE_USAGE_TRANSFER_DST_BIT,
                                      .mip_levels = 1,
                                      .layers = 1};
    const int before_any = count_open_fds();
    for (int i = 0; i < 5 * ORIGIN_COUNT; i++) {
        test_image(shape, 1, i % CREATED_IN_CUDA);
        test_buffer(64, i % ORIGIN_COUNT);
    }
    const int after_all = count_open_fds();

    for (int is_binary = 0; is_binary < 2; is_binary++) {
        baton_semaphore_destroy(&semaphores[0][is_binary].vulkan);
        baton_semaphore_destroy(&semaphores[1][is_binary].cuda);
        baton_semaphore_destroy(&semaphores[1][is_binary].vulkan);
    }
    baton_context_destroy(&vulkan_only);
    baton_context_destroy(&cuda_only);
    gpu_buffer_destroy(&gpu, &staging);
    free(noise);
    free(seen);
    free(depths);
    report_trips();
    assert_int_equal(after_all, before_any);
}

int main(void)
{
    skip_all_without_gpu();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_byte_of_every_image_crosses_both_ways),
        cmocka_unit_test(every_byte_of_every_buffer_crosses_both_ways),
        cmocka_unit_test(sharing_leaves_no_fd_behind),
        cmocka_unit_test(everything_closes_with_no_validation_report),
    };
    int failures = 0;
    for (minor_version = 1; minor_version <= 3; minor_version++)
        failures += cmocka_run_group_tests(tests, start, NULL);
    return failures;
}
