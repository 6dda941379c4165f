// A second process that runs one function of this program. It ignores Ctrl-C, leaves no core dump,
// prints only to stderr, and ends with its parent. A failure leaves its cause in errno.
//
// On POSIX it is a fork, so the parent must have started no thread and no driver. On Windows it is
// the same command line run again, as far as child_take_over.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define CHILD_SHARED_BYTES 256

// A zeroed struct stands for no process. The child is given one that stands for its parent.
struct child {
    void *shared; // Memory that both processes see.
    intptr_t process, from_other, to_other;
};

typedef void (*child_function)(const struct child *parent, const void *context);

// The shared memory starts as a copy of `data`, which must hold no pointers.
bool child_start(struct child *child, child_function function, const void *context,
                 const void *data, size_t bytes);

// Every program that starts children calls this first, once it has the `context` that it will pass.
// In a child on Windows it runs the function, and does not return.
void child_take_over(const void *context);

// Either process may send and receive. child_receive gives the number of bytes that came, 0 once
// the other process has ended, or -1 on failure, with ETIMEDOUT if nothing came in time.
bool child_send(const struct child *other, const void *bytes, size_t size);
ptrdiff_t child_receive(const struct child *other, void *out, size_t room, double microseconds);

// Waits `microseconds` at most. If the child has ended, `how` says how, in words.
bool child_await_end(struct child *child, double microseconds, char *how, size_t room);

// Kills the child, if it still runs.
void child_close(struct child *child);
