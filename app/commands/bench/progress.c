#include "commands/bench/progress.h"

#include <stdio.h>
#include <unistd.h>

#include "base/status.h"

void progress_begin(struct progress *progress, const char *title)
{
    snprintf(progress->title, sizeof progress->title, "%d of %d: %s", ++progress->begun,
             progress->total, title);
    if (!isatty(STDERR_FILENO))
        notice("%s", progress->title);
}

void progress_show(struct progress *progress, unsigned round, unsigned rounds, const char *path)
{
    progress->is_showing = isatty(STDERR_FILENO);
    if (progress->is_showing)
        fprintf(stderr, "\r%s, round %u of %u, %s\033[K", progress->title, round, rounds, path);
}

void progress_clear(struct progress *progress)
{
    if (progress->is_showing)
        fputs("\r\033[K", stderr);
    progress->is_showing = false;
}
