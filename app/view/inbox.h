// The caller's arrays, on their way to the view's thread.
//
// The caller converts them into buffers, and the thread takes the newest whose conversion has
// ended. Three buffers serve as a rule. A caller that runs ahead of the GPU gets more, so that each
// array is seen when its turn comes. With no buffer left, the caller writes over the latest, and
// does not wait for one to come free.
#pragma once

#include <pthread.h>

#include "base/geometry.h"
#include "gpu/memory/block.h"
#include "scene/images.h"
#include "view/cuda_event.h"

#define MOST_BUFFERS 64

// A buffer has a part for the arrays that came from the host, and one for those from a GPU.
enum {
    HOST_PART,
    GPU_PART,
    PART_COUNT,
};

static inline int part_for(struct place place)
{
    return place.device == ON_HOST ? HOST_PART : GPU_PART;
}

// What is in a buffer. With images, each part that has any starts with a survey for every image,
// and the host's part ends with a struct stored_image for each.
struct label {
    size_t bytes[PART_COUNT];
    int image_count;
    bool is_light;

    struct shape shape;
    bool is_pinned;              // The host's part is on its way to the GPU's.
    struct stored_image colours; // The shape's colours, with no size if it has none.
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
    struct block *parts[PART_COUNT];
    struct gpu_event written;
};

// Zeroed, with its lock initialised and its converter set, it is ready.
struct inbox {
    pthread_mutex_t lock;
    struct converter *converter;
    struct staging_buffer buffers[MOST_BUFFERS];
    uint64_t posted, newest_ready;

    // Only the view's thread uses the fields below.
    struct staging_buffer *taken;
    struct copy {
        struct block *block;
        uint64_t number;
    } on_host, on_gpu[PART_COUNT]; // Copies of `taken`'s parts, for use on another device.
};

static inline struct stored_image *images_in(const struct staging_buffer *buffer)
{
    char *end = (char *)buffer->parts[HOST_PART]->address + buffer->label.bytes[HOST_PART];
    return (struct stored_image *)end - buffer->label.image_count;
}

void inbox_close(struct inbox *inbox);

// The caller calls inbox_begin, and then queues the conversion into (*out)->parts. After
// inbox_begin succeeds, always call inbox_post, which passes the conversion's status on.
enum status inbox_begin(struct inbox *inbox, struct place place, struct label label,
                        struct staging_buffer **out);
enum status inbox_post(struct inbox *inbox, struct place place, struct staging_buffer *buffer,
                       enum status converted);

enum upload_state {
    UPLOAD_NONE,
    UPLOAD_COMING,
    UPLOAD_READY,
};

// The view's thread calls the functions below. Any thread may call inbox_await.
enum status inbox_look(struct inbox *inbox, enum upload_state *out);

// Whether, at the last look, a newer buffer was still waiting for the caller's work on the GPU.
bool inbox_has_more_coming(struct inbox *inbox);

// Waits until the last buffer that was posted is ready.
enum status inbox_await(struct inbox *inbox);

// Call this after inbox_look gives UPLOAD_READY. No frame may be using the buffer taken before.
void inbox_take(struct inbox *inbox);

// Copies some of the bytes of the buffer that was taken.
enum status inbox_read(const struct inbox *inbox, int part, size_t offset, void *out, size_t bytes);

// Gives the memory of one part of the taken buffer, copied to `device` if it is not there.
enum status inbox_memory_on(struct inbox *inbox, int part, int device, void **out);
