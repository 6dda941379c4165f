#pragma once

#include <stdio.h>

#include "measure/results/tables.h"

// Any bytes, as text: markup is escaped, and what is not UTF-8 becomes U+FFFD.
void html_text(FILE *html, const char *text);

// Text in an element of its own. `tag` may have attributes after its name.
void html_element(FILE *html, const char *tag, const char *text);

void html_table_begin(FILE *html, const struct table_row *headings);
void html_table_row(FILE *html, struct table_row row);
void html_table_end(FILE *html);
