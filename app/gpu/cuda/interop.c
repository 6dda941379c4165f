#include "gpu/cuda/interop.h"

static void record_error(void *unused, baton_log_level level, const char *message)
{
    (void)unused;
    if (level == BATON_LOG_ERROR)
        failure_record("%s", message);
}

enum status interop_open(baton_context_params params, baton_context **out)
{
    params.log = record_error;
    return BATON(baton_context_create(&params, out));
}
