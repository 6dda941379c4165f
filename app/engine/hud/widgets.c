#include "engine/hud/widgets.h"

#define LEAST_COLUMNS 28
#define VALUE_COLUMNS 12
#define COLOUR_FILL ((struct colour){255, 214, 120, 90})

static void paint_control(struct canvas canvas, struct font *font, struct box row,
                          const struct control *control, bool is_held)
{
    const int letter = font->cell_width, margin = (row.height - font->line_height) / 2;
    struct box name = {letter, row.y + margin, row.width - 2 * letter, 0};
    canvas_fill(canvas, row, COLOUR_PANEL);
    if (control->kind == CONTROL_SLIDER) {
        const double span = control->high - control->low;
        const int filled =
            (int)lround(span > 0 ? (control->value - control->low) / span * row.width : 0);
        char value[32];
        snprintf(value, sizeof value, "%.*g", control->is_integer ? 15 : 4, control->value);
        const int width = text_length(value) * letter;
        canvas_fill(canvas, (struct box){0, row.y, filled, row.height}, COLOUR_FILL);
        canvas_write(canvas, font, (struct box){row.width - letter - width, name.y, width, 0},
                     COLOUR_ACCENT, value);
        name.width -= width + letter;
    } else if (control->kind == CONTROL_CHECKBOX) {
        const int side = letter * 3 / 2, edge = (letter + 4) / 8;
        const struct box tick = {letter, row.y + (row.height - side) / 2, side, side};
        canvas_fill(canvas, tick, COLOUR_QUIET);
        canvas_fill(canvas,
                    (struct box){tick.x + edge, tick.y + edge, side - 2 * edge, side - 2 * edge},
                    control->value > 0 ? COLOUR_ACCENT : COLOUR_PANEL);
        name.x += side + letter;
        name.width -= side + letter;
    } else {
        canvas_fill(canvas, row, is_held || control->value > 0 ? COLOUR_FILL : COLOUR_FAINT);
        name.x = (int)fmax((row.width - text_length(control->name) * letter) / 2.0, letter);
    }
    canvas_write(canvas, font, name, COLOUR_TEXT, control->name);
}

struct click_rows widgets_place(const struct fonts *fonts, const struct hud_contents *contents)
{
    const struct control_list *list = contents->controls;
    const struct font *font = &fonts->body;
    const int space = spacing_of(fonts), frame_width = (int)contents->settings.size.width;
    int columns = LEAST_COLUMNS;
    for (int i = 0; i < list->count; i++)
        columns = (int)fmax(columns, text_length(list->controls[i].name) + VALUE_COLUMNS);
    const int width = (int)fmax(fmin(columns * font->cell_width, frame_width - 2 * space), space);
    return (struct click_rows){
        {frame_width - width - space, space, width, font->line_height + space * 2 / 3},
        list->count};
}

enum status widgets_paint(struct overlay *overlay, struct fonts *fonts,
                          const struct hud_contents *contents, struct box first_row)
{
    const struct control_list *list = contents->controls;
    const int width = first_row.width, pitch = first_row.height;
    if (list->count == 0)
        return STATUS_OK;

    struct canvas canvas;
    TRY(canvas_add(overlay, (struct box){first_row.x, first_row.y, width, list->count * pitch},
                   (struct colour){0}, &canvas));
    for (int i = 0; i < list->count; i++)
        paint_control(canvas, &fonts->body,
                      (struct box){0, i * pitch, width, pitch - spacing_of(fonts) / 6},
                      &list->controls[i], contents->input->held_control == i + 1);
    return STATUS_OK;
}
