#include "measure/report/html.h"

#include <string.h>

#include "base/utf8.h"

void html_text(FILE *html, const char *text)
{
    for (const char *at = text; *at;) {
        uint32_t character = 0;
        const int length = utf8_decode(at, &character);
        if (length == 0 || character < ' ')
            fputs("&#xfffd;", html);
        else if (strchr("<>&\"'", *at))
            fprintf(html, "&#%u;", character);
        else
            fwrite(at, 1, (size_t)length, html);
        at += length ? length : 1;
    }
}

void html_element(FILE *html, const char *tag, const char *text)
{
    fprintf(html, "<%s>", tag);
    html_text(html, text);
    fprintf(html, "</%.*s>\n", (int)strcspn(tag, " "), tag);
}

void html_table_begin(FILE *html, const struct table_row *headings)
{
    fputs("<div class=scrolls tabindex=0><table>\n<tr>", html);
    for (int i = 0; i < headings->count; i++)
        html_element(html, "th scope=col", headings->cells[i]);
    fputs("</tr>\n", html);
}

void html_table_row(FILE *html, struct table_row row)
{
    fputs("<tr>", html);
    for (int i = 0; i < row.count; i++)
        html_element(html, i == 0 ? "th scope=row" : "td", row.cells[i]);
    fputs("</tr>\n", html);
}

void html_table_end(FILE *html)
{
    fputs("</table></div>\n", html);
}
