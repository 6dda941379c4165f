#include "files/cube_text.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/text.h"
#include "base/utf8.h"
#include "os/files.h"

#define BLANKS " \t"

// CRLF and a lone CR both come out as LF.
static int next_character(FILE *stream)
{
    const int character = getc_unlocked(stream);
    if (character != '\r')
        return character;
    const int following = getc_unlocked(stream);
    if (following != '\n')
        ungetc(following, stream);
    return '\n';
}

// Returns the character that ended the line. A comment is not stored, so it can be of any length.
static int fill_line(struct cube_text *text, int character)
{
    size_t length = 0;
    bool is_comment = false;
    while (character != '\n' && character != EOF && character != '\0' &&
           length < sizeof text->line - 1) {
        is_comment = is_comment || character == '#';
        if (!is_comment)
            text->line[length++] = (char)character;
        character = next_character(text->stream);
    }
    text->line[length] = '\0';
    return character;
}

static enum status check_line(const struct cube_text *text, int last_character)
{
    if (starts_with(text->line, "\xff\xfe") || starts_with(text->line, "\xfe\xff"))
        return FAIL(STATUS_BAD_INPUT, "%s: the file is UTF-16; save it as UTF-8", text->path);
    if (starts_with(text->line, "\x89PNG") || starts_with(text->line, "\xff\xd8"))
        return FAIL(STATUS_BAD_INPUT, "%s: a picture is not read as a LUT; export it as .cube",
                    text->path);
    if (last_character == '\0')
        return FAIL(STATUS_BAD_INPUT, "%s: not a .cube file's plain text, but binary or UTF-16",
                    text->path);
    if (last_character != '\n' && last_character != EOF)
        return FAIL_HERE(text, "over %zu bytes long; is this a .cube file?", sizeof text->line - 1);
    return STATUS_OK;
}

// Only a title needs more than ASCII. Elsewhere, a ? lets a message show where a stray byte is.
static void mask_unprintable(char *text)
{
    for (; *text; text++) {
        if (!isprint((unsigned char)*text) && *text != '\t')
            *text = '?';
    }
}

static enum status read_line(struct cube_text *text)
{
    text->rest = NULL;
    const int first = next_character(text->stream);
    const int last = fill_line(text, first);
    if (ferror(text->stream))
        return FAIL(STATUS_BAD_INPUT, "%s: %s", text->path, strerror(errno));
    if (first == EOF)
        return STATUS_OK;

    text->line_number++;
    TRY(check_line(text, last));
    text->rest = text->line + (starts_with(text->line, UTF8_MARK) ? strlen(UTF8_MARK) : 0);
    text->rest += strspn(text->rest, BLANKS);
    mask_unprintable(text->rest);
    return STATUS_OK;
}

enum status cube_text_next_line(struct cube_text *text)
{
    do
        TRY(read_line(text));
    while (text->rest && !*text->rest);
    return STATUS_OK;
}

static const char *take_any_word(struct cube_text *text)
{
    char *word = text->rest;
    char *end = word + strcspn(word, BLANKS);
    text->rest = end + strspn(end, BLANKS);
    *end = '\0';
    return word;
}

bool cube_text_take_word(struct cube_text *text, const char *word)
{
    const size_t length = strcspn(text->rest, BLANKS);
    if (length != strlen(word) || strncasecmp(text->rest, word, length) != 0)
        return false;
    take_any_word(text);
    return true;
}

// NaN and infinity count as numbers here, so that they are refused as not finite.
bool cube_text_is_at_number(const struct cube_text *text)
{
    return strspn(text->rest, "0123456789+-.,") > 0 || !strncasecmp(text->rest, "nan", 3) ||
           !strncasecmp(text->rest, "inf", 3);
}

static enum status take_number(struct cube_text *text, float *out)
{
    const char *word = take_any_word(text);
    char *end = NULL;
    *out = strtof(word, &end);
    if (*end == ',')
        return FAIL_HERE(text,
                         "\"%.40s\" has a comma; write a point for a decimal comma, and only "
                         "spaces between numbers",
                         word);
    if (*end || !isfinite(*out))
        return FAIL_HERE(text, "\"%.40s\" is not a finite number", word);
    return STATUS_OK;
}

enum status cube_text_take_numbers(struct cube_text *text, int count, float *out)
{
    int found = 0;
    for (float surplus = 0; *text->rest; found++)
        TRY(take_number(text, found < count ? &out[found] : &surplus));
    if (found != count)
        return FAIL_HERE(text, "expected %d number%s, found %d", count, count == 1 ? "" : "s",
                         found);
    return STATUS_OK;
}
