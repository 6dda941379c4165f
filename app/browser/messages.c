#include "browser/messages.h"

#include <math.h>

#include "base/json.h"
#include "base/text.h"

#define FARTHEST_POINTER 1e5
#define MOST_NOTCHES 20

static double within(double value, double least, double most)
{
    return fmin(fmax(value, least), most);
}

static bool parse_event(json_t *json, struct event *out)
{
    int kind = 0, is_down = 0, is_repeat = 0, modifiers = 0;
    const char *word = NULL, *name = NULL;
    if (json_unpack(json, "[siibbiFFs!]", &word, &kind, &out->which, &is_down, &is_repeat,
                    &modifiers, &out->x, &out->y, &name) != 0 ||
        kind < 0 || kind > EVENT_POINTER || out->which < 0 ||
        out->which >= (kind == EVENT_KEY ? KEY_COUNT : 3) || strlen(name) >= sizeof out->name)
        return false;
    const double reach = kind == EVENT_WHEEL     ? MOST_NOTCHES
                         : kind == EVENT_POINTER ? FARTHEST_POINTER
                                                 : 0;
    // Esc would end a run that others may be watching.
    *out = (struct event){(enum event_kind)kind,
                          out->which == KEY_ESCAPE ? 0 : out->which,
                          is_down,
                          is_repeat,
                          .modifiers = (unsigned)modifiers % (2 * MODIFIER_SUPER),
                          .x = within(out->x, -reach, reach),
                          .y = within(out->y, -reach, reach)};
    APPEND(out->name, "%s", name);
    return true;
}

static bool parse(json_t *json, struct message *out)
{
    static const char *const words[] = {"answer", "tab", "event", "control"};
    const char *word = json_string_value(json_array_get(json, 0));
    double width = 0, height = 0, scale = 0;
    size_t kind = 0;
    while (word && kind < COUNT_OF(words) && strcmp(word, words[kind]) != 0)
        kind++;
    *out = (struct message){.kind = (enum message_kind)kind};
    if (kind == MESSAGE_EVENT)
        return parse_event(json, &out->event);
    if (kind == MESSAGE_CONTROL)
        return json_unpack(json, "[siF!]", &word, &out->control, &out->value) == 0;
    if (kind != MESSAGE_TAB || json_unpack(json, "[sFFF!]", &word, &width, &height, &scale) != 0)
        return word && kind == MESSAGE_ANSWER;

    const double share = fmin(1, LARGEST_TAB_SIDE / fmax(fmax(width, height), 1));
    out->tab = (struct tab){
        {(uint32_t)fmax(round(width * share), 1), (uint32_t)fmax(round(height * share), 1)},
        (float)within(scale * share, 1, 8)};
    return true;
}

bool message_parse(const char *text, size_t bytes, struct message *out)
{
    json_t *json = json_loadb(text, bytes, 0, NULL);
    const bool is_sound = parse(json, out);
    json_decref(json);
    return is_sound;
}

char *message_of_state(const struct control_list *list, const char *title,
                       const char *under_pointer)
{
    json_t *controls = json_array();
    for (const struct control *each = list->controls; each < list->controls + list->count; each++)
        json_push(&controls,
                  json_pack("{s:o, s:s, s:f, s:f, s:f, s:b}", "name", json_text(each->name), "kind",
                            control_kind_name(each->kind), "value", each->value, "low", each->low,
                            "high", each->high, "isInteger", each->is_integer));
    json_t *state =
        json_pack("{s:o, s:o, s:o, s:o}", "title", json_text(title), "text", json_text(list->text),
                  "underPointer", json_text(under_pointer), "controls", controls);
    char *text = json_dumps(state, JSON_COMPACT);
    json_decref(state);
    return text;
}
