#include "engine/hud/labels.h"

#include "engine/hud/panel.h"
#include "scene/images.h"

#define LONGEST_BAR 12 // In characters, as is the next.
#define SHORTEST_BAR 2
#define LEAST_DIGITS 3

static void paint_bar(struct canvas canvas, struct box box, enum colormap colormap)
{
    for (int x = 0; x < box.width; x++) {
        const float share = ((float)x + 0.5f) / (float)box.width;
        const uint32_t rgb = colormap == COLORMAP_GRAY ? as_byte(share, 0) * 0x10101
                                                       : mapped_colour(colormap, share);
        canvas_fill(canvas, (struct box){box.x + x, box.y, 1, box.height},
                    (struct colour){(uint8_t)rgb, (uint8_t)(rgb >> 8), (uint8_t)(rgb >> 16), 255});
    }
}

// Writes a scale's ends with the digits to tell them apart, and no exponent for everyday numbers.
static void write_ends(const struct scale *scale, char ends[2][32])
{
    const double reach = fmax(fabs(scale->low), fabs(scale->high));
    const double needed = LEAST_DIGITS + floor(log10(reach * fabs(scale->per_unit)) + 0.01);
    const double whole = reach < 1e6 ? floor(log10(reach)) + 1 : 0;
    const int digits = (int)fmin(fmax(fmax(needed, whole), LEAST_DIGITS), 17);
    snprintf(ends[0], sizeof *ends, "%.*g", digits, scale->low);
    snprintf(ends[1], sizeof *ends, "%.*g", digits, scale->high);
}

// The label goes at the foot of the image's visible part. Where room is short, the bar gives way
// first, and then the caption.
static enum status paint_label(struct overlay *overlay, struct font *font, struct box place,
                               const char *caption, const struct scale *scale)
{
    const int room = place.width / font->cell_width - 2, letter = font->cell_width;
    char ends[2][32] = {"", ""};
    if (scale_needs_bar(scale))
        write_ends(scale, ends);
    const int low = text_length(ends[0]), numbers = low + text_length(ends[1]) + 2;
    int name = text_length(caption) + (*caption && low > 0 ? 2 : 0);
    const int bar = (int)fmin(fmax(room - name - numbers, SHORTEST_BAR), LONGEST_BAR);
    const int range = low > 0 && numbers + bar <= room ? numbers + bar : 0;
    name = (int)fmin(name, room - range);
    if (name + range <= 0 || place.height < 2 * font->line_height)
        return STATUS_OK;

    struct canvas canvas;
    TRY(canvas_add(overlay,
                   (struct box){place.x, place.y + place.height - font->line_height,
                                (name + range + 2) * letter, font->line_height},
                   COLOUR_PANEL, &canvas));
    canvas_write(canvas, font, (struct box){letter, 0, name * letter, 0}, COLOUR_TEXT, caption);
    if (range == 0)
        return STATUS_OK;
    const int x = (name + low + 2) * letter;
    canvas_write(canvas, font, (struct box){(name + 1) * letter, 0, place.width, 0}, COLOUR_QUIET,
                 ends[0]);
    paint_bar(canvas, (struct box){x, font->line_height / 4, bar * letter, font->line_height / 2},
              scale->colormap);
    canvas_write(canvas, font, (struct box){x + (bar + 1) * letter, 0, place.width, 0},
                 COLOUR_QUIET, ends[1]);
    return STATUS_OK;
}

enum status labels_paint(struct overlay *overlay, struct font *font,
                         const struct hud_contents *contents)
{
    const struct image_set *set = contents->notes->set;
    const bool are_images = contents->notes->are_of_images;
    const struct grid grid = images_grid(set, contents->settings.size);
    for (int i = 0; set && i < set->count && i < MOST_LABELLED_CELLS; i++) {
        const struct tile tile = image_tile(
            &set->images[i], &grid, are_images ? &contents->input->look : &(struct look){0});
        struct box place = grid_cell(&grid, i);
        if (are_images) {
            const int left = (int)fmin(fmax(tile.origin.width, 0), place.width / 3.0);
            const int foot = tile.origin.height + tile.extent.height + font->line_height;
            place.x += left;
            place.width -= left;
            place.height = (int)fmin(fmax(foot, 2 * font->line_height), place.height);
        }
        TRY(paint_label(overlay, font, place, set->images[i].caption, &tile.scale));
    }
    return STATUS_OK;
}

enum status labels_paint_pointers(struct overlay *overlay, struct font *font,
                                  const struct hud_contents *contents)
{
    const char *text = contents->notes->under_pointer;
    const struct extent frame = contents->settings.size;
    const int width = text_length(text) * font->cell_width, line = font->line_height;
    const double x = fmin(contents->input->pointer_x + line, (double)frame.width - width);
    const double y = contents->input->pointer_y;
    return *text ? panel_paint_label(overlay, font, (int)fmax(x, 0),
                                     (int)(y + 2 * line > frame.height ? y - 2 * line : y + line),
                                     text)
                 : STATUS_OK;
}
