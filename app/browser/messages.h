// What a tab and the server say to each other in JSON. page.js has the other half.
#pragma once

#include "base/input.h"

#define LARGEST_TAB_SIDE 4096
#define LONGEST_MESSAGE 256

struct tab {
    struct extent size; // In its screen's pixels.
    float scale;
};

struct message {
    enum message_kind {
        MESSAGE_ANSWER,
        MESSAGE_TAB,
        MESSAGE_EVENT,
        MESSAGE_CONTROL,
    } kind;
    struct tab tab;
    struct event event;
    int control;
    double value;
};

// Gives false unless the message is one that the page could have sent.
bool message_parse(const char *text, size_t bytes, struct message *out);

// The caller frees the result, which is NULL if there is no memory.
char *message_of_state(const struct control_list *list, const char *title,
                       const char *under_pointer);
