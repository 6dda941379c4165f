// For MSVC's ABI, with no C runtime. It calls into both DLLs, and its status says what went wrong.
#include <baton/external.h>
#include <baton/view.h>

__declspec(dllimport) void ExitProcess(unsigned status);

static unsigned try_both(void)
{
    if (baton_vulkan_memory_handle_type() != VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_WIN32_BIT)
        return 1;
    static const uint8_t pixel[] = {10, 20, 30};
    static const baton_view_params params = {.flags = BATON_VIEW_HEADLESS, .path = "cpu"};
    static const baton_view_array image = {pixel, BATON_VIEW_UINT8, .shape = {1, 1, 3}};
    static baton_view_pixels seen;
    baton_view *view = 0;
    if (baton_view_open(&params, &view) || baton_view_show(view, &image, 0, 0) ||
        baton_view_read(view, &seen))
        return 2;
    const uint8_t *rgba = seen.rgba;
    if (rgba[0] != 10 || rgba[1] != 20 || rgba[2] != 30)
        return 3;
    return baton_view_close(&view) ? 4 : 0;
}

void start(void);
void start(void)
{
    ExitProcess(try_both());
}
