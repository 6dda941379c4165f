// Ties a GPU's clock to the host's. The two drift apart, so the tie is renewed ten times a second.
#pragma once

#include <stdbool.h>

// Both clocks at one instant, give or take the error.
struct clock_reading {
    double device_us, host_us, error_us;
};

// A zeroed link has had no reading, and converts every time to NAN.
struct clock_link {
    struct clock_reading latest;
    double correction_us; // How far off the link proved to be at the latest reading.
};

// The thread can be interrupted in any one reading, so take this many and keep the best.
#define CLOCK_READING_TRIES 3

bool clock_link_is_set(const struct clock_link *link);
bool clock_link_is_due(const struct clock_link *link);
// Whether the link is unset, or its latest reading is from before a long pause.
bool clock_link_is_stale(const struct clock_link *link);
void clock_link_renew(struct clock_link *link, struct clock_reading reading);

double clock_link_to_host(const struct clock_link *link, double device_us);

// The most that clock_link_to_host can be off.
double clock_link_error(const struct clock_link *link, double device_us);
