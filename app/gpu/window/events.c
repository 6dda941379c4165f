// Turns what GLFW tells of a window into plain events.
#include <ctype.h>
#include <stdio.h>

#include "gpu/window/glfw.h"
#include "gpu/window/window.h"

static struct input *input_of(GLFWwindow *handle)
{
    return ((struct window *)glfwGetWindowUserPointer(handle))->input;
}

// 0 is a key that has no use.
static int translate(int key, int scancode)
{
    static const int named[][2] = {
        {GLFW_KEY_ESCAPE, KEY_ESCAPE}, {GLFW_KEY_TAB, '\t'},        {GLFW_KEY_SPACE, ' '},
        {GLFW_KEY_LEFT, KEY_LEFT},     {GLFW_KEY_RIGHT, KEY_RIGHT}, {GLFW_KEY_UP, KEY_UP},
        {GLFW_KEY_DOWN, KEY_DOWN},     {GLFW_KEY_F1, KEY_F1},
    };
    for (size_t i = 0; i < COUNT_OF(named); i++) {
        if (named[i][0] == key)
            return named[i][1];
    }
    if (key >= GLFW_KEY_0 && key <= GLFW_KEY_9)
        return '0' + key - GLFW_KEY_0;
    if (key >= GLFW_KEY_KP_0 && key <= GLFW_KEY_KP_9)
        return '0' + key - GLFW_KEY_KP_0;

    // A letter is the one on the key's cap, or where that is not Latin, the one in its place.
    const char *name = key != GLFW_KEY_UNKNOWN ? glfwGetKeyName(key, scancode) : NULL;
    if (name && name[0] && !name[1])
        return tolower((unsigned char)name[0]);
    return key >= GLFW_KEY_A && key <= GLFW_KEY_Z ? 'a' + key - GLFW_KEY_A : 0;
}

static void on_key(GLFWwindow *handle, int key, int scancode, int action, int modifiers)
{
    const struct event event = {
        EVENT_KEY, translate(key, scancode), action != GLFW_RELEASE, action == GLFW_REPEAT,
        .is_with_modifier = modifiers & (GLFW_MOD_ALT | GLFW_MOD_CONTROL | GLFW_MOD_SUPER)};
    if (event.which != 0)
        input_add(input_of(handle), event);
}

static void on_cursor(GLFWwindow *handle, double x, double y)
{
    const struct window *window = glfwGetWindowUserPointer(handle);
    const double scale = window->pixels_per_unit;
    window->input->size = window->framebuffer_size;
    input_add(window->input, (struct event){EVENT_POINTER, .x = x * scale, .y = y * scale});
}

static void on_button(GLFWwindow *handle, int button, int action, int modifiers)
{
    (void)modifiers;
    if (button <= GLFW_MOUSE_BUTTON_MIDDLE)
        input_add(input_of(handle),
                  (struct event){EVENT_BUTTON, button, .is_down = action == GLFW_PRESS});
}

static void on_scroll(GLFWwindow *handle, double across, double up)
{
    input_add(input_of(handle), (struct event){EVENT_WHEEL, .x = across, .y = up});
}

static void on_damage(GLFWwindow *handle)
{
    input_of(handle)->needs_frame = true;
}

static void on_drop(GLFWwindow *handle, int count, const char **files)
{
    struct input *input = input_of(handle);
    if (count > 0)
        snprintf(input->dropped_file, sizeof input->dropped_file, "%s", files[0]);
}

static void on_close(GLFWwindow *handle)
{
    input_of(handle)->wants_to_close = true;
}

void window_send_events(struct window *window)
{
    glfwSetKeyCallback(window->handle, on_key);
    glfwSetCursorPosCallback(window->handle, on_cursor);
    glfwSetMouseButtonCallback(window->handle, on_button);
    glfwSetScrollCallback(window->handle, on_scroll);
    glfwSetWindowRefreshCallback(window->handle, on_damage);
    glfwSetDropCallback(window->handle, on_drop);
    glfwSetWindowCloseCallback(window->handle, on_close);
}
