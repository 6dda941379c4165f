#include "measure/captures/writer.h"

#include <stdlib.h>

#include "base/clock.h"

#define QUEUE_FRAMES ((size_t)1024)
#define WRITE_INTERVAL_US 250e3

// The writer's thread -----------------------------------------------------------------------------

struct batch {
    const struct frame_record *records;
    size_t count;
    bool is_last;
};

// Waits for frames, and then until `due_at` for more, unless the queue is filling up.
static struct batch take_batch(struct writer *writer, double due_at)
{
    pthread_mutex_lock(&writer->lock);
    while (!writer->is_closing && writer->queued_count == 0)
        pthread_cond_wait(&writer->changed, &writer->lock);
    while (!writer->is_closing && writer->queued_count < QUEUE_FRAMES / 2 &&
           os_condition_wait(&writer->changed, &writer->lock, due_at - clock_us()))
        continue;

    const struct batch batch = {writer->filling, writer->queued_count, writer->is_closing};
    writer->filling = writer->queues + (writer->filling == writer->queues ? QUEUE_FRAMES : 0);
    writer->queued_count = 0;
    pthread_cond_broadcast(&writer->changed);
    pthread_mutex_unlock(&writer->lock);
    return batch;
}

// The caller frees the text, even after a failure.
static enum status format_batch(const struct writer *writer, struct batch batch,
                                struct os_memory_file *text, size_t *lines_size)
{
    const struct capture_format *format = writer->format;
    if (!os_memory_file_open(text))
        return FAIL_NO_MEMORY();
    for (size_t i = 0; i < batch.count; i++)
        format->write_frame(writer->context, text->stream, &batch.records[i]);
    const long position = ftell(text->stream);
    *lines_size = (size_t)position;

    const bool has_ending =
        format->write_ending && (writer->file.output.is_ordinary || batch.is_last);
    const enum status status =
        has_ending ? format->write_ending(writer->context, text->stream) : STATUS_OK;
    return os_memory_file_close(text) && position >= 0 ? status : FAIL_NO_MEMORY();
}

static enum status write_batch(struct writer *writer, struct batch batch)
{
    struct os_memory_file text;
    size_t lines_size = 0;
    enum status status = format_batch(writer, batch, &text, &lines_size);
    if (status == STATUS_OK)
        status =
            growing_file_add(&writer->file, (struct text_range){text.data, lines_size},
                             (struct text_range){text.data + lines_size, text.size - lines_size});
    free(text.data);
    TRY(status);
    if (writer->format->on_written)
        TRY(writer->format->on_written(writer->context));
    return output_file_publish(&writer->file.output);
}

static enum status write_all(struct writer *writer)
{
    struct batch batch = take_batch(writer, 0);
    if (batch.count == 0)
        return STATUS_OK;
    TRY(output_file_begin(&writer->file.output));
    while (!batch.is_last) {
        const double due_at = clock_us() + WRITE_INTERVAL_US;
        TRY(write_batch(writer, batch));
        batch = take_batch(writer, due_at);
    }
    if (batch.count > 0 || !writer->file.output.is_ordinary) // A pipe has had no ending yet.
        TRY(write_batch(writer, batch));
    return output_file_commit(&writer->file.output);
}

static void *run(void *argument)
{
    struct writer *writer = argument;
    void *locale = os_use_plain_locale();
    const enum status status = write_all(writer);
    os_restore_locale(locale);
    if (status == STATUS_OK)
        return NULL;
    pthread_mutex_lock(&writer->lock);
    writer->has_failed = true;
    snprintf(writer->failure, sizeof writer->failure, "%s", failure_take());
    pthread_cond_broadcast(&writer->changed);
    pthread_mutex_unlock(&writer->lock);
    return NULL;
}

// The frames' thread ------------------------------------------------------------------------------

enum status writer_open(struct writer *writer, const char *path,
                        const struct capture_format *format, void *context)
{
    *writer = (struct writer){.format = format, .context = context};
    TRY(output_file_claim(&writer->file.output, path, format->option, format->extension));
    writer->queues = writer->filling = calloc(2 * QUEUE_FRAMES, sizeof *writer->queues);
    if (!writer->queues)
        return FAIL_NO_MEMORY();

    os_condition_create(&writer->changed);
    pthread_mutex_init(&writer->lock, NULL);
    writer->is_open = pthread_create(&writer->thread, NULL, run, writer) == 0;
    return writer->is_open ? STATUS_OK
                           : FAIL(STATUS_FAILED, "cannot start the thread that writes %s", path);
}

bool writer_add(struct writer *writer, const struct frame_record *record)
{
    if (!writer->is_open)
        return true;
    writer->frame_count++;
    pthread_mutex_lock(&writer->lock);
    while (!writer->has_failed && writer->queued_count == QUEUE_FRAMES)
        pthread_cond_wait(&writer->changed, &writer->lock);
    const bool is_taken = !writer->has_failed;
    if (is_taken)
        writer->filling[writer->queued_count++] = *record;
    if (writer->queued_count == 1 || writer->queued_count == QUEUE_FRAMES / 2)
        pthread_cond_broadcast(&writer->changed);
    pthread_mutex_unlock(&writer->lock);
    return is_taken;
}

enum status writer_close(struct writer *writer)
{
    if (writer->is_open) {
        pthread_mutex_lock(&writer->lock);
        writer->is_closing = true;
        pthread_cond_broadcast(&writer->changed);
        pthread_mutex_unlock(&writer->lock);
        pthread_join(writer->thread, NULL);
        pthread_cond_destroy(&writer->changed);
        pthread_mutex_destroy(&writer->lock);
    }
    const enum status status =
        writer->has_failed ? FAIL(STATUS_FAILED, "%s", writer->failure) : STATUS_OK;
    output_file_discard(&writer->file.output);
    free(writer->queues);
    *writer = (struct writer){0};
    return status;
}
