// Reads numbers out of a file in memory that may be cut short, or lie about its lengths.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

struct bytes {
    const uint8_t *data;
    size_t size;
};

// Whether the bytes at `offset` spell a string literal, which may hold zeros.
#define HAS_AT(bytes, offset, literal) bytes_match(bytes, offset, literal, sizeof(literal) - 1)

static inline bool bytes_match(struct bytes bytes, size_t offset, const char *text, size_t length)
{
    return bytes.size >= offset + length && !memcmp(bytes.data + offset, text, length);
}

// What is left from `offset` on, which may be nothing.
static inline struct bytes bytes_from(struct bytes bytes, uint64_t offset)
{
    return offset < bytes.size ? (struct bytes){bytes.data + offset, bytes.size - offset}
                               : (struct bytes){0};
}

// Reading past the end gives zeros.
static inline uint8_t byte_at(struct bytes bytes, uint64_t offset)
{
    return offset < bytes.size ? bytes.data[offset] : 0;
}

static inline uint32_t big_endian_at(struct bytes bytes, uint64_t offset, int length)
{
    uint32_t value = 0;
    for (int i = 0; i < length; i++)
        value = value << 8 | byte_at(bytes, offset + i);
    return value;
}

static inline uint32_t little_endian_at(struct bytes bytes, uint64_t offset, int length)
{
    uint32_t value = 0;
    for (int i = 0; i < length; i++)
        value |= (uint32_t)byte_at(bytes, offset + i) << 8 * i;
    return value;
}

// A cursor can go past the end, so a walk can check once, when it is done.
struct cursor {
    struct bytes file;
    uint64_t at;
};

static inline bool cursor_has(const struct cursor *cursor, uint64_t count)
{
    return cursor->at + count <= cursor->file.size;
}

static inline uint8_t cursor_peek(const struct cursor *cursor)
{
    return byte_at(cursor->file, cursor->at);
}

static inline uint8_t cursor_take(struct cursor *cursor)
{
    return byte_at(cursor->file, cursor->at++);
}

static inline uint32_t cursor_take_big_endian(struct cursor *cursor, int length)
{
    cursor->at += length;
    return big_endian_at(cursor->file, cursor->at - length, length);
}

// Moves past the next `end`, and gives what came before it.
static inline struct bytes cursor_take_until(struct cursor *cursor, uint8_t end)
{
    struct bytes taken = bytes_from(cursor->file, cursor->at);
    const uint8_t *found = taken.data ? memchr(taken.data, end, taken.size) : NULL;
    if (found)
        taken.size = (size_t)(found - taken.data);
    cursor->at += taken.size + 1;
    return taken;
}
