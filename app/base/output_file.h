// A file that appears whole or not at all. It is written under another name and then renamed, so an
// existing file survives any failure. A device, a pipe or an open descriptor is written to
// directly.
#pragma once

#include "base/status.h"
#include "os/files.h"

struct output_file {
    FILE *stream;
    char name[PATH_BYTES]; // As the user gave it.

    // The rest is only for an ordinary file, which is not written to directly.
    bool is_ordinary;
    struct os_place place;
    char temporary[32]; // Empty unless such a file exists.
    struct file_facts replaced;
};

// Keeps the standard output for the one file that names it. What is printed then goes to stderr.
enum status output_file_reserve_stdout(void);

// A path that cannot be written is STATUS_BAD_INPUT.
enum status output_file_open(struct output_file *file, const char *path);

// Opens an option's file, but leaves nothing on the disk until output_file_begin, so that a run
// that is killed meanwhile leaves no litter. The name must have the extension unless it is a device
// or pipe. Otherwise `--timings photo.jpg`, with the CSV's name forgotten, would replace the photo.
enum status output_file_claim(struct output_file *file, const char *path, const char *option,
                              const char *extension);

// Gives a claimed file an empty stream. After output_file_publish, it begins a replacement.
enum status output_file_begin(struct output_file *file);

static inline bool output_file_is_claimed(const struct output_file *file)
{
    return file->stream || file->is_ordinary;
}

// Whether both are claimed, and one would replace the other.
bool output_files_collide(const struct output_file *a, const struct output_file *b);

// Records the failure that errno describes. If a pipe's reader has left, this returns STATUS_OK:
// the reader has had all that it wants, and SIGPIPE then ends the program's run in good order.
enum status output_file_failure(const struct output_file *file);

// Gives the file its name, and leaves it open. It fails if any write to the stream has.
enum status output_file_publish(struct output_file *file);

// Both close the file. Committing publishes it once it is on the disk. Discarding removes it unless
// it has been published, and does nothing to a file that is not claimed.
enum status output_file_commit(struct output_file *file);
void output_file_discard(struct output_file *file);
