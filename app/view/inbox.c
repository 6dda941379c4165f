#include "view/inbox.h"

#include "base/clock.h"

#define LEAST_BUFFERS 3
#define QUEUE_BYTES (256 << 20) // Buffers beyond LEAST_BUFFERS are used only up to this total.

#define FOR_EACH_BUFFER(each, inbox)                        \
    for (struct staging_buffer * (each) = (inbox)->buffers; \
         (each) < (inbox)->buffers + MOST_BUFFERS; (each)++)

void inbox_close(struct inbox *inbox)
{
    FOR_EACH_BUFFER (buffer, inbox) {
        (void)gpu_event_await(&buffer->written);
        gpu_event_destroy(&buffer->written);
        block_drop(&buffer->parts[HOST_PART]);
        block_drop(&buffer->parts[GPU_PART]);
    }
    block_drop(&inbox->on_host.block);
    block_drop(&inbox->on_gpu[HOST_PART].block);
    block_drop(&inbox->on_gpu[GPU_PART].block);
}

enum order {
    OLDEST = -1,
    NEWEST = 1,
};

// The functions down to `choose` need the lock.
static struct staging_buffer *find(struct inbox *inbox, enum buffer_state state, enum order order)
{
    struct staging_buffer *found = NULL;
    FOR_EACH_BUFFER (buffer, inbox) {
        if (buffer->state == state &&
            (!found || order * (int64_t)(buffer->number - found->number) > 0))
            found = buffer;
    }
    return found;
}

static enum status collect_written(struct inbox *inbox, enum order order)
{
    for (struct staging_buffer *buffer = NULL; (buffer = find(inbox, BUFFER_QUEUED, order));) {
        bool is_written = false;
        TRY(gpu_event_query(&buffer->written, &is_written));
        if (!is_written)
            break;
        buffer->state = BUFFER_READY;
        if (buffer->number > inbox->newest_ready)
            inbox->newest_ready = buffer->number;
    }
    return STATUS_OK;
}

// Conversions end in order, unless their streams differ, so asking at both ends of the queue is
// enough. Of the buffers that are ready, only the newest is kept.
static enum status update(struct inbox *inbox)
{
    TRY(collect_written(inbox, OLDEST));
    TRY(collect_written(inbox, NEWEST));
    FOR_EACH_BUFFER (buffer, inbox) {
        if (buffer->state == BUFFER_READY && buffer->number < inbox->newest_ready)
            buffer->state = BUFFER_FREE;
    }
    return STATUS_OK;
}

// Chooses the first free buffer, so that the later ones get memory only if they are needed.
static struct staging_buffer *choose(struct inbox *inbox, size_t bytes)
{
    for (size_t i = 0; i < MOST_BUFFERS && (i < LEAST_BUFFERS || i * bytes < QUEUE_BYTES); i++) {
        if (inbox->buffers[i].state == BUFFER_FREE)
            return &inbox->buffers[i];
    }
    return find(inbox, BUFFER_QUEUED, NEWEST);
}

static void set_state(struct inbox *inbox, struct staging_buffer *buffer, enum buffer_state state)
{
    pthread_mutex_lock(&inbox->lock);
    buffer->state = state;
    pthread_mutex_unlock(&inbox->lock);
}

enum status inbox_begin(struct inbox *inbox, struct place place, struct label label,
                        struct staging_buffer **out)
{
    pthread_mutex_lock(&inbox->lock);
    enum status status = update(inbox);
    struct staging_buffer *buffer = *out =
        choose(inbox, label.bytes[HOST_PART] + label.bytes[GPU_PART]);
    buffer->state = BUFFER_BEING_QUEUED;
    buffer->number = ++inbox->posted;
    buffer->label = label;
    pthread_mutex_unlock(&inbox->lock);

