#include "engine/live_kernel.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/names.h"

#define MAX_SOURCE_BYTES (1 << 20)
#define LOOK_INTERVAL_US 100e3

static enum status read_text(FILE *stream, const char *file, char *text)
{
    const size_t length = fread(text, 1, MAX_SOURCE_BYTES + 1, stream);
    if (ferror(stream))
        return FAIL(STATUS_BAD_INPUT, "%s: %s", file, strerror(errno));
    if (length > MAX_SOURCE_BYTES)
        return FAIL(STATUS_BAD_INPUT, "%s: a kernel's file can be at most 1 MiB", file);
    if (memchr(text, '\0', length))
        return FAIL(STATUS_BAD_INPUT, "%s is not UTF-8 text", file);
    text[length] = '\0';
    return STATUS_OK;
}

// *out is to be freed, even if this fails.
static enum status read_source(const char *file, char **out)
{
    FILE *stream = open_input(file);
    if (!stream)
        return FAIL(STATUS_BAD_INPUT, "%s: %s", file, strerror(errno));
    *out = malloc(MAX_SOURCE_BYTES + 1);
    const enum status status = *out ? read_text(stream, file, *out) : FAIL_NO_MEMORY();
    fclose(stream);
    return status;
}

static struct compiled_kernel *spare_of(struct live_kernel *live)
{
    return &live->compiled[live->good.builds == live->compiled[0].builds];
}

static enum status compile(struct live_kernel *live)
{
    compiled_kernel_free(spare_of(live));
    return compiler_compile(live->file, live->source, spare_of(live));
}

static struct user_kernel latest(struct live_kernel *live)
{
    const struct compiled_kernel *compiled = spare_of(live);
    return (struct user_kernel){live->file,           live->good.version + 1,
                                compiled->builds,     compiled->build_count,
                                compiled->aux_images, compiled->reads_previous};
}

enum status live_kernel_open(struct live_kernel *live, const char *file)
{
    live->file = file;
    TRY(read_source(file, &live->source));
    TRY(compiler_open());
    const enum status status = compile(live);
    if (status == STATUS_OK)
        live->good = latest(live);
    if (status != STATUS_BAD_INPUT)
        return status;
    snprintf(live->error, sizeof live->error, "%s", failure_take());
    return STATUS_OK;
}

void live_kernel_close(struct live_kernel *live)
{
    if (live->is_compiling)
        pthread_join(live->thread, NULL);
    compiled_kernel_free(&live->compiled[0]);
    compiled_kernel_free(&live->compiled[1]);
    free(live->source);
    *live = (struct live_kernel){0};
}

static void *compile_in_background(void *argument)
{
    struct live_kernel *live = argument;
    snprintf(live->new_error, sizeof live->new_error, "%s",
             compile(live) == STATUS_OK ? "" : failure_take());
    atomic_store(&live->has_compiled, true);
    return NULL;
}

// The text is compared, not the time: editors save in many ways, and some file systems count whole
// seconds. Part way through a save, the file may be missing or empty.
static void compile_if_changed(struct live_kernel *live)
{
    char *source = NULL;
    const bool is_read = !is_stream(live->file) && read_source(live->file, &source) == STATUS_OK;
    failure_forget();
    if (is_read && *source && strcmp(source, live->source) != 0) {
        char *const old = live->source;
        live->source = source;
        live->is_compiling = pthread_create(&live->thread, NULL, compile_in_background, live) == 0;
        if (live->is_compiling)
            source = old;
        else
            live->source = old; // So that the next look tries again.
    }
    free(source);
}

bool live_kernel_poll(struct live_kernel *live, struct user_kernel *out)
{
    if (live->file && !live->is_compiling && clock_us() >= live->look_at) {
        live->look_at = clock_us() + LOOK_INTERVAL_US;
        compile_if_changed(live);
    }
    if (!atomic_exchange(&live->has_compiled, false))
        return false;
    pthread_join(live->thread, NULL);
    live->is_compiling = false;
    memcpy(live->error, live->new_error, sizeof live->error);
    *out = latest(live);
    return true;
}
