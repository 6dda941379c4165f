// The caller's arrays, on their way to the view's thread.
//
// The caller converts them into buffers, and the thread takes the newest whose conversion has
// ended. Three buffers serve as a rule. A caller that runs ahead of the GPU gets more, so that each
// array is seen when its turn comes. It never waits: with none left, it writes over the latest.
#pragma once

#include <pthread.h>

#include "base/geometry.h"
#include "gpu/memory/block.h"
#include "view/cuda_event.h"

#define MOST_BUFFERS 64

// What is in a buffer, apart from where. One of the two is zeroed.
struct label {
    struct stored_image image;
    struct geometry geometry;
    size_t bytes;
    uint64_t serial; // Of an image that has alpha marks, which are the last of its bytes.
};

struct staging_buffer {
    enum buffer_state {
        BUFFER_FREE,
        BUFFER_BEING_QUEUED, // By the caller, who does not hold the lock meanwhile.
        BUFFER_QUEUED,
        BUFFER_READY,
        BUFFER_TAKEN,
    } state;
    uint64_t number; // From 1.
    struct label label;
    struct block *block;
    struct gpu_event written;
};

// Zeroed, with its lock initialised and its converter set, it is ready.
struct inbox {
    pthread_mutex_t lock;
    struct converter *converter;
    struct staging_buffer buffers[MOST_BUFFERS];
    uint64_t posted, newest_ready;

    // These are the thread's.
    struct staging_buffer *taken;
    struct copy {
        struct block *block;
        uint64_t number;
    } on_host, on_gpu; // Of the buffer, where it is needed elsewhere.
};

void inbox_close(struct inbox *inbox);

// For the caller. Between the two, it queues the conversion into (*out)->block. Posting is due if
// beginning succeeds, and passes the conversion's status on.
enum status inbox_begin(struct inbox *inbox, struct place place, struct label label,
                        struct staging_buffer **out);
enum status inbox_post(struct inbox *inbox, struct place place, struct staging_buffer *buffer,
                       enum status converted);

enum upload_state {
    UPLOAD_NONE,
    UPLOAD_COMING,
    UPLOAD_READY,
};

// The rest are for the thread.
enum status inbox_look(struct inbox *inbox, enum upload_state *out);

// Waits until the last that was posted is ready.
enum status inbox_await(struct inbox *inbox);

// After UPLOAD_READY. No frame may be using the one that was taken before.
void inbox_take(struct inbox *inbox);

// Copies some of the bytes of the one that was taken.
enum status inbox_read(const struct inbox *inbox, size_t offset, void *out, size_t bytes);

// The memory of the one that was taken, copied to that device if it is not there.
enum status inbox_memory_on(struct inbox *inbox, int device, void **out);
