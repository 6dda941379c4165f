#include "stages/render/gl_overlay_pass.h"

#include "overlay.glsl.h"

enum status gl_overlay_pass_create(struct gl_overlay_pass *pass)
{
    glCreateBuffers(1, &pass->pixels);
    return gl_program_create_compute(&pass->program, GLSL(overlay_glsl),
                                     sizeof(struct overlay_patch));
}

void gl_overlay_pass_destroy(struct gl_overlay_pass *pass)
{
    gl_program_destroy(&pass->program);
    glDeleteBuffers(1, &pass->pixels);
    *pass = (struct gl_overlay_pass){0};
}

void gl_overlay_pass_draw(struct gl_overlay_pass *pass, const struct overlay *overlay,
                          const struct gl_image *target)
{
    if (pass->version != overlay->version)
        glNamedBufferData(pass->pixels,
                          (GLsizeiptr)(overlay->pixel_count * sizeof *overlay->pixels),
                          overlay->pixels, GL_DYNAMIC_DRAW);
    pass->version = overlay->version;

    gl_image_bind(target, 0, GL_READ_WRITE);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 1, pass->pixels);
    for (int i = 0; i < overlay->patch_count; i++) {
        gl_program_bind(&pass->program, &overlay->patches[i]);
        gl_dispatch_pixels(overlay->patches[i].size);
    }
}
