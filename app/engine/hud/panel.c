#include "engine/hud/panel.h"

#include <math.h>
#include <string.h>

#include "base/text.h"
#include "engine/hud/graph.h"

#define COLUMNS 62
#define GRAPH_LINES 4
#define NAME_COLUMNS 9
#define NUMBER_COLUMNS 7
#define CELL_BYTES 16

static const struct {
    const char *name;
    int columns;
} stage_headings[STAGE_COUNT] = {
    {"render", 7}, {"pass", 7}, {"effects", 8}, {"hand-off", 9}, {"present", 8}};

// A row says this until it has figures.
static const char *const path_meanings[PATH_COUNT] = {
    [PATH_VULKAN] = "Vulkan shares its images with CUDA",
    [PATH_GL] = "OpenGL shares its images with CUDA",
    [PATH_INLINE] = "Vulkan launches the CUDA kernels itself",
    [PATH_COPY] = "frames are copied to CUDA through the host",
    [PATH_CPU] = "no CUDA: the CPU runs the effects",
};

// Writes from left to right and from top to bottom.
struct pen {
    struct canvas canvas;
    struct font *font;
    int left, right;
    int x, y;
};

static void put(struct pen *pen, struct colour colour, const char *text)
{
    canvas_write(pen->canvas, pen->font, (struct box){pen->x, pen->y, pen->right - pen->x, 0},
                 colour, text);
    pen->x += text_length(text) * pen->font->cell_width;
}

static void put_in_column(struct pen *pen, int columns, struct colour colour, const char *text)
{
    pen->x += (columns - text_length(text)) * pen->font->cell_width;
    put(pen, colour, text);
}

static void put_at_right(struct pen *pen, struct colour colour, const char *text)
{
    pen->x = pen->right;
    put_in_column(pen, 0, colour, text);
}

static void end_line(struct pen *pen)
{
    pen->x = pen->left;
    pen->y += pen->font->line_height;
}

struct cell {
    char text[CELL_BYTES];
};

// About three figures.
static struct cell number(double value)
{
    struct cell cell = {"-"};
    const double size = fabs(value);
    if (isfinite(value))
        snprintf(cell.text, sizeof cell.text, "%.*f", (size < 100) + (size < 10) + (size < 1),
                 value);
    return cell;
}

static struct cell rate_of(const struct figures *figures)
{
    return number(figures->is_measured ? figures->frames_per_second : NAN);
}

// Mesa puts its details after the name, in brackets.
static int short_name_length(const char *gpu)
{
    const char *details = strstr(gpu, " (");
    return (int)(details ? (size_t)(details - gpu) : strlen(gpu));
}

static void paint_heading(struct pen *pen, struct fonts *fonts, const struct hud_contents *contents,
                          const struct figures *figures)
{
    char text[640];
    pen->font = &fonts->heading;
    put(pen, COLOUR_ACCENT, path_names[contents->settings.path]);
    snprintf(text, sizeof text, "%s fps", rate_of(figures).text);
    put_at_right(pen, COLOUR_TEXT, text);
    end_line(pen);

    pen->font = &fonts->body;
    // OpenGL adds to the name that CUDA gives the same GPU.
    if (!starts_with(contents->gpu, contents->cuda_gpu))
        snprintf(text, sizeof text, "%.*s + %s", short_name_length(contents->gpu), contents->gpu,
                 contents->cuda_gpu);
    else
        snprintf(text, sizeof text, "%s", contents->gpu);
    put(pen, COLOUR_QUIET, text);
    end_line(pen);

    snprintf(text, sizeof text, "%ux%u", contents->settings.size.width,
             contents->settings.size.height);
    put(pen, COLOUR_QUIET, text);
    snprintf(text, sizeof text, "P50 %s ms   P99 %s ms", number(figures->p50 / 1e3).text,
             number(figures->p99 / 1e3).text);
    if (figures->is_measured)
        put_at_right(pen, COLOUR_TEXT, text);
    end_line(pen);
}

static bool has_column(const struct hud_contents *contents, int stage)
{
    return stage != STAGE_PASS || pass_exists(&contents->settings.pass);
}

