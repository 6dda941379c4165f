// One texture goes from OpenGL to CUDA and back.
//
// Look at main: register once, then map and unmap for each frame. There is no semaphore, and the
// surface is asked for after each map.
#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/glcorearb.h>

#include <baton/gl.h>

#include "invert.h"

#define MAX_DEVICES 16
#define FRAMES 3

// A context with no window, on the GPU that EGL says is CUDA's first.
static EGLDisplay open_opengl(void)
{
    EGLDeviceEXT devices[MAX_DEVICES];
    EGLint count = 0;
    const PFNEGLQUERYDEVICESEXTPROC list =
        (PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT");
    const PFNEGLQUERYDEVICEATTRIBEXTPROC ask =
        (PFNEGLQUERYDEVICEATTRIBEXTPROC)eglGetProcAddress("eglQueryDeviceAttribEXT");
    if (!list || !ask || !list(MAX_DEVICES, devices, &count))
        STOP(3, "EGL cannot list its devices: error 0x%x", eglGetError());
    for (EGLint i = 0; i < count; i++) {
        EGLAttrib cuda_device = -1;
        if (!ask(devices[i], EGL_CUDA_DEVICE_NV, &cuda_device) || cuda_device != 0)
            continue;
        static const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 4, EGL_CONTEXT_MINOR_VERSION, 5,
                                         EGL_NONE};
        EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, devices[i], NULL);
        if (!eglInitialize(display, NULL, NULL) || !eglBindAPI(EGL_OPENGL_API))
            STOP(3, "EGL has no OpenGL: error 0x%x", eglGetError());
        EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version);
        if (!context || !eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context))
            STOP(3, "EGL has no OpenGL 4.5: error 0x%x", eglGetError());
        return display;
    }
    STOP(3, "EGL does not see CUDA's GPU");
}

static void check_opengl(void)
{
    const GLenum error = glGetError();
    if (error != GL_NO_ERROR)
        STOP(1, "OpenGL error 0x%x", error);
}

int main(void)
{
    static uint8_t pixels[IMAGE_BYTES];
    EGLDisplay display = open_opengl();
    GLuint texture;
    glCreateTextures(GL_TEXTURE_2D, 1, &texture);
    glTextureStorage2D(texture, 1, GL_RGBA8, WIDTH, HEIGHT);
    check_opengl();

    baton_context_params gpu = {0};
    baton_context *context;
    baton_resource shared = {0};
    cudaStream_t stream;
    BATON(baton_gl_find_device(&gpu.cuda_device));
    BATON(baton_context_create(&gpu, &context));
    BATON(baton_gl_image_register(context, &(baton_gl_image_params){.texture = texture},
                                  &shared.image));
    CUDA(cudaSetDevice(gpu.cuda_device));
    CUDA(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    CUDA(load_invert());

    for (int frame = 0; frame < FRAMES; frame++) {
        write_pattern(pixels, frame);
        glTextureSubImage2D(texture, 0, 0, 0, WIDTH, HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE, pixels);

        BATON(baton_gl_map(&shared, 1, stream));
        CUDA(launch_invert(baton_image_cuda_surface(shared.image), stream));
        BATON(baton_gl_unmap(&shared, 1, stream));

        glGetTextureImage(texture, 0, GL_RGBA, GL_UNSIGNED_BYTE, sizeof pixels, pixels);
        check_opengl();
        check_inverted(pixels, frame);
    }

    CUDA(cudaStreamSynchronize(stream));
    baton_image_destroy(&shared.image); // Do this before the texture is deleted.
    baton_context_destroy(&context);
    CUDA(cudaStreamDestroy(stream));
    glDeleteTextures(1, &texture);
    if (!eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT) ||
        !eglTerminate(display))
        STOP(1, "EGL cannot close: error 0x%x", eglGetError());
    puts("gl_minimal: every byte is right");
    return 0;
}
