#include "files/screenshot.h"

#include "base/names.h"
#include "base/output_file.h"
#include "files/formats/formats.h"

enum status snapshot_save_png(const struct snapshot *snapshot, const char *name)
{
    const struct saved_frame frame = {snapshot->settings.size, snapshot->pixels->address,
                                      .is_hurried = true};
    struct output_file file;
    TRY(output_file_open(&file, name));
    if (write_png(file.stream, &frame) == STATUS_OK)
        return output_file_commit(&file);
    output_file_discard(&file);
    return FAIL_WITHIN(STATUS_FAILED, "cannot write %s", name);
}

enum status screenshot_take(struct viewer *viewer)
{
    struct file_name name;
    struct snapshot snapshot = {0};
    viewer->wants_screenshot = false;
    unused_name(name.text, sizeof name.text, (const char *[]){".png", NULL});
    TRY(engine_finish(viewer->engine, NULL));
    const enum status status = engine_read_last(viewer->engine, &snapshot);
    if (status == STATUS_OK && viewer->remote.server)
        server_post_download(viewer->remote.server, block_hold(snapshot.pixels),
                             snapshot.settings.size);
    else if (status == STATUS_OK && snapshot_save_png(&snapshot, name.text) == STATUS_OK)
        engine_tell(viewer->engine, "wrote %s", name.text);
    else if (status == STATUS_OK)
        engine_tell(viewer->engine, "%s", failure_take());
    block_drop(&snapshot.pixels);
    return status;
}
