// Writes a capture as the run goes, on a thread of its own. Adding a frame only copies its record,
// so the frame waits neither for the formatting nor for the disk. The thread also gets the latest
// frames into the file even if no other frame follows them.
//
// The thread has the signal mask of the one that opens the writer. In a view, the SIGPIPE or
// SIGXFSZ of a failed write thus stays blocked.
#pragma once

#include <pthread.h>

#include "measure/captures/growing_file.h"
#include "measure/frame_record.h"

// The writer's thread calls these functions. write_ending and on_written may be NULL.
struct capture_format {
    const char *option, *extension;
    void (*write_frame)(void *context, FILE *lines, const struct frame_record *record);
    // What must follow the last frame's lines, for the file to be valid.
    enum status (*write_ending)(void *context, FILE *ending);
    // Called whenever more frames are in the file. At the first call, the file has no name yet.
    enum status (*on_written)(void *context);
};

// Zeroed, it is closed.
struct writer {
    struct growing_file file;
    const struct capture_format *format;
    void *context;
    pthread_t thread;
    bool is_open;
    uint64_t frame_count;
    struct frame_record *queues; // Two queues: one fills while the other is written.

    pthread_mutex_t lock; // Guards the fields below.
    pthread_cond_t changed;
    struct frame_record *filling;
    size_t queued_count;
    bool is_closing, has_failed;
    char failure[LINE_BYTES];
};

// An older file stays as it was until the first frame has been written.
enum status writer_open(struct writer *writer, const char *path,
                        const struct capture_format *format, void *context);

// Waits only if the file has fallen far behind. False once a write has failed, and writer_close
// then gives the cause. A closed writer takes frames and writes nothing.
bool writer_add(struct writer *writer, const struct frame_record *record);

// Writes what is left. Call it even if opening failed.
enum status writer_close(struct writer *writer);
