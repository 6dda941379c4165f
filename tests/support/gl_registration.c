#include "support/gl_registration.h"

#include "gpu/cuda/driver.h"

#include <baton/gl.h>

#include "gpu/cuda/description.h"
#include "gpu/gl/headless.h"
#include "gpu/gl/image.h"
#include "support/test.h"

static void check_turns(baton_resource shared[2], CUstream stream)
{
    assert_int_equal(baton_image_cuda_surface(shared[0].image), 0);
    assert_int_equal(baton_gl_unmap(shared, 1, stream), BATON_ERROR_OUT_OF_TURN);
    assert_ok(BATON(baton_gl_map(shared, 1, stream)));
    assert_true(baton_image_cuda_array(shared[0].image) &&
                baton_image_cuda_surface(shared[0].image) &&
                baton_image_cuda_texture(shared[0].image));
    assert_null(baton_image_vulkan_image(shared[0].image));

    assert_int_equal(baton_gl_map(shared, 2, stream), BATON_ERROR_OUT_OF_TURN);
    assert_null(baton_image_cuda_array(shared[1].image));
    assert_ok(BATON(baton_gl_unmap(shared, 1, stream)));
    assert_null(baton_image_cuda_array(shared[0].image));
    assert_int_equal(baton_gl_map((baton_resource[]){shared[0], shared[0]}, 2, stream),
                     BATON_ERROR_INVALID_ARGUMENT);
}

// It goes in one map with a texture.
static void check_gl_buffer(baton_context *context, baton_resource texture, CUstream stream)
{
    char bytes[16] = "from OpenGL";
    GLuint name = 0;
    baton_resource shared[2] = {texture};
    glCreateBuffers(1, &name);
    glNamedBufferStorage(name, sizeof bytes, bytes, GL_DYNAMIC_STORAGE_BIT);
    assert_ok(BATON(baton_gl_buffer_register(context, &(baton_gl_buffer_params){.buffer = name},
                                             &shared[1].buffer)));
    assert_int_equal(baton_buffer_cuda_pointer(shared[1].buffer), 0);

    assert_ok(BATON(baton_gl_map(shared, 2, stream)));
    const CUdeviceptr pointer = baton_buffer_cuda_pointer(shared[1].buffer);
    assert_int_equal(baton_buffer_size(shared[1].buffer), sizeof bytes);
    memset(bytes, 0, sizeof bytes);
    assert_ok(CU(cuMemcpyDtoHAsync, bytes, pointer, sizeof bytes, stream));
    assert_ok(CU(cuMemcpyHtoDAsync, pointer, "from CUDA", sizeof "from CUDA", stream));
    assert_ok(BATON(baton_gl_unmap(shared, 2, stream)));
    assert_ok(CU(cuStreamSynchronize, stream));
    assert_string_equal(bytes, "from OpenGL");

    glGetNamedBufferSubData(name, 0, sizeof bytes, bytes);
    assert_string_equal(bytes, "from CUDA");
    assert_int_equal(baton_buffer_cuda_pointer(shared[1].buffer), 0);
    baton_buffer_destroy(&shared[1].buffer);
    glDeleteBuffers(1, &name);
}

void check_gl_registration(void)
{
    struct headless_gl headless = {0};
    baton_context *context = NULL;
    baton_context_params params = {0};
    CUstream stream = NULL;
    assert_ok(
        headless_gl_open(&headless, &(struct headless_gl_params){.cuda_index = cuda_index_of}));
    assert_ok(BATON(baton_gl_find_device(&params.cuda_device)));
    assert_ok(BATON(baton_context_create(&params, &context)));
    assert_ok(cuda_load());
    assert_ok(CU(cuCtxSetCurrent, baton_context_cuda_context(context)));
    assert_ok(CU(cuStreamCreate, &stream, CU_STREAM_NON_BLOCKING));

    // More than the 64 that baton_gl_map gives the driver in one call.
    struct gl_image textures[70] = {0};
    baton_resource shared[COUNT_OF(textures)] = {0};
    for (size_t i = 0; i < COUNT_OF(textures); i++) {
        assert_ok(gl_image_create(&textures[i], (struct extent){5, 3}, GL_RGBA8));
        assert_ok(BATON(baton_gl_image_register(
            context, &(baton_gl_image_params){.texture = textures[i].texture}, &shared[i].image)));
    }
    check_turns(shared, stream);
    check_gl_buffer(context, shared[0], stream);
    assert_ok(BATON(baton_gl_map(shared, COUNT_OF(shared), stream)));
    // One is destroyed mapped.
    assert_ok(BATON(baton_gl_unmap(shared + 1, COUNT_OF(shared) - 1, stream)));
    assert_ok(CU(cuStreamSynchronize, stream));
    for (size_t i = 0; i < COUNT_OF(textures); i++) {
        baton_image_destroy(&shared[i].image);
        gl_image_destroy(&textures[i]);
    }

    struct gl_image refused = {0};
    baton_image *none = NULL;
    assert_ok(gl_image_create(&refused, (struct extent){8, 8}, GL_DEPTH_COMPONENT32F));
    assert_int_equal(baton_gl_image_register(
                         context, &(baton_gl_image_params){.texture = refused.texture}, &none),
                     BATON_ERROR_INVALID_ARGUMENT);
    assert_contains(baton_error_message(), "GL_RGBA8");
    gl_image_destroy(&refused);

    assert_ok(CU(cuStreamDestroy, stream));
    baton_context_destroy(&context);
    headless_gl_close(&headless);
}
