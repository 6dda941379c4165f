// Messages over a socket pair. Each call is false once the other process has gone, however it went.
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include <baton/external.h>

bool channel_send(int channel, const void *message, size_t bytes);
bool channel_receive(int channel, void *message, size_t bytes);

// An fd's number means nothing to another process, so the kernel has to carry it across.
bool channel_send_handle(int channel, baton_handle handle);
bool channel_receive_handle(int channel, baton_handle *out);
