// Vulkan draws a triangle, CUDA ripples it, and a window shows it. Esc ends the program.
//
// Look at frames_draw, in frames.c. docs/tutorial.md builds the program step by step, from the
// files in start/, which have no CUDA.
#include "swapchain.h"

#include <GLFW/glfw3.h>

static void on_glfw_error(int code, const char *description)
{
    STOP("GLFW error 0x%x: %s", code, description);
}

static void run(GLFWwindow *window, struct swapchain *swapchain, struct frames *frames)
{
    while (!glfwWindowShouldClose(window) && glfwGetKey(window, GLFW_KEY_ESCAPE) != GLFW_PRESS) {
        int width, height;
        glfwPollEvents();
        glfwGetFramebufferSize(window, &width, &height);
        const VkExtent2D size = {(uint32_t)width, (uint32_t)height};
        if (swapchain->is_stale || size.width != frames->size.width ||
            size.height != frames->size.height) {
            swapchain_resize(swapchain, size);
            if (swapchain->is_stale) { // The window is minimised.
                glfwWaitEvents();
                continue;
            }
            frames_resize(frames, swapchain->size);
        }

        struct target target;
        if (swapchain_acquire(swapchain, frames_await_slot(frames), &target)) {
            frames_draw(frames, &target, (float)glfwGetTime());
            swapchain_present(swapchain);
        }
    }
}

int main(void)
{
    glfwSetErrorCallback(on_glfw_error);
    glfwInit();
    glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
    GLFWwindow *window = glfwCreateWindow(800, 600, "Baton: Vulkan and CUDA", NULL, NULL);
    glfwSetInputMode(window, GLFW_STICKY_KEYS, GLFW_TRUE);

    uint32_t extension_count;
    const char **extensions = glfwGetRequiredInstanceExtensions(&extension_count);
    const struct device device = device_open(extensions, extension_count);
    VkSurfaceKHR surface;
    VK(glfwCreateWindowSurface(device.instance, window, NULL, &surface));
    struct swapchain swapchain = swapchain_open(&device, surface);
    struct frames frames = frames_open(&device);

    run(window, &swapchain, &frames);

    frames_close(&frames);
    swapchain_close(&swapchain);
    device_close(&device);
    glfwTerminate();
    return 0;
}
