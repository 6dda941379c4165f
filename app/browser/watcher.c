#include "browser/watcher.h"

#include <string.h>

#include "base/clock.h"

#define REST_US 150e3
// LATE_US and PROMPT_US are an answer's delay beyond the link's own round trip.
#define LATE_US 70e3
#define PROMPT_US 25e3
#define PROMPT_ANSWERS_TO_REFINE 30

static const struct coarseness levels[] = {{85, 1}, {55, 1}, {70, 2}, {45, 2}, {55, 4}, {40, 8}};

struct coarseness watcher_coarseness(const struct watcher *watcher)
{
    return levels[watcher->level];
}

static struct piece_header piece_of(enum piece_kind kind, struct extent size, uint32_t first,
                                    uint32_t end)
{
    const uint32_t bottom = end * STRIP_ROWS < size.height ? end * STRIP_ROWS : size.height;
    return (struct piece_header){kind, size, first * STRIP_ROWS, bottom - first * STRIP_ROWS};
}

bool watcher_choose(const struct watcher *watcher, const struct served_picture *picture,
                    struct piece_header *out, double *wait_us)
{
    const double now = clock_us();
    uint32_t first = MOST_STRIPS, end = 0, rested = MOST_STRIPS;
    for (uint32_t strip = strip_count(picture->size); strip-- > 0;) {
        const double rests_in = fmax(picture->changed_at[strip], watcher->input_at) + REST_US - now;
        if (watcher->strip_versions[strip] != picture->strip_versions[strip]) {
            first = strip;
            end = end > 0 ? end : strip + 1;
        } else if (!watcher->is_exact[strip] && rests_in <= 0) {
            rested = strip;
        } else if (!watcher->is_exact[strip]) {
            *wait_us = fmin(*wait_us, rests_in);
        }
    }
    if (watcher->quickest_us == 0)
        *out = (struct piece_header){.kind = PIECE_PROBE};
    else if (end > 0)
        *out = piece_of(PIECE_JPEG, picture->size, first, end);
    else if (rested < MOST_STRIPS)
        *out = piece_of(PIECE_PNG, picture->size, rested, rested + 1);
    else
        return false;
    return true;
}

void watcher_note_sent(struct watcher *watcher, const struct served_picture *picture,
                       struct piece_header header)
{
    watcher->unanswered[watcher->unanswered_count++] =
        (struct unanswered){clock_us(), header.kind == PIECE_JPEG ? watcher->level : -1};
    for (uint32_t row = header.top; header.kind != PIECE_DOWNLOAD && row < header.top + header.rows;
         row += STRIP_ROWS) {
        watcher->strip_versions[row / STRIP_ROWS] = picture->strip_versions[row / STRIP_ROWS];
        watcher->is_exact[row / STRIP_ROWS] = header.kind == PIECE_PNG;
    }
}

bool watcher_note_answer(struct watcher *watcher)
{
    if (watcher->unanswered_count == 0)
        return false;
    const struct unanswered piece = watcher->unanswered[0];
    const double took_us = fmax(clock_us() - piece.sent_at, 1);
    memmove(watcher->unanswered, watcher->unanswered + 1,
            (size_t)--watcher->unanswered_count * sizeof piece);
    watcher->quickest_us = watcher->quickest_us > 0 ? fmin(watcher->quickest_us, took_us) : took_us;
    if (piece.level != watcher->level)
        return true;

    const double delay_us = took_us - watcher->quickest_us;
    watcher->prompt_count = delay_us < PROMPT_US ? watcher->prompt_count + 1 : 0;
    if (delay_us > LATE_US && watcher->level + 1 < (int)COUNT_OF(levels)) {
        watcher->level++;
    } else if (watcher->prompt_count >= PROMPT_ANSWERS_TO_REFINE && watcher->level > 0) {
        watcher->level--;
        watcher->prompt_count = 0;
    }
    return true;
}
