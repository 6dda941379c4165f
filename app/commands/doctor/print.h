#pragma once

#include "commands/doctor/facts.h"

// For a person, on stdout. The verdict and the advice come last, where a terminal leaves them.
void print_facts(const json_t *facts);
