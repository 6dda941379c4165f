#include "engine/hud/hud.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/utf8.h"
#include "engine/hud/labels.h"
#include "engine/hud/panel.h"
#include "engine/hud/widgets.h"

#define PAINT_INTERVAL_US 100e3
#define MESSAGE_LEAST_US 3e6
#define MESSAGE_US_PER_CHARACTER 40e3
#define MESSAGE_COLUMNS 90
#define MESSAGE_LINES 8
#define HELP_KEY_COLUMNS 13
#define HELP_COLUMNS 38
#define SMALL_FRAME_WIDTH 900 // At scale 1. Narrower frames get smaller text.

static void close_fonts(struct fonts *fonts)
{
    font_close(&fonts->body);
    font_close(&fonts->heading);
}

void hud_destroy(struct hud *hud)
{
    close_fonts(&hud->fonts);
    free(hud->overlay.pixels);
    hud->overlay = (struct overlay){0};
}

void hud_say(struct hud *hud, const char *message)
{
    snprintf(hud->message, sizeof hud->message, "%s", message);
    const double characters = fmin(text_length(message), MESSAGE_COLUMNS * MESSAGE_LINES);
    hud->message_ends_at = clock_us() + MESSAGE_LEAST_US + MESSAGE_US_PER_CHARACTER * characters;
    hud_hurry(hud);
}

void hud_hurry(struct hud *hud)
{
    hud->due_at = 0;
}

bool hud_is_hurried(const struct hud *hud)
{
    return hud->due_at == 0;
}

bool hud_is_due(const struct hud *hud)
{
    return clock_us() >= hud->due_at;
}

const struct overlay *hud_overlay(const struct hud *hud)
{
    return hud->overlay.patch_count > 0 ? &hud->overlay : NULL;
}

static enum status fit_fonts(struct hud *hud, const struct hud_contents *contents)
{
    struct fonts *fonts = &hud->fonts;
    const double scale = fmin(fmax(contents->scale, 1), 8);
    const int cell =
        (int)lround((contents->settings.size.width < SMALL_FRAME_WIDTH * scale ? 7 : 8) * scale);
    if (cell == fonts->body.cell_width)
        return STATUS_OK;
    close_fonts(fonts);
    TRY(font_open(&fonts->body, cell));
    return font_open(&fonts->heading, cell * 7 / 4);
}

static enum status paint_split(struct hud *hud, const struct hud_contents *contents)
{
    static const char before[] = " before ";
    struct font *font = &hud->fonts.body;
    const int cell = font->cell_width;
    const int height = (int)contents->settings.size.height;
    struct canvas line;
    TRY(canvas_add(&hud->overlay, (struct box){contents->split - 1, 0, 2, height}, COLOUR_TEXT,
                   &line));
    TRY(panel_paint_label(&hud->overlay, font, contents->split - (text_length(before) + 1) * cell,
                          height * 3 / 4, before));
    return panel_paint_label(&hud->overlay, font, contents->split + cell, height * 3 / 4,
                             " after ");
}

static enum status paint_help(struct hud *hud, const struct hud_contents *contents)
{
    struct font *font = &hud->fonts.body;
    const int space = spacing_of(&hud->fonts);
    const int width = HELP_COLUMNS * font->cell_width + 2 * space;
    const struct box place = {(int)fmax((int)contents->settings.size.width - width - space, 0),
                              space, width, contents->help_count * font->line_height + 2 * space};
    struct canvas canvas;
    struct colour ground = COLOUR_PANEL;
    ground.alpha = UINT8_MAX; // In a narrow window it lies over the panel's text.
    TRY(canvas_add(&hud->overlay, place, ground, &canvas));
    for (int i = 0; i < contents->help_count; i++) {
        struct box box = {space, space + i * font->line_height, width, 0};
        canvas_write(canvas, font, box, COLOUR_ACCENT, contents->help[i].keys);
        box.x += HELP_KEY_COLUMNS * font->cell_width;
        canvas_write(canvas, font, box, COLOUR_TEXT, contents->help[i].meaning);
    }
    return STATUS_OK;
}

