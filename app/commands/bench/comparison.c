#include "commands/bench/comparison.h"

#include <stdlib.h>

#include "base/clock.h"
#include "base/text.h"
#include "commands/bench/pixels.h"
#include "commands/interrupt.h"
#include "engine/changes.h"
#include "engine/frames.h"

#define WARM_UP_US 40e3
#define TURN_US 160e3

// A path that has used this much a round sits out the rounds after its second.
#define ALLOWANCE_US 500e3

// In new images and with no exposure yet, so that nothing is left over from the timed frames.
static enum status take_picture(struct session *session, uint8_t *pixels)
{
    const struct frame_request request = {.seconds = 1, .copy_to = pixels, .is_unrecorded = true};
    session->board.forgets_exposure = true;
    TRY(change_size(session, session->board.size));
    TRY(frames_submit(session, request));
    return frames_drain(session);
}

enum status comparison_create(struct comparison *comparison, struct session *session,
                              uint32_t paths)
{
    comparison->paths = paths;
    comparison->expected = calloc(extent_pixels(session->board.size), DISPLAY_PIXEL_BYTES);
    comparison->actual = calloc(extent_pixels(session->board.size), DISPLAY_PIXEL_BYTES);
    return comparison->expected && comparison->actual ? take_picture(session, comparison->expected)
                                                      : FAIL_NO_MEMORY();
}

void comparison_destroy(struct comparison *comparison)
{
    free(comparison->expected);
    free(comparison->actual);
    *comparison = (struct comparison){0};
}

// At least this many frames, for at least this long.
static enum status submit_for(struct session *session, struct frame_request request,
                              uint64_t frames, double microseconds)
{
    const double until = clock_us() + microseconds;
    for (uint64_t i = 0; (i < frames || clock_us() < until) && !interrupt_has_come(); i++)
        TRY(frames_submit(session, request));
    return STATUS_OK;
}

// Unrecorded frames on both sides keep the queue as full for the first and last as for the rest.
static enum status take_turn(struct session *session, uint32_t round)
{
    const struct options *options = &session->options;
    const struct frame_request padding = {.is_unrecorded = true};
    const struct frame_request timed = {.round = round};
    // The cpu path does one frame at a time, and is too slow to spare any.
    const bool is_queued = session->board.current != PATH_CPU;
    const uint64_t queue = is_queued ? options->in_flight : 0;

    TRY(submit_for(session, padding, 2 * queue + 1, WARM_UP_US));
    TRY(options->frames > 0 ? submit_for(session, timed, options->frames, 0)
                            : submit_for(session, timed, 4 * queue + 2, TURN_US));
    TRY(submit_for(session, padding, is_queued ? queue : options->lag, 0));
    return frames_drain(session);
}

static enum status check_pixels(const struct comparison *comparison, struct session *session)
{
    const struct conditions conditions = session_conditions(session);
    const struct group *group = results_find(&session->recorder.results, &conditions);
    const enum path_id id = session->board.current;
    if (!group || !group->series[id])
        return STATUS_OK; // It was interrupted before its first frame.
    TRY(take_picture(session, comparison->actual));
    const bool is_drawn_alike = conditions.is_picture || id != PATH_GL;
    group->series[id]->pixels =
        pixels_compare(comparison->actual, comparison->expected, conditions.size, is_drawn_alike);
    return STATUS_OK;
}

// A path that has started can still fail at this size. It is listed, and the others go on.
static enum status try_path(struct session *session, enum path_id id)
{
    struct switchboard *board = &session->board;
    if (board->current == id || *board->refusals[id])
        return STATUS_OK;
    TRY(switchboard_switch(board, id));
    if (board->current == id)
        return STATUS_OK;
    if (id == PATH_SHADER)
        return FAIL(STATUS_FAILED, "the floor cannot be measured: %s", board->refusals[id]);
    const struct conditions conditions = session_conditions(session);
    char *reason = session->recorder.results.unavailable[id];
    snprintf(reason, REASON_BYTES, "on %s: %s", conditions_text(&conditions).text,
             board->refusals[id]);
    return STATUS_OK;
}

enum status comparison_run(const struct comparison *comparison, struct session *session,
                           struct progress *progress)
{
    const struct conditions conditions = session_conditions(session);
    const uint32_t rounds = session->options.bench.rounds;
    const double allowance = session->options.frames > 0 ? INFINITY : rounds * ALLOWANCE_US;
    double used[PATH_ID_COUNT] = {0};
    progress_begin(progress, conditions_text(&conditions).text);

    for (uint32_t round = 1; round <= rounds; round++) {
        for (unsigned turn = 0; turn < PATH_ID_COUNT && !interrupt_has_come(); turn++) {
            // Back and forth, so that no path always inherits the GPU from the same one.
            const enum path_id id = round % 2 ? turn : PATH_ID_COUNT - 1 - turn;
            if (!set_has(comparison->paths, id) || (round > 2 && used[id] > allowance))
                continue;
            progress_show(progress, round, rounds, path_names[id]);
            const double started_at = clock_us();
            TRY(try_path(session, id));
            if (session->board.current != id)
                continue;
            TRY(take_turn(session, round));
            if (round == 1)
                TRY(check_pixels(comparison, session));
            used[id] += clock_us() - started_at;
        }
    }
    return STATUS_OK;
}
