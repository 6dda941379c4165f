// Both C and C++. It calls into every header, and gets the same answers with a GPU or without.
#include <stdio.h>
#include <string.h>

#include <baton/baton.h>
#include <baton/external.h>
#include <baton/gl.h>
#include <baton/inline.h>

int main(void)
{
    uint32_t count = 0;
    const char *const *extensions = baton_vulkan_device_extensions(&count);
    baton_context *context = NULL;
    baton_inline_module *module = NULL;
    baton_inline_module_destroy(&module);
    if (count == 0 || baton_vulkan_memory_handle_type() == 0 ||
        baton_gl_find_device(NULL) != BATON_ERROR_INVALID_ARGUMENT ||
        baton_context_create(NULL, &context) != BATON_ERROR_INVALID_ARGUMENT ||
        !strstr(baton_error_message(), "baton_context_create"))
        return 1;
    printf("libbaton wants %s\n", extensions[0]);
    return 0;
}
