// The driver's own account of a failed call.
#include <baton/baton.h>

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#include "cuda_driver.h"
#include "error.h"

#define LOG_BYTES 25600 // The most that the driver keeps.

// These are declared here, since toolkits before CUDA 12.9 lack them.
typedef unsigned log_position;
typedef CUresult(CUDAAPI *find_end_function)(log_position *out, unsigned flags);
typedef CUresult(CUDAAPI *dump_function)(log_position *from, char *text, size_t *bytes,
                                         unsigned flags);

static BATON_THREAD_LOCAL log_position taken_up_to;
static BATON_THREAD_LOCAL bool has_taken;

// Each line begins with its time, thread and level, in brackets.
static const char *without_labels(const char *line)
{
    while (*line == '[' && line[strcspn(line, "]\n")] == ']')
        line += strcspn(line, "]") + 1;
    return line + strspn(line, " ");
}

// Rewrites `text` as one line, without the labels.
static void join_lines(char *text)
{
    char *end = text;
    for (const char *line = text; *line;) {
        line = without_labels(line);
        const size_t length = strcspn(line, "\n");
        const bool is_last = line[length + strspn(line + length, "\n")] == '\0';
        memmove(end, line, length);
        end += length;
        if (is_last)
            break;
        line += length + 1;
        *end++ = ' ';
    }
    *end = '\0';
}

baton_result baton_cuda_take_log(char *out, size_t room)
{
    if (!out || room == 0)
        return BATON_FAIL(NULL, BATON_ERROR_INVALID_ARGUMENT, "the log needs somewhere to go");
    *out = '\0';
    baton_cuda_function find_end = NULL;
    baton_cuda_function dump = NULL;
    BATON_TRY(baton_cuda_load_function("cuLogsCurrent", 12090, &find_end));
    BATON_TRY(baton_cuda_load_function("cuLogsDumpToMemory", 12090, &dump));

    // A dump advances the position that it is given. The first dump has none to give, so it takes
    // the whole log, and then asks the driver where the log ends.
    char text[LOG_BYTES + 1] = "";
    size_t bytes = LOG_BYTES;
    if (((dump_function)dump)(has_taken ? &taken_up_to : NULL, text, &bytes, 0) != CUDA_SUCCESS ||
        (!has_taken && ((find_end_function)find_end)(&taken_up_to, 0) != CUDA_SUCCESS))
        return BATON_FAIL(NULL, BATON_ERROR_UNSUPPORTED, "the NVIDIA driver's log cannot be read");
    has_taken = true;

    join_lines(text);
    const size_t length = strlen(text);
    snprintf(out, room, "%s", text + (length < room ? 0 : length - room + 1));
    return BATON_OK;
}

baton_log_clause baton_cuda_take_log_clause(void)
{
    baton_log_clause clause = {"; the driver's log: "};
    const size_t length = strlen(clause.text);
    const baton_result taken =
        baton_cuda_take_log(clause.text + length, sizeof clause.text - length);
    return taken == BATON_OK && clause.text[length] ? clause : (baton_log_clause){""};
}
