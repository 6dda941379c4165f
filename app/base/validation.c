#include "base/validation.h"

#include <stdatomic.h>

#define REPORTS_SHOWN 20 // A fault in every frame would bury the first report.

static atomic_uint report_count;

void validation_report(const char *api, const char *message)
{
    if (atomic_fetch_add(&report_count, 1) < REPORTS_SHOWN)
        notice("%s: %s", api, message);
}

enum status validation_verdict(void)
{
    const unsigned count = atomic_load(&report_count);
    return count == 0 ? STATUS_OK : FAIL(STATUS_FAILED, "--validate found %u problem(s)", count);
}
