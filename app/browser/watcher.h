// Decides what one tab is sent next.
//
// The tab answers each piece once it has drawn it, and only two may be unanswered, so no queue
// builds up. If the answers are late, the JPEGs get coarser. A strip that stops changing is sent as
// a PNG.
#pragma once

#include "browser/picture.h"
#include "browser/pieces.h"

#define MOST_UNANSWERED 2

// Zeroed, it has been sent nothing.
struct watcher {
    uint32_t strip_versions[MOST_STRIPS];
    bool is_exact[MOST_STRIPS];
    double input_at; // On clock_us(). Input makes the PNGs wait.

    struct unanswered {
        double sent_at;
        int level; // The JPEG's level of coarseness, or -1 for any other piece.
    } unanswered[MOST_UNANSWERED];
    int unanswered_count;
    double quickest_us; // The quickest answer's time, or 0 before the first answer.
    int level, prompt_count;
};

static inline bool watcher_is_ready(const struct watcher *watcher)
{
    return watcher->unanswered_count < (watcher->quickest_us > 0 ? MOST_UNANSWERED : 1);
}

// Call this only if watcher_is_ready. It gives false if nothing is due, and then lowers *wait_us to
// the time until something will be, unless that is never.
bool watcher_choose(const struct watcher *watcher, const struct served_picture *picture,
                    struct piece_header *out, double *wait_us);
struct coarseness watcher_coarseness(const struct watcher *watcher);

void watcher_note_sent(struct watcher *watcher, const struct served_picture *picture,
                       struct piece_header header);
// Gives false if no piece was awaiting an answer.
bool watcher_note_answer(struct watcher *watcher);
