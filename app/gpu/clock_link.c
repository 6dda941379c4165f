#include "gpu/clock_link.h"

#include <math.h>

#include "base/clock.h"

#define LIFE_US 100e3
#define STALE_US 2e6
#define ASSUMED_DRIFT 50e-6 // A quartz crystal's usual tolerance.

bool clock_link_is_set(const struct clock_link *link)
{
    return link->latest.host_us > 0;
}

bool clock_link_is_due(const struct clock_link *link)
{
    return !clock_link_is_set(link) || clock_us() - link->latest.host_us > LIFE_US;
}

bool clock_link_is_stale(const struct clock_link *link)
{
    return !clock_link_is_set(link) || clock_us() - link->latest.host_us > STALE_US;
}

void clock_link_renew(struct clock_link *link, struct clock_reading reading)
{
    // After a pause there is no earlier frame to stay in step with.
    const bool is_steady =
        clock_link_is_set(link) && reading.host_us - link->latest.host_us < STALE_US;
    link->correction_us =
        is_steady ? reading.host_us - clock_link_to_host(link, reading.device_us) : 0;
    link->latest = reading;
}

// A correction is eased in. As a jump, it could make two spans of one queue overlap.
double clock_link_to_host(const struct clock_link *link, double device_us)
{
    if (!clock_link_is_set(link))
        return NAN;
    const double elapsed = device_us - link->latest.device_us;
    const double eased = fmin(fmax(elapsed / (LIFE_US / 2), 0), 1);
    return link->latest.host_us + elapsed - link->correction_us * (1 - eased);
}

double clock_link_error(const struct clock_link *link, double device_us)
{
    return link->latest.error_us + fabs(link->correction_us) +
           ASSUMED_DRIFT * fabs(device_us - link->latest.device_us);
}
