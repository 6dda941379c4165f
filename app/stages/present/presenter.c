#include "stages/present/presenter.h"

#include <stdlib.h>

#include "gpu/gl/context.h"

static enum status start(const struct presenter_type *type, struct presenter base,
                         struct presenter **out)
{
    *out = calloc(1, type->struct_size);
    if (!*out)
        return FAIL_NO_MEMORY();
    base.type = type;
    **out = base;
    const enum status status = type->start ? type->start(*out) : STATUS_OK;
    if (status != STATUS_OK)
        presenter_close(out);
    return status;
}

static enum status start_opengl(enum present_choice choice, struct presenter base,
                                struct presenter **out)
{
    if (choice != PRESENT_READBACK) {
        const enum status status = start(&gl_shared_presenter, base, out);
        if (status == STATUS_OK || choice == PRESENT_OPENGL)
            return status;
        failure_forget();
    }
    return start(&gl_readback_presenter, base, out);
}

enum status presenter_open(struct presenter base, const struct setup *setup,
                           struct display *display, struct presenter **out)
{
    const enum present_choice choice = setup->present;
    if (choice == PRESENT_AUTO || choice == PRESENT_SWAPCHAIN) {
        TRY(display_open_window(display, WINDOW_VULKAN, &base.window));
        if (start(&swapchain_presenter, base, out) == STATUS_OK)
            return STATUS_OK;
        if (choice == PRESENT_SWAPCHAIN)
            return STATUS_UNAVAILABLE;
        // Under VNC and in containers, a driver may claim that it can present and then fail to.
        notice("no Vulkan swapchain here: %s", failure_take());
        window_close(base.window);
    }

    TRY(display_open_window(display, WINDOW_OPENGL, &base.window));
    if (setup->validate)
        gl_validate();
    TRY(start_opengl(choice, base, out));
    if (choice == PRESENT_AUTO)
        notice("an OpenGL window shows the frames, through %s",
               (*out)->type == &gl_shared_presenter ? "GL_EXT_memory_object" : "a read-back");
    return STATUS_OK;
}

void presenter_close(struct presenter **presenter)
{
    if (!*presenter)
        return;
    (*presenter)->type->stop(*presenter);
    free(*presenter);
    *presenter = NULL;
}
