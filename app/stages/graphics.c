#include "stages/graphics.h"

#include <stdlib.h>

enum status graphics_open(const struct graphics_type *type, const struct graphics_setup *setup,
                          struct graphics **out)
{
    *out = calloc(1, type->struct_size);
    if (!*out)
        return FAIL_NO_MEMORY();
    **out = (struct graphics){.type = type, .setup = *setup};
    const enum status status = type->start(*out);
    if (status != STATUS_OK)
        graphics_close(out);
    return status;
}

void graphics_close(struct graphics **graphics)
{
    if (!*graphics)
        return;
    (*graphics)->type->stop(*graphics);
    free(*graphics);
    *graphics = NULL;
}
