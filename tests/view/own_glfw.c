// A program that uses GLFW itself is refused a view's window, even before it has started GLFW, and
// its own window outlasts a headless view.
#include <stdio.h>
#include <string.h>

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <baton/view.h>

static bool is_refused(void)
{
    baton_view *view = NULL;
    return baton_view_open(NULL, &view) == BATON_VIEW_UNAVAILABLE &&
           strstr(baton_view_error_message(), "GLFW");
}

int main(void)
{
    if (!is_refused() || !glfwInit() || !is_refused())
        return puts("a view took the program's GLFW"), 1;
    glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
    GLFWwindow *window = glfwCreateWindow(64, 48, "its own", NULL, NULL);

    baton_view *view = NULL;
    const baton_view_params params = {8, 8, .flags = BATON_VIEW_HEADLESS};
    if (!window || baton_view_open(&params, &view) || baton_view_render(view, NULL) ||
        baton_view_close(&view))
        return puts(baton_view_error_message()), 1;

    int width = 0;
    glfwGetWindowSize(window, &width, NULL);
    glfwTerminate();
    return width != 64;
}
