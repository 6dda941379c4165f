#pragma once

#include "commands/doctor/facts.h"

// Gives each trial that went wrong its "diagnosis", and returns the list of them, each once.
json_t *diagnose(json_t *facts);
