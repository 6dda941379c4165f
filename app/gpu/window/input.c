#include "gpu/window/input.h"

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
    struct input *input = input_of(handle);
    const bool repeats = key >= GLFW_KEY_RIGHT && key <= GLFW_KEY_UP; // The arrows.
    const bool is_the_desktops = modifiers & (GLFW_MOD_ALT | GLFW_MOD_CONTROL | GLFW_MOD_SUPER);
    const int name = translate(key, scancode);
    input->keys_down[name] = action != GLFW_RELEASE && name != 0;
    input->key_presses[name] += action == GLFW_PRESS && name != 0;
    if ((action == GLFW_PRESS || (action == GLFW_REPEAT && repeats)) && !is_the_desktops &&
        input->key_count < MAX_KEYS) {
        input->keys[input->key_count++] = name;
        input->needs_frame = true;
    }
}

static void on_cursor(GLFWwindow *handle, double x, double y)
{
    struct input *input = input_of(handle);
    for (int i = 0; i < 3; i++)
        input->buttons_down[i] =
            glfwGetMouseButton(handle, GLFW_MOUSE_BUTTON_LEFT + i) == GLFW_PRESS;
    const bool is_dragging = input->buttons_down[0];
    const bool is_pointing = input->buttons_down[1];
    const bool is_panning = is_pointing || input->buttons_down[2];
    int width = 0;
    int height = 0;
    if (is_dragging || is_panning)
        glfwGetWindowSize(handle, &width, &height);
    if (height > 0) {
        (is_panning ? camera_pan : camera_orbit)(input->camera,
                                                 (float)((x - input->cursor_x) / height),
                                                 (float)((y - input->cursor_y) / height));
        input->needs_frame = true;
    }
    if (is_pointing && width > 0) {
        input->is_pointing = true;
        input->pointed_at = (float)(x / width);
    }
    input->cursor_x = x;
    input->cursor_y = y;
}

// A click points too, with no movement.
static void on_button(GLFWwindow *handle, int button, int action, int modifiers)
{
    (void)button, (void)action, (void)modifiers;
    const struct input *input = input_of(handle);
    on_cursor(handle, input->cursor_x, input->cursor_y);
}

static void on_scroll(GLFWwindow *handle, double across, double up)
{
    (void)across;
    camera_zoom(input_of(handle)->camera, (float)up);
    input_of(handle)->needs_frame = true;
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

void input_listen(struct window *window)
{
    glfwSetKeyCallback(window->handle, on_key);
    glfwSetCursorPosCallback(window->handle, on_cursor);
    glfwSetMouseButtonCallback(window->handle, on_button);
    glfwSetScrollCallback(window->handle, on_scroll);
    glfwSetWindowRefreshCallback(window->handle, on_damage);
    glfwSetDropCallback(window->handle, on_drop);
    glfwSetWindowCloseCallback(window->handle, on_close);
}
