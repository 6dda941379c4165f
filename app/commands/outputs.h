// Keeps a run's files apart: those that it writes from those that it reads, and from its summary.
#pragma once

#include "commands/options/options.h"

// Before anything is opened or printed.
enum status outputs_prepare(const struct options *options);