// The stages' names are also the graph's legend.
static void paint_table_head(struct pen *pen, const struct hud_contents *contents)
{
    put(pen, COLOUR_QUIET, "path");
    pen->x = pen->left + NAME_COLUMNS * pen->font->cell_width;
    put_in_column(pen, NUMBER_COLUMNS, COLOUR_QUIET, "fps");
    put_in_column(pen, NUMBER_COLUMNS, COLOUR_QUIET, "P50");
    put_in_column(pen, NUMBER_COLUMNS, COLOUR_QUIET, "P99");
    for (int stage = 0; stage < STAGE_COUNT; stage++) {
        if (has_column(contents, stage))
            put_in_column(pen, stage_headings[stage].columns, stage_colours[stage],
                          stage_headings[stage].name);
    }
    end_line(pen);
}

static bool has_row(const struct hud_contents *contents, const struct history *history,
                    enum path_id id)
{
    return contents->is_program || id == contents->settings.path ||
           history->figures[id].is_measured || *contents->refusals[id];
}

static void paint_row(struct pen *pen, const struct hud_contents *contents, enum path_id id,
                      const struct history *history)
{
    const struct figures *figures = &history->figures[id];
    const bool is_in_force = history_is_current(history, id) && !*contents->refusals[id];
    struct colour colour = is_in_force ? COLOUR_TEXT : COLOUR_QUIET;
    char name[CELL_BYTES];
    snprintf(name, sizeof name, "%u %s%s", id + 1, path_names[id],
             figures->is_measured && !is_in_force && id != contents->settings.path ? "*" : "");
    put(pen, id == contents->settings.path ? COLOUR_ACCENT : colour, name);
    pen->x = pen->left + NAME_COLUMNS * pen->font->cell_width;

    if (*contents->refusals[id]) {
        put(pen, colour, contents->refusals[id]);
    } else if (figures->is_measured) {
        put_in_column(pen, NUMBER_COLUMNS, colour, number(figures->frames_per_second).text);
        put_in_column(pen, NUMBER_COLUMNS, colour, number(figures->p50 / 1e3).text);
        put_in_column(pen, NUMBER_COLUMNS, colour, number(figures->p99 / 1e3).text);
        for (int stage = 0; stage < STAGE_COUNT; stage++) {
            if (has_column(contents, stage))
                put_in_column(pen, stage_headings[stage].columns, colour,
                              number(figures->stages[stage] / 1e3).text);
        }
    } else {
        put(pen, colour, path_meanings[id]);
    }
    end_line(pen);
}

// The lines for more effects and for sharing are shown only while they have something to say.

static bool has_more_effects(const struct effects *effects)
{
    return effects->kernel.version > 0 || effects->blur != BLUR_NONE || effects->lut ||
           effects->sharpens;
}

static void paint_more_effects(struct pen *pen, const struct effects *effects)
{
    char text[128] = "";
    APPEND(text, "%s", effects->kernel.version > 0 ? "your kernel  " : "");
    if (effects->blur != BLUR_NONE)
        APPEND(text, "blur %s  ", blur_text(effects).text);
    APPEND(text, "%s", effects->lut ? "LUT  " : "");
    if (effects->sharpens)
        APPEND(text, "sharpen %.3g", effects->sharpness);
    put(pen, COLOUR_QUIET, text);
    end_line(pen);
}

static bool is_sharing(const struct sharing *sharing)
{
    return sharing_has_schedule(sharing) || sharing->policy != POLICY_NONE || sharing->graph;
}

static void paint_sharing(struct pen *pen, const struct hud_contents *contents,
                          const struct history *history)
{
    struct sharing sharing = contents->settings.sharing;
    sharing.green_sms = contents->green_sms;
    char text[128] = "";
    APPEND(text, "isolate %s%s", policy_text(&sharing).text, sharing.graph ? "  graph" : "");
    if (history->deadlines.turns > 0)
        APPEND(text, "  missed %.1f%%", deadline_stats_missed_percent(&history->deadlines));
    if (sharing.background_us > 0)
        APPEND(text, "  waves/s %s", number(deadline_stats_waves_per_s(&history->deadlines)).text);
    put(pen, COLOUR_QUIET, text);
    end_line(pen);
}

