#pragma once

typedef void (*row_function)(void *job, int y);

// Calls `function` once for each row of an image of this size, on as many threads as pay, and
// returns when all are done.
void parallel_rows(int width, int height, row_function function, void *job);
