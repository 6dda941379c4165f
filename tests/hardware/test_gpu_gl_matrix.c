// Every byte of every kind of OpenGL image, from OpenGL to CUDA and back.
#include "hardware/gpu_test.h"

#include <baton/gl.h>

#include "gpu/cuda/description.h"
#include "gpu/gl/headless.h"

#define MOST_BYTES (1 << 22)

// clang-format off
#define FAMILY(name, suffix, type, bytes)            \
    {GL_R##name, GL_RED##suffix, type, bytes},       \
    {GL_RG##name, GL_RG##suffix, type, 2 * (bytes)}, \
    {GL_RGBA##name, GL_RGBA##suffix, type, 4 * (bytes)}
// clang-format on

static const struct format {
    GLenum internal, channels, type;
    int texel_bytes;
} formats[] = {
    FAMILY(8, , GL_UNSIGNED_BYTE, 1),
    FAMILY(16, , GL_UNSIGNED_SHORT, 2),
    FAMILY(16F, , GL_HALF_FLOAT, 2),
    FAMILY(32F, , GL_FLOAT, 4),
    FAMILY(8UI, _INTEGER, GL_UNSIGNED_BYTE, 1),
    FAMILY(16UI, _INTEGER, GL_UNSIGNED_SHORT, 2),
    FAMILY(32UI, _INTEGER, GL_UNSIGNED_INT, 4),
    FAMILY(8I, _INTEGER, GL_BYTE, 1),
    FAMILY(16I, _INTEGER, GL_SHORT, 2),
    FAMILY(32I, _INTEGER, GL_INT, 4),
    {GL_SRGB8_ALPHA8, GL_RGBA, GL_UNSIGNED_BYTE, 4},
};

// test_gpu_library has the cube map, whose faces are arrays of their own.
static const struct shape {
    GLenum target;
    int width, height, depth;
} shapes[] = {
    {GL_TEXTURE_2D, 515, 201, 1},   {GL_TEXTURE_RECTANGLE, 515, 201, 1},
    {GL_RENDERBUFFER, 515, 201, 1}, {GL_RENDERBUFFER, 1, 1, 1},
    {GL_TEXTURE_3D, 131, 77, 19},   {GL_TEXTURE_2D_ARRAY, 131, 77, 5},
};

static baton_context *context;
static CUstream stream;
static uint8_t noise[2 * MOST_BYTES], seen[MOST_BYTES];

static GLuint create(struct shape shape, GLenum format)
{
    GLuint name = 0;
    if (shape.target == GL_RENDERBUFFER) {
        glCreateRenderbuffers(1, &name);
        glNamedRenderbufferStorage(name, format, shape.width, shape.height);
        return name;
    }
    glCreateTextures(shape.target, 1, &name);
    if (shape.target == GL_TEXTURE_3D || shape.target == GL_TEXTURE_2D_ARRAY)
        glTextureStorage3D(name, 1, format, shape.width, shape.height, shape.depth);
    else
        glTextureStorage2D(name, 1, format, shape.width, shape.height);
    return name;
}

static void copy_in_cuda(CUarray array, struct shape shape, int texel_bytes, uint8_t *host,
                         bool is_upload)
{
    CUDA_MEMCPY3D copy = {
        .srcMemoryType = is_upload ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_ARRAY,
        .dstMemoryType = is_upload ? CU_MEMORYTYPE_ARRAY : CU_MEMORYTYPE_HOST,
        .WidthInBytes = (size_t)shape.width * (size_t)texel_bytes,
        .Height = (size_t)shape.height,
        .Depth = (size_t)shape.depth,
    };
    copy.srcHost = copy.dstHost = host;
    copy.srcArray = copy.dstArray = array;
    copy.srcPitch = copy.dstPitch = copy.WidthInBytes;
    copy.srcHeight = copy.dstHeight = copy.Height;
    assert_int_equal(
        ((PFN_cuMemcpy3DAsync_v3020)find_cuda_function("cuMemcpy3DAsync", 3020))(&copy, stream),
        CUDA_SUCCESS);
}

// A renderbuffer takes no upload, so every kind is filled and read through an array texture.
static void round_trip(struct shape shape, struct format format, uint8_t *sent, uint8_t *reply)
{
    const int width = shape.width, height = shape.height, depth = shape.depth;
    const size_t bytes = (size_t)width * (size_t)(height * depth * format.texel_bytes);
    const GLuint name = create(shape, format.internal);
    const GLuint carrier =
        create((struct shape){GL_TEXTURE_2D_ARRAY, width, height, depth}, format.internal);
    const baton_gl_image_params params = {name, .target = shape.target, .format = format.internal};
    baton_resource shared = {0};
    assert_baton(baton_gl_image_register(context, &params, &shared.image));
    glTextureSubImage3D(carrier, 0, 0, 0, 0, width, height, depth, format.channels, format.type,
                        sent);
    glCopyImageSubData(carrier, GL_TEXTURE_2D_ARRAY, 0, 0, 0, 0, name, shape.target, 0, 0, 0, 0,
                       width, height, depth);

    assert_baton(baton_gl_map(&shared, 1, stream));
    assert_true(baton_image_cuda_surface(shared.image) && baton_image_cuda_texture(shared.image));
    copy_in_cuda(baton_image_cuda_array(shared.image), shape, format.texel_bytes, seen, false);
    copy_in_cuda(baton_image_cuda_array(shared.image), shape, format.texel_bytes, reply, true);
    assert_baton(baton_gl_unmap(&shared, 1, stream));
    assert_ok(CU(cuStreamSynchronize, stream));
    require(!memcmp(seen, sent, bytes), "target 0x%X, format 0x%X: wrong in CUDA", shape.target,
            format.internal);

    glCopyImageSubData(name, shape.target, 0, 0, 0, 0, carrier, GL_TEXTURE_2D_ARRAY, 0, 0, 0, 0,
                       width, height, depth);
    glGetTextureImage(carrier, 0, format.channels, format.type, sizeof seen, seen);
    assert_ok(gl_check("a round trip"));
    require(!memcmp(seen, reply, bytes), "target 0x%X, format 0x%X: wrong in OpenGL", shape.target,
            format.internal);
    baton_image_destroy(&shared.image);
    (shape.target == GL_RENDERBUFFER ? glDeleteRenderbuffers : glDeleteTextures)(1, &name);
    glDeleteTextures(1, &carrier);
}

// As glTexImage2D makes them, with no size in the format's name.
static void unsized_round_trip(GLenum format, int texel_bytes)
{
    const struct shape shape = shapes[0];
    const size_t bytes = (size_t)shape.width * (size_t)(shape.height * texel_bytes);
    baton_gl_image_params params = {.format = format};
    baton_resource shared = {0};
    glGenTextures(1, &params.texture);
    glBindTexture(GL_TEXTURE_2D, params.texture);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexImage2D(GL_TEXTURE_2D, 0, (GLint)format, shape.width, shape.height, 0, format,
                 GL_UNSIGNED_BYTE, noise);
    assert_baton(baton_gl_image_register(context, &params, &shared.image));

    assert_baton(baton_gl_map(&shared, 1, stream));
    copy_in_cuda(baton_image_cuda_array(shared.image), shape, texel_bytes, seen, false);
    copy_in_cuda(baton_image_cuda_array(shared.image), shape, texel_bytes, &noise[MOST_BYTES],
                 true);
    assert_baton(baton_gl_unmap(&shared, 1, stream));
    assert_ok(CU(cuStreamSynchronize, stream));
    require(!memcmp(seen, noise, bytes), "format 0x%X: wrong in CUDA", format);

    glGetTextureImage(params.texture, 0, format, GL_UNSIGNED_BYTE, sizeof seen, seen);
    assert_ok(gl_check("a round trip"));
    require(!memcmp(seen, &noise[MOST_BYTES], bytes), "format 0x%X: wrong in OpenGL", format);
    baton_image_destroy(&shared.image);
    glDeleteTextures(1, &params.texture);
}

TEST(every_byte_of_every_target_and_format_crosses_both_ways)
{
    struct headless_gl headless = {0};
    baton_context_params params = {0};
    assert_ok(
        headless_gl_open(&headless, &(struct headless_gl_params){.cuda_index = cuda_index_of}));
    assert_baton(baton_gl_find_device(&params.cuda_device));
    assert_baton(baton_context_create(&params, &context));
    assert_ok(cuda_load());
    assert_ok(CU(cuCtxSetCurrent, baton_context_cuda_context(context)));
    assert_ok(CU(cuStreamCreate, &stream, CU_STREAM_NON_BLOCKING));
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);

    // Without bit 6 of any byte, no float is a NaN, which OpenGL need not keep.
    uint32_t seed = 1;
    for (size_t i = 0; i < sizeof noise; i++)
        noise[i] = next_random(&seed) >> 8 & 0xbf;
    for (size_t i = 0; i < COUNT_OF(shapes) * COUNT_OF(formats); i++)
        round_trip(shapes[i % COUNT_OF(shapes)], formats[i / COUNT_OF(shapes)], &noise[4 * i],
                   &noise[MOST_BYTES + 4 * i]);
    unsized_round_trip(GL_RED, 1);
    unsized_round_trip(GL_RG, 2);
    unsized_round_trip(GL_RGBA, 4);

    assert_ok(CU(cuStreamDestroy, stream));
    baton_context_destroy(&context);
    headless_gl_close(&headless);
}

int main(void)
{
    skip_all_without_gpu();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_byte_of_every_target_and_format_crosses_both_ways)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
