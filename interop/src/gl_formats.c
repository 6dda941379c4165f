#include "gl_formats.h"

#include "error.h"

#define GL_TEXTURE_2D 0x0DE1
#define GL_TEXTURE_3D 0x806F
#define GL_TEXTURE_RECTANGLE 0x84F5
#define GL_TEXTURE_CUBE_MAP 0x8513
#define GL_TEXTURE_2D_ARRAY 0x8C1A
#define GL_RENDERBUFFER 0x8D41

static const struct {
    unsigned first, last, read_flags;
} formats[] = {
    {0, 0, 0},                                 // Not given.
    {0x1903, 0x1903, 0},                       // GL_RED
    {0x1908, 0x1908, 0},                       // GL_RGBA
    {0x8058, 0x8058, 0},                       // GL_RGBA8
    {0x805B, 0x805B, 0},                       // GL_RGBA16
    {0x8227, 0x8227, 0},                       // GL_RG
    {0x8229, 0x8230, 0},                       // GL_R8 to GL_RG32F
    {0x8231, 0x823C, CU_TRSF_READ_AS_INTEGER}, // GL_R8I to GL_RG32UI
    {0x8814, 0x8814, 0},                       // GL_RGBA32F
    {0x881A, 0x881A, 0},                       // GL_RGBA16F
    {0x8C43, 0x8C43, CU_TRSF_SRGB},            // GL_SRGB8_ALPHA8
    {0x8D70, 0x8D70, CU_TRSF_READ_AS_INTEGER}, // GL_RGBA32UI
    {0x8D76, 0x8D76, CU_TRSF_READ_AS_INTEGER}, // GL_RGBA16UI
    {0x8D7C, 0x8D7C, CU_TRSF_READ_AS_INTEGER}, // GL_RGBA8UI
    {0x8D82, 0x8D82, CU_TRSF_READ_AS_INTEGER}, // GL_RGBA32I
    {0x8D88, 0x8D88, CU_TRSF_READ_AS_INTEGER}, // GL_RGBA16I
    {0x8D8E, 0x8D8E, CU_TRSF_READ_AS_INTEGER}, // GL_RGBA8I
};

baton_result baton_gl_describe(const baton_context *context, const baton_gl_image_params *params,
                               baton_gl_kind *out)
{
    BATON_TRY(BATON_CHECK_KNOWN(context, params, 0));
    const unsigned target = params->target ? params->target : GL_TEXTURE_2D;
    const bool has_layers = target == GL_TEXTURE_2D_ARRAY;
    const bool is_cube = target == GL_TEXTURE_CUBE_MAP;
    if (!has_layers && !is_cube && target != GL_TEXTURE_2D && target != GL_TEXTURE_RECTANGLE &&
        target != GL_TEXTURE_3D && target != GL_RENDERBUFFER)
        return BATON_FAIL(
            context, BATON_ERROR_UNSUPPORTED,
            "CUDA cannot register target 0x%X: copy or resolve it to a 2D, rectangle, "
            "3D, 2D array or cube map texture, or to a renderbuffer",
            target);

    for (size_t i = 0; i < sizeof formats / sizeof *formats; i++) {
        if (params->format >= formats[i].first && params->format <= formats[i].last) {
            *out = (baton_gl_kind){target, has_layers, is_cube ? 6 : 1, formats[i].read_flags};
            return BATON_OK;
        }
    }
    return BATON_FAIL(context, BATON_ERROR_UNSUPPORTED,
                      "CUDA cannot register format 0x%X: draw it into one such as GL_RGBA8 or "
                      "GL_RGBA16F, or for depth, GL_R32F",
                      params->format);
}
