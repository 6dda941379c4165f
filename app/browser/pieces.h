// Encodes the messages that carry pixels to a tab. Each is a piece_header, then a JPEG or a PNG.
#pragma once

#include "base/extent.h"
#include "gpu/memory/block.h"

#define ROOM_BEFORE_MESSAGE 32 // For the WebSocket's own header.

struct piece_header {
    enum piece_kind {
        PIECE_PROBE, // Nothing follows. It only times the link.
        PIECE_JPEG,  // It may be smaller than its place, and is then stretched.
        PIECE_PNG,
        PIECE_DOWNLOAD, // A PNG to save.
    } kind;
    struct extent size; // Of the frame.
    uint32_t top, rows;
};

struct coarseness {
    int quality; // JPEG's.
    uint32_t shrink;
};

// Zeroed, it is ready.
struct encoder {
    void *turbo;
    struct block *scratch, *message;
    size_t bytes; // Of the last message.
};

static inline unsigned char *encoder_message(const struct encoder *encoder)
{
    return (unsigned char *)encoder->message->address + ROOM_BEFORE_MESSAGE;
}

// `frame` is all of the frame's RGBA8.
enum status encode_piece(struct encoder *encoder, struct piece_header header, const uint8_t *frame,
                         struct coarseness coarseness);
enum status encode_text(struct encoder *encoder, const char *text);
void encoder_destroy(struct encoder *encoder);