// A status text is at the right, below `y`. A message is at the left, above `y`, and has a mark.
static enum status paint_text(struct hud *hud, const struct hud_contents *contents,
                              const char *text, int y, bool is_message)
{
    struct font *font = &hud->fonts.body;
    const int space = spacing_of(&hud->fonts);
    const int room = ((int)contents->settings.size.width - 4 * space) / font->cell_width;
    char lines[MESSAGE_LINES][UTF8_MAX_BYTES * MESSAGE_COLUMNS + 1];
    int count = 0, width = 0;
    for (; *text && count < MESSAGE_LINES; count++) {
        const char *end = text_line_end(text, (int)fmax(fmin(room, MESSAGE_COLUMNS), 1));
        snprintf(lines[count], sizeof *lines, "%.*s", (int)(end - text), text);
        width = (int)fmax(width, text_length(lines[count]) * font->cell_width);
        text = end + (*end == '\n');
    }
    if (count == 0)
        return STATUS_OK;

    const int height = count * font->line_height + space;
    const struct box place = {is_message ? space
                                         : (int)contents->settings.size.width - width - 3 * space,
                              is_message ? y - height : y, width + 2 * space, height};
    struct canvas canvas;
    TRY(canvas_add(&hud->overlay, place, COLOUR_PANEL, &canvas));
    if (is_message)
        canvas_fill(canvas, (struct box){0, 0, space / 4, height}, COLOUR_ACCENT);
    for (int i = 0; i < count; i++)
        canvas_write(canvas, font, (struct box){space, space / 2 + i * font->line_height, width, 0},
                     COLOUR_TEXT, lines[i]);
    return STATUS_OK;
}

static enum status paint_controls(struct hud *hud, const struct hud_contents *contents)
{
    const struct click_rows rows = widgets_place(&hud->fonts, contents);
    const struct box *table = &hud->path_rows.first;
    // The program's controls show only with its panel, and only if there is room beside the panel.
    if (contents->is_program &&
        (hud->path_rows.count == 0 || rows.first.x < table->x + table->width))
        return STATUS_OK;
    hud->control_rows = rows;
    TRY(widgets_paint(&hud->overlay, &hud->fonts, contents, rows.first));
    return paint_text(hud, contents, contents->controls->text,
                      rows.first.y + rows.count * rows.first.height, false);
}

enum status hud_paint(struct hud *hud, const struct hud_contents *contents)
{
    const double now = clock_us();
    hud->due_at = now + PAINT_INTERVAL_US;
    hud->overlay.patch_count = 0;
    hud->overlay.pixel_count = 0;
    hud->overlay.version++;
    hud->control_rows = hud->path_rows = (struct click_rows){0};
    TRY(fit_fonts(hud, contents));

    const int space = spacing_of(&hud->fonts);
    TRY(labels_paint(&hud->overlay, &hud->fonts.body, contents));
    const int footer = hud->overlay.patch_count > 0 ? hud->fonts.body.line_height : 0;
    if (contents->shows_panel) {
        // The figures change only once an interval, so that they stay readable in a hurried HUD.
        if (now >= hud->summary_due_at) {
            history_summarise(&hud->history);
            hud->summary_due_at = hud->due_at;
        }
        if (contents->split > 0)
            TRY(paint_split(hud, contents));
        TRY(panel_paint(&hud->overlay, &hud->fonts, contents, &hud->history, &hud->path_rows));
    }
    if (!contents->is_in_page) {
        TRY(paint_controls(hud, contents));
        TRY(labels_paint_pointers(&hud->overlay, &hud->fonts.body, contents));
    }
    if (contents->help_count > 0)
        TRY(paint_help(hud, contents));
    return paint_text(hud, contents,
                      now < hud->message_ends_at ? hud->message : contents->standing_message,
                      (int)contents->settings.size.height - space - footer, true);
}
