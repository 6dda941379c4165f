// Files, where POSIX and Windows differ. Names are UTF-8 on Windows. A failure leaves its cause in
// errno.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#ifdef _WIN32
#define getc_unlocked _getc_nolock
#endif

#define PATH_BYTES 4096
#define NAME_BYTES 1024 // Of a name with no folder.

// The part of a path that follows its last folder.
const char *os_name_in_path(const char *path);

struct file_facts {
    enum file_kind {
        KIND_UNKNOWN, // It could not be examined.
        KIND_ORDINARY,
        KIND_PIPE,
        KIND_DEVICE,
        KIND_OTHER,
    } kind;
    uint64_t volume, number; // Together they tell one ordinary file from every other.
    uint64_t bytes;
    unsigned permissions;
    bool is_writable; // Only os_facts_of_name is sure to set it.
};

struct file_facts os_facts_of_name(const char *name); // It follows links.
struct file_facts os_facts_of_descriptor(int fd);

// A link to nothing also counts as taking the name.
bool os_name_is_taken(const char *name);

// The open descriptor that /dev/stdout, /dev/fd/3 and the like name, or -1.
int os_descriptor_named(const char *name);

// Both give binary files, which no program that this one starts inherits.
FILE *os_open(const char *name, bool is_for_writing);
int os_duplicate(int fd);

bool os_is_terminal(int fd);

// After a write has failed: whether the cause is that a pipe's reader has left, and a signal has
// already said so.
bool os_has_signalled_broken_pipe(void);

ptrdiff_t os_write_at(int fd, const void *bytes, size_t size, int64_t offset);
bool os_write_to_disk(int fd);

// Where a file is or will be, with links followed. It stays right if the current folder changes.
struct os_place {
    union {
        int fd;
        void *path;
    } folder;
    char name[NAME_BYTES];
};

bool os_place_open(struct os_place *place, const char *path);
void os_place_close(struct os_place *place);
bool os_places_are_same(const struct os_place *a, const struct os_place *b);

// In all three, `name` is another file in the place's folder. Creating fails if that name is taken,
// and gives the new file the permissions of `model` if that is an ordinary file. The new file may
// be moved while it is open.
int os_create_beside(const struct os_place *place, const char *name, struct file_facts model);
void os_remove_beside(const struct os_place *place, const char *name);
bool os_move_into_place(const struct os_place *place, const char *name);

// Once the stream is closed, `data` has what was written to it. Free `data` even on failure.
struct os_memory_file {
    FILE *stream;
    char *data;
    size_t size;
};

bool os_memory_file_open(struct os_memory_file *file);
bool os_memory_file_close(struct os_memory_file *file); // It fails if any write has.

// Maps a file's bytes into memory. Changing a mapped byte leaves the file as it is.
void *os_map(int fd, size_t bytes);
bool os_change_mapped_byte(const uint8_t *byte, uint8_t value);
void os_unmap(const void *start, size_t bytes);
