#include "view/inbox.h"

#include <string.h>

#include "base/clock.h"

#define LEAST_PARCELS 3
#define QUEUE_BYTES (256 << 20) // No more parcels than the least are used beyond this.

#define FOR_EACH_PARCEL(each, inbox)                                                          \
    for (struct parcel * (each) = (inbox)->parcels; (each) < (inbox)->parcels + MOST_PARCELS; \
         (each)++)

void inbox_close(struct inbox *inbox)
{
    FOR_EACH_PARCEL (parcel, inbox) {
        (void)marker_await(&parcel->written);
        marker_destroy(&parcel->written);
        block_drop(&parcel->block);
    }
    block_drop(&inbox->on_host.block);
    block_drop(&inbox->on_gpu.block);
}

// The functions down to `choose` need the lock. `order` is 1 for the newest, and -1 for the oldest.
static struct parcel *find(struct inbox *inbox, enum parcel_state state, int order)
{
    struct parcel *found = NULL;
    FOR_EACH_PARCEL (parcel, inbox) {
        if (parcel->state == state &&
            (!found || order * (int64_t)(parcel->number - found->number) > 0))
            found = parcel;
    }
    return found;
}

static struct parcel *newest_in(struct inbox *inbox, enum parcel_state state)
{
    return find(inbox, state, 1);
}

static enum status collect_written(struct inbox *inbox, int order)
{
    for (struct parcel *parcel = NULL; (parcel = find(inbox, PARCEL_QUEUED, order));) {
        bool is_written = false;
        TRY(marker_query(&parcel->written, &is_written));
        if (!is_written)
            break;
        parcel->state = PARCEL_READY;
        if (parcel->number > inbox->newest_ready)
            inbox->newest_ready = parcel->number;
    }
    return STATUS_OK;
}

// They end in order, unless their streams differ, so asking at both ends of the queue is enough. Of
// those that are ready, only the newest is kept.
static enum status update(struct inbox *inbox)
{
    TRY(collect_written(inbox, -1));
    TRY(collect_written(inbox, 1));
    FOR_EACH_PARCEL (parcel, inbox) {
        if (parcel->state == PARCEL_READY && parcel->number < inbox->newest_ready)
            parcel->state = PARCEL_FREE;
    }
    return STATUS_OK;
}

// The first that is free, so that the later ones get memory only if they are needed.
static struct parcel *choose(struct inbox *inbox, size_t bytes)
{
    for (size_t i = 0; i < MOST_PARCELS && (i < LEAST_PARCELS || i * bytes < QUEUE_BYTES); i++) {
        if (inbox->parcels[i].state == PARCEL_FREE)
            return &inbox->parcels[i];
    }
    return newest_in(inbox, PARCEL_QUEUED);
}

static void set_state(struct inbox *inbox, struct parcel *parcel, enum parcel_state state)
{
    pthread_mutex_lock(&inbox->lock);
    parcel->state = state;
    pthread_mutex_unlock(&inbox->lock);
}

enum status inbox_begin(struct inbox *inbox, struct place place, struct label label,
                        struct parcel **out)
{
    pthread_mutex_lock(&inbox->lock);
    enum status status = update(inbox);
    struct parcel *parcel = *out = choose(inbox, label.bytes);
    parcel->state = PARCEL_BEING_QUEUED;
    parcel->number = ++inbox->posted;
    parcel->label = label;
    pthread_mutex_unlock(&inbox->lock);

    if (status == STATUS_OK)
        status = marker_follow(&parcel->written, inbox->converter, place);
    if (status == STATUS_OK)
        status = block_fit(&parcel->block, place.device, label.bytes);
    if (status != STATUS_OK)
        set_state(inbox, parcel, PARCEL_FREE);
    return status;
}

enum status inbox_post(struct inbox *inbox, struct place place, struct parcel *parcel,
                       enum status converted)
{
    const enum status status = first_failure(converted, marker_set(&parcel->written, place));
    set_state(inbox, parcel, status == STATUS_OK ? PARCEL_QUEUED : PARCEL_FREE);
    return status;
}

enum status inbox_look(struct inbox *inbox, enum news *out)
{
    pthread_mutex_lock(&inbox->lock);
    const enum status status = update(inbox);
    *out = newest_in(inbox, PARCEL_READY)    ? NEWS_READY
           : newest_in(inbox, PARCEL_QUEUED) ? NEWS_COMING
                                             : NEWS_NONE;
    pthread_mutex_unlock(&inbox->lock);
    return status;
}

// It holds on to no parcel, since another of the caller's threads may be writing over that one.
enum status inbox_await(struct inbox *inbox)
{
    const double began_at = clock_us();
    pthread_mutex_lock(&inbox->lock);
    const uint64_t wanted = inbox->posted;
    enum status status = STATUS_OK;
    while ((status = update(inbox)) == STATUS_OK && inbox->newest_ready < wanted &&
           (newest_in(inbox, PARCEL_QUEUED) || newest_in(inbox, PARCEL_BEING_QUEUED))) {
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
        inbox->taken->state = PARCEL_FREE;
    inbox->taken = newest_in(inbox, PARCEL_READY);
    inbox->taken->state = PARCEL_TAKEN;
    pthread_mutex_unlock(&inbox->lock);
}

enum status inbox_read(const struct inbox *inbox, size_t offset, void *out, size_t bytes)
{
    const struct block *whole = inbox->taken->block;
    const struct block part = {(char *)whole->address + offset, .device = whole->device,
                               .context = whole->context};
    if (part.device != ON_HOST)
        return block_copy(&part, &(struct block){out, .device = ON_HOST}, bytes);
    memcpy(out, part.address, bytes);
    return STATUS_OK;
}

static enum status copy_to(struct copy *copy, int device, const struct parcel *parcel,
                           const struct block *from)
{
    if (copy->number == parcel->number && copy->block->device == device)
        return STATUS_OK;
    copy->number = 0;
    TRY(block_fit(&copy->block, device, parcel->label.bytes));
    TRY(block_copy(from, copy->block, parcel->label.bytes));
    copy->number = parcel->number;
    return STATUS_OK;
}

// From one GPU to another, it goes by way of the host.
enum status inbox_memory_on(struct inbox *inbox, int device, void **out)
{
    const struct block *block = inbox->taken->block;
    if (block->device != device && block->device != ON_HOST) {
        TRY(copy_to(&inbox->on_host, ON_HOST, inbox->taken, block));
        block = inbox->on_host.block;
    }
    if (block->device != device) {
        TRY(copy_to(&inbox->on_gpu, device, inbox->taken, block));
        block = inbox->on_gpu.block;
    }
    *out = block->address;
    return STATUS_OK;
}