    if (status == STATUS_OK)
        status = gpu_event_follow(&buffer->written, inbox->converter, place);
    for (int part = 0; part < PART_COUNT && status == STATUS_OK; part++) {
        if (part == HOST_PART && label.is_pinned)
            status = block_fit_pinned(&buffer->parts[part], place.device, label.bytes[part]);
        else if (label.bytes[part] > 0)
            status = block_fit(&buffer->parts[part], part == GPU_PART ? place.device : ON_HOST,
                               label.bytes[part]);
    }
    if (status != STATUS_OK)
        set_state(inbox, buffer, BUFFER_FREE);
    return status;
}

enum status inbox_post(struct inbox *inbox, struct place place, struct staging_buffer *buffer,
                       enum status converted)
{
    const enum status status = first_failure(converted, gpu_event_set(&buffer->written, place));
    set_state(inbox, buffer, status == STATUS_OK ? BUFFER_QUEUED : BUFFER_FREE);
    return status;
}

enum status inbox_look(struct inbox *inbox, enum upload_state *out)
{
    pthread_mutex_lock(&inbox->lock);
    const enum status status = update(inbox);
    *out = find(inbox, BUFFER_READY, NEWEST)    ? UPLOAD_READY
           : find(inbox, BUFFER_QUEUED, NEWEST) ? UPLOAD_COMING
                                                : UPLOAD_NONE;
    pthread_mutex_unlock(&inbox->lock);
    return status;
}

bool inbox_has_more_coming(struct inbox *inbox)
{
    pthread_mutex_lock(&inbox->lock);
    const bool has_more = find(inbox, BUFFER_QUEUED, NEWEST);
    pthread_mutex_unlock(&inbox->lock);
    return has_more;
}

// The wait holds on to no buffer, since another of the caller's threads may be writing over it.
enum status inbox_await(struct inbox *inbox)
{
    const double began_at = clock_us();
    pthread_mutex_lock(&inbox->lock);
    const uint64_t wanted = inbox->posted;
    enum status status = STATUS_OK;
    while ((status = update(inbox)) == STATUS_OK && inbox->newest_ready < wanted &&
           (find(inbox, BUFFER_QUEUED, NEWEST) || find(inbox, BUFFER_BEING_QUEUED, NEWEST))) {
        pthread_mutex_unlock(&inbox->lock);
        clock_pause_between_polls(began_at);
        pthread_mutex_lock(&inbox->lock);
    }
    pthread_mutex_unlock(&inbox->lock);
    return status;
}

void inbox_take(struct inbox *inbox)
{
    pthread_mutex_lock(&inbox->lock);
    if (inbox->taken)
        inbox->taken->state = BUFFER_FREE;
    inbox->taken = find(inbox, BUFFER_READY, NEWEST);
    inbox->taken->state = BUFFER_TAKEN;
    pthread_mutex_unlock(&inbox->lock);
}

enum status inbox_read(const struct inbox *inbox, int part, size_t offset, void *out, size_t bytes)
{
    const struct block *block = inbox->taken->parts[part];
    return converter_read(inbox->converter, block->device, out, (char *)block->address + offset,
                          bytes);
}

static enum status copy_to(struct copy *copy, int device, uint64_t number, const struct block *from,
                           size_t bytes)
{
    if (copy->number == number && copy->block->device == device)
        return STATUS_OK;
    copy->number = 0;
    TRY(block_fit(&copy->block, device, bytes));
    TRY(block_copy(from, copy->block, bytes));
    copy->number = number;
    return STATUS_OK;
}

// A copy from one GPU to another goes by way of the host.
enum status inbox_memory_on(struct inbox *inbox, int part, int device, void **out)
{
    const struct staging_buffer *buffer = inbox->taken;
    const struct block *block = buffer->parts[part];
    const size_t bytes = buffer->label.bytes[part];
    if (block->device != device && block->device != ON_HOST) {
        TRY(copy_to(&inbox->on_host, ON_HOST, buffer->number, block, bytes));
        block = inbox->on_host.block;
    }
    if (block->device != device) {
        TRY(copy_to(&inbox->on_gpu[part], device, buffer->number, block, bytes));
        block = inbox->on_gpu[part].block;
    }
    *out = block->address;
    return STATUS_OK;
}
