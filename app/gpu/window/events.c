// Turns what GLFW tells of a window into plain events.
#include <ctype.h>
#include <stdio.h>

#include "base/text.h"
#include "base/utf8.h"
#include "gpu/window/glfw.h"
#include "gpu/window/window.h"

_Static_assert(MODIFIER_SHIFT == GLFW_MOD_SHIFT && MODIFIER_CTRL == GLFW_MOD_CONTROL &&
                   MODIFIER_ALT == GLFW_MOD_ALT && MODIFIER_SUPER == GLFW_MOD_SUPER,
               "the modifiers are numbered alike");

static struct input *input_of(GLFWwindow *handle)
{
    return ((struct window *)glfwGetWindowUserPointer(handle))->input;
}

static const struct named_key {
    int key;
    const char *name;
    int which;
} named_keys[] = {
    {GLFW_KEY_ESCAPE, "escape", KEY_ESCAPE},
    {GLFW_KEY_TAB, "tab", '\t'},
    {GLFW_KEY_SPACE, "space", ' '},
    {GLFW_KEY_LEFT, "left", KEY_LEFT},
    {GLFW_KEY_RIGHT, "right", KEY_RIGHT},
    {GLFW_KEY_UP, "up", KEY_UP},
    {GLFW_KEY_DOWN, "down", KEY_DOWN},
    {GLFW_KEY_F1, "f1", KEY_F1},
    {GLFW_KEY_ENTER, "enter", 0},
    {GLFW_KEY_KP_ENTER, "enter", 0},
    {GLFW_KEY_BACKSPACE, "backspace", 0},
    {GLFW_KEY_INSERT, "insert", 0},
    {GLFW_KEY_DELETE, "delete", 0},
    {GLFW_KEY_HOME, "home", 0},
    {GLFW_KEY_END, "end", 0},
    {GLFW_KEY_PAGE_UP, "pageup", 0},
    {GLFW_KEY_PAGE_DOWN, "pagedown", 0},
};

// In the order of the modifiers' bits, which is also that of GLFW's left keys and its right keys.
static const char *const modifier_names[] = {"shift", "ctrl", "alt", "super"};

// GLFW gives no modifiers with the wheel, and with a modifier's own key, it gives the old ones.
static unsigned modifiers_of(GLFWwindow *handle)
{
    unsigned modifiers = 0;
    for (int key = GLFW_KEY_LEFT_SHIFT; key <= GLFW_KEY_RIGHT_SUPER; key++) {
        if (glfwGetKey(handle, key) == GLFW_PRESS)
            modifiers |= 1u << (key - GLFW_KEY_LEFT_SHIFT) % COUNT_OF(modifier_names);
    }
    return modifiers;
}

// The character that a key types, or 0 if it types none.
static int character_of(int key, int scancode)
{
    if (key >= GLFW_KEY_0 && key <= GLFW_KEY_9)
        return '0' + key - GLFW_KEY_0;
    if (key >= GLFW_KEY_KP_0 && key <= GLFW_KEY_KP_9)
        return '0' + key - GLFW_KEY_KP_0;

    // A letter is the one on the key's cap, or if that is not Latin, the US layout's in its place.
    const char *name = key != GLFW_KEY_UNKNOWN ? glfwGetKeyName(key, scancode) : NULL;
    if (name && name[0] && !name[1])
        return tolower((unsigned char)name[0]);
    return key >= GLFW_KEY_A && key <= GLFW_KEY_Z ? 'a' + key - GLFW_KEY_A : 0;
}

static void on_key(GLFWwindow *handle, int key, int scancode, int action, int modifiers)
{
    struct event event = {EVENT_KEY, character_of(key, scancode), action != GLFW_RELEASE,
                          action == GLFW_REPEAT, .modifiers = modifiers_of(handle)};
    event.modifiers |= (unsigned)modifiers & (MODIFIER_CTRL | MODIFIER_ALT | MODIFIER_SUPER);
    if (event.which != 0 && modifiers & (GLFW_MOD_CONTROL | GLFW_MOD_ALT)) // No character follows.
        APPEND(event.name, "%c", event.which);
    if (key >= GLFW_KEY_F2 && key <= GLFW_KEY_F25)
        APPEND(event.name, "f%d", 1 + key - GLFW_KEY_F1);
    if (key >= GLFW_KEY_LEFT_SHIFT && key <= GLFW_KEY_RIGHT_SUPER && !event.is_repeat)
        APPEND(event.name, "%s",
               modifier_names[(key - GLFW_KEY_LEFT_SHIFT) % COUNT_OF(modifier_names)]);
    for (const struct named_key *row = named_keys; row < named_keys + COUNT_OF(named_keys); row++) {
        if (row->key == key) {
            snprintf(event.name, sizeof event.name, "%s", row->name);
            event.which = row->which;
        }
    }
    input_add(input_of(handle), event);
}

static void on_character(GLFWwindow *handle, unsigned codepoint)
{
    struct event event = {EVENT_KEY, .is_down = true, .modifiers = modifiers_of(handle)};
    utf8_write(codepoint, event.name);
    if (codepoint != ' ') // on_key reports that key, as "space".
        input_add(input_of(handle), event);
}

static void on_cursor(GLFWwindow *handle, double x, double y)
{
    const struct window *window = glfwGetWindowUserPointer(handle);
    const double scale = window->pixels_per_unit;
    window->input->size = window->framebuffer_size;
    input_add(window->input,
              (struct event){EVENT_POINTER, .is_down = true, .x = x * scale, .y = y * scale});
}

static void on_crossing(GLFWwindow *handle, int has_entered)
{
    struct input *input = input_of(handle);
    if (!has_entered)
        input_add(input,
                  (struct event){EVENT_POINTER, .x = input->pointer_x, .y = input->pointer_y});
}

static void on_button(GLFWwindow *handle, int button, int action, int modifiers)
{
    struct event event = {EVENT_BUTTON, button, action == GLFW_PRESS,
                          .modifiers = (unsigned)modifiers};
    if (button > GLFW_MOUSE_BUTTON_MIDDLE)
        return;
    APPEND(event.name, "%s", (const char *[]){"left", "right", "middle"}[button]);
    input_add(input_of(handle), event);
}

static void on_scroll(GLFWwindow *handle, double across, double up)
{
    input_add(input_of(handle),
              (struct event){EVENT_WHEEL, .modifiers = modifiers_of(handle), .x = across, .y = up});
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
    glfwSetCharCallback(window->handle, on_character);
    glfwSetCursorEnterCallback(window->handle, on_crossing);
    glfwSetCursorPosCallback(window->handle, on_cursor);
    glfwSetMouseButtonCallback(window->handle, on_button);
    glfwSetScrollCallback(window->handle, on_scroll);
    glfwSetWindowRefreshCallback(window->handle, on_damage);
    glfwSetDropCallback(window->handle, on_drop);
    glfwSetWindowCloseCallback(window->handle, on_close);
}
