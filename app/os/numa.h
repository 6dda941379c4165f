#pragma once

#include <stdbool.h>

bool os_has_numa(void);

// Keeps this thread on that node, with the memory that it touches first from now on. A failure
// leaves its cause in errno.
bool os_move_to_numa_node(int node);
