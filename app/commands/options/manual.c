// Writes the man page, at build time, from the table that --help is made from.
#include <stdio.h>

#include "commands/options/table.h"

// Escapes each hyphen, since roff turns a plain one into a character that a shell does not want.
static void write_line(const char *before, const char *text, const char *after)
{
    fputs(before, stdout);
    for (; *text; text++) {
        if (*text == '-')
            putchar('\\');
        putchar(*text);
    }
    fputs(after, stdout);
}

static void write_option(const struct option *option)
{
    puts(".TP");
    if (option->short_name)
        write_line("\\fB", option->short_name, "\\fR, ");
    write_line("\\fB", option->name, "\\fR");
    if (option->value)
        write_line(" \\fI", option->value, "\\fR");
    write_line("\n\\&", option->meaning, "\n");
    if (option->value)
        write_line(".br\nTakes ", option_accepts(option).text, ".\n");
}

int main(void)
{
    puts(".TH BATON 1 \"\" \"Baton " BATON_VERSION "\"\n"
         ".SH NAME\nbaton \\- render with Vulkan or OpenGL, and post-process with CUDA\n"
         ".SH SYNOPSIS");
    for (const struct usage *usage = usage_table; usage->command; usage++) {
        write_line(".TP\n.B ", usage->command, "\n");
        write_line("", usage->meaning, "\n");
    }
    write_line(".SH DESCRIPTION\n", usage_notes, ".SH OPTIONS\n");
    for (const struct option *option = option_table; option->name; option++)
        write_option(option);
    write_line(".SH EXIT STATUS\n", exit_statuses, "\n");
    puts(".SH SEE ALSO\nThe manual is in share/doc/baton, under the prefix that baton is installed "
         "in.");
    return fflush(stdout) != 0 || ferror(stdout);
}
