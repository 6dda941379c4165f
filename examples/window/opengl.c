// The same program with OpenGL, in one file. It uses effect.c and the kernel as they are.
#define GL_GLEXT_PROTOTYPES
#define GLFW_INCLUDE_GLEXT
#include "effect.h"

#include <GLFW/glfw3.h>
#include <baton/gl.h>

enum {
    SCENE,
    OUTPUT,
    IMAGE_COUNT,
};

struct images {
    int width, height;
    GLuint textures[IMAGE_COUNT], framebuffers[IMAGE_COUNT];
    baton_resource shared[IMAGE_COUNT];
};

static struct images create_images(baton_context *context, int width, int height)
{
    struct images images = {width, height, .shared[OUTPUT].flags = BATON_RESOURCE_DISCARD};
    glCreateTextures(GL_TEXTURE_2D, IMAGE_COUNT, images.textures);
    glCreateFramebuffers(IMAGE_COUNT, images.framebuffers);
    for (int i = 0; i < IMAGE_COUNT; i++) {
        glTextureStorage2D(images.textures[i], 1, GL_RGBA8, width, height);
        glNamedFramebufferTexture(images.framebuffers[i], GL_COLOR_ATTACHMENT0, images.textures[i],
                                  0);
        const baton_gl_image_params params = {.texture = images.textures[i]};
        BATON(baton_gl_image_register(context, &params, &images.shared[i].image));
    }
    return images;
}

// A texture is unregistered before it is deleted.
static void destroy_images(struct images *images, const struct effect *effect)
{
    CU(cuStreamSynchronize(effect->stream));
    for (int i = 0; i < IMAGE_COUNT; i++)
        baton_image_destroy(&images->shared[i].image);
    glDeleteFramebuffers(IMAGE_COUNT, images->framebuffers);
    glDeleteTextures(IMAGE_COUNT, images->textures);
}

// With OpenGL's oldest calls, which need no shader.
static void draw_triangle(int width, int height, float time)
{
    glViewport(0, 0, width, height);
    glClearColor(0, 0, 0.2f, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    glLoadIdentity();
    glScalef((float)height / (float)width, 1, 1);
    glRotatef(-28.65f * time, 0, 0, 1);
    glBegin(GL_TRIANGLES);
    glColor3f(1, 0, 0), glVertex2f(0, 0.8f);
    glColor3f(0, 1, 0), glVertex2f(0.693f, -0.4f);
    glColor3f(0, 0, 1), glVertex2f(-0.693f, -0.4f);
    glEnd();
}

static void draw_frame(const struct images *images, const struct effect *effect, float time)
{
    const int width = images->width, height = images->height;
    glBindFramebuffer(GL_FRAMEBUFFER, images->framebuffers[SCENE]);
    draw_triangle(width, height, time);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);

    BATON(baton_gl_map(images->shared, IMAGE_COUNT, effect->stream));
    effect_launch(effect, images->shared[SCENE].image, images->shared[OUTPUT].image, width, height,
                  time);
    BATON(baton_gl_unmap(images->shared, IMAGE_COUNT, effect->stream));

    glViewport(0, 0, width, height);
    glBlitNamedFramebuffer(images->framebuffers[OUTPUT], 0, 0, 0, width, height, 0, 0, width,
                           height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    const GLenum error = glGetError();
    if (error != GL_NO_ERROR)
        STOP("OpenGL error 0x%x", error);
}

static void on_glfw_error(int code, const char *description)
{
    STOP("GLFW error 0x%x: %s", code, description);
}

int main(void)
{
    glfwSetErrorCallback(on_glfw_error);
    glfwInit();
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 4);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 5);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_COMPAT_PROFILE);
    GLFWwindow *window = glfwCreateWindow(800, 600, "Baton: OpenGL and CUDA", NULL, NULL);
    glfwSetInputMode(window, GLFW_STICKY_KEYS, GLFW_TRUE);
    glfwMakeContextCurrent(window);

    baton_context_params params = {0};
    baton_context *context;
    BATON(baton_gl_find_device(&params.cuda_device));
    BATON(baton_context_create(&params, &context));
    const struct effect effect = effect_open(context);
    struct images images = {0};

    while (!glfwWindowShouldClose(window) && glfwGetKey(window, GLFW_KEY_ESCAPE) != GLFW_PRESS) {
        int width, height;
        glfwPollEvents();
        glfwGetFramebufferSize(window, &width, &height);
        if (width == 0 || height == 0) { // The window is minimised.
            glfwWaitEvents();
            continue;
        }
        if (width != images.width || height != images.height) {
            destroy_images(&images, &effect);
            images = create_images(context, width, height);
        }
        draw_frame(&images, &effect, (float)glfwGetTime());
        glfwSwapBuffers(window);
    }

    destroy_images(&images, &effect);
    effect_close(&effect);
    baton_context_destroy(&context);
    glfwTerminate();
    return 0;
}
