#include "engine/hud/graph.h"

#include <math.h>

#define HEADROOM 1.25f

// With vsync a frame is nearly all waiting. The scale then follows the stages, and cuts the rest
// off.
#define MOST_IDLE_TO_WORK 3.0f

// From Okabe and Ito's palette, which stays distinct with colour blindness.
const struct colour stage_colours[STAGE_COUNT] = {
    [STAGE_RENDER] = {86, 180, 233, 255},   [STAGE_PASS] = {240, 228, 66, 255},
    [STAGE_EFFECTS] = {0, 190, 138, 255},   [STAGE_HANDOFF] = {230, 159, 0, 255},
    [STAGE_PRESENT] = {204, 121, 167, 255},
};
static const struct colour idle_colour = {120, 126, 140, 130};

// Rounds up to 1, 1.5, 2, 3, 5, 7 or 10 times a power of ten, so that the scale seldom moves.
static double rounded_up(double value)
{
    static const double steps[] = {1, 1.5, 2, 3, 5, 7};
    const double decade = pow(10, floor(log10(value)));
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        if (value <= steps[i] * decade)
            return steps[i] * decade;
    }
    return 10 * decade;
}

static double top_us(const struct figures *figures)
{
    double work = 0;
    for (int stage = 0; stage < STAGE_COUNT; stage++)
        work += fmax(figures->stages[stage], 0);
    return rounded_up(HEADROOM * fmax(fmin(fmax(figures->p50, work), MOST_IDLE_TO_WORK * work), 1));
}

// `bar` is the full height, which stands for `top`.
static void paint_bar(struct canvas canvas, struct box bar, const struct sample *sample, double top)
{
    double sum = 0;
    int filled = 0;
    for (int stage = 0; stage <= STAGE_COUNT; stage++) {
        const bool is_idle = stage == STAGE_COUNT;
        sum = fmax(sum, is_idle ? sample->frame : sum + sample->stages[stage]);
        const int reach = (int)lround(fmin(sum / top, 1) * bar.height);
        canvas_fill(canvas,
                    (struct box){bar.x, bar.y + bar.height - reach, bar.width, reach - filled},
                    is_idle ? idle_colour : stage_colours[stage]);
        filled = reach;
    }
}

void graph_paint(struct canvas canvas, struct font *font, struct box box,
                 const struct history *history)
{
    canvas_fill(canvas, box, COLOUR_FAINT);
    if (history->count == 0)
        return;

    const double top = top_us(&history->figures[history->path]);
    const int bar_width = (font->cell_width + 2) / 4;
    for (int age = 0; age < box.width / bar_width && history_sample(history, (uint64_t)age);
         age++) {
        const struct box bar = {box.x + box.width - (age + 1) * bar_width, box.y, bar_width,
                                box.height};
        paint_bar(canvas, bar, history_sample(history, (uint64_t)age), top);
    }

    char label[32];
    snprintf(label, sizeof label, " %g ms ", top / 1e3);
    const struct box corner = {box.x, box.y, text_length(label) * font->cell_width,
                               font->line_height};
    canvas_fill(canvas, corner, COLOUR_PANEL);
    canvas_write(canvas, font, corner, COLOUR_QUIET, label);
}
