#pragma once

// Drops a file on $WINDOW, as a file manager would (the XDND protocol).
void window_drop(const char *file);