static void paint_settings(struct pen *pen, const struct hud_contents *contents,
                           const struct history *history)
{
    const struct effects *effects = &contents->settings.effects;
    char exposure[CELL_BYTES] = "auto";
    if (!effects->auto_exposure)
        snprintf(exposure, sizeof exposure, "%+.3g", effects->exposure_stops);
    char text[128];
    snprintf(text, sizeof text, "exposure %s  bloom %.3g  tonemap %s", exposure, effects->bloom,
             tonemap_names[effects->tonemap]);
    put(pen, COLOUR_QUIET, text);
    put_at_right(pen, COLOUR_QUIET, "times in ms");
    end_line(pen);

    if (has_more_effects(effects))
        paint_more_effects(pen, effects);
    if (is_sharing(&contents->settings.sharing))
        paint_sharing(pen, contents, history);
    put(pen, COLOUR_QUIET, contents->settings.vsync ? "vsync on" : "vsync off");
    put(pen, COLOUR_ACCENT, contents->is_paused ? "   paused" : "");
    put(pen, COLOUR_ACCENT, contents->is_capturing ? "   capturing" : "");
    put(pen, COLOUR_ACCENT, contents->is_measuring ? "   measuring" : "");
    put_at_right(pen, COLOUR_QUIET, "F1 for keys");
}

enum status panel_paint_label(struct overlay *overlay, struct font *font, int x, int y,
                              const char *text)
{
    const int width = text_length(text) * font->cell_width;
    struct canvas canvas;
    TRY(canvas_add(overlay, (struct box){x, y, width, font->line_height}, COLOUR_PANEL, &canvas));
    canvas_write(canvas, font, (struct box){.width = width}, COLOUR_TEXT, text);
    return STATUS_OK;
}

static enum status paint_badge(struct overlay *overlay, struct font *font,
                               const struct hud_contents *contents, const struct figures *figures)
{
    char text[64];
    snprintf(text, sizeof text, " %s %s fps ", path_names[contents->settings.path],
             rate_of(figures).text);
    return panel_paint_label(overlay, font, 0, 0, text);
}

// Gives the rows of the table that the pen is about to write, in a panel whose corner is at
// (corner, corner). The row under the pointer is lit, to show that it takes a click.
static struct click_rows offer_rows(const struct pen *pen, const struct input *input, int corner)
{
    const int line = pen->font->line_height, width = pen->canvas.width;
    const struct click_rows rows = {{corner, corner + pen->y, width, line}, PATH_COUNT};
    const int row = input->has_pointer ? input_row_under_pointer(input, rows) : 0;
    if (row > 0)
        canvas_fill(pen->canvas, (struct box){0, pen->y + (row - 1) * line, width, line},
                    COLOUR_FAINT);
    return rows;
}

enum status panel_paint(struct overlay *overlay, struct fonts *fonts,
                        const struct hud_contents *contents, const struct history *history,
                        struct click_rows *path_rows)
{
    const struct figures none = {0};
    const struct figures *own = history_is_current(history, contents->settings.path)
                                    ? &history->figures[contents->settings.path]
                                    : &none;
    const int space = spacing_of(fonts);
    const int line = fonts->body.line_height;
    const int gap = line / 3;
    const int width =
        (COLUMNS + has_column(contents, STAGE_PASS) * stage_headings[STAGE_PASS].columns) *
        fonts->body.cell_width;
    int lines = 2 + GRAPH_LINES + 1 + 2; // Heading, graph, table head, settings.
    lines += contents->is_program + has_more_effects(&contents->settings.effects) +
             is_sharing(&contents->settings.sharing);
    for (enum path_id id = 0; id < PATH_COUNT; id++)
        lines += has_row(contents, history, id);
    const int height = fonts->heading.line_height + lines * line + 3 * gap;
    if (width + 4 * space > (int)contents->settings.size.width ||
        height + 4 * space > (int)contents->settings.size.height)
        return paint_badge(overlay, &fonts->body, contents, own);

    struct pen pen = {.left = space, .right = space + width, .x = space, .y = space - gap};
    TRY(canvas_add(overlay,
                   (struct box){space, space, width + 2 * space, height + 2 * (space - gap)},
                   COLOUR_PANEL, &pen.canvas));
    paint_heading(&pen, fonts, contents, own);
    graph_paint(pen.canvas, pen.font,
                (struct box){pen.left, pen.y + gap, width, GRAPH_LINES * line}, history);
    pen.y += GRAPH_LINES * line + 2 * gap;
    paint_table_head(&pen, contents);
    if (contents->is_program)
        *path_rows = offer_rows(&pen, contents->input, space);
    for (enum path_id id = 0; id < PATH_COUNT; id++) {
        if (has_row(contents, history, id))
            paint_row(&pen, contents, id, history);
    }
    pen.y += gap;
    if (contents->is_program) {
        put(&pen, COLOUR_ACCENT, "Press Tab or click a path to change how frames reach CUDA.");
        end_line(&pen);
    }
    paint_settings(&pen, contents, history);
    return STATUS_OK;
}
