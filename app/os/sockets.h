// TCP sockets, where POSIX and Windows differ. None blocks, or is inherited by a program that this
// one starts. A failure gives -1, and leaves its cause in errno.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#ifdef _WIN32
#include <ws2tcpip.h>
#else
#include <netdb.h>
#include <unistd.h>
#endif

// Call this before anything else that concerns the network, such as getaddrinfo.
void os_sockets_start(void);

intptr_t os_socket_listen(const struct addrinfo *place);
// The connection sends a small message at once, even if the last has not been acknowledged.
intptr_t os_socket_accept(intptr_t listening);
void os_socket_close(intptr_t socket);

// Tells a socket from a later one with the same number. It is 0 for what is not an open socket.
uint64_t os_socket_identity(intptr_t socket);

// Calls the function, and undoes any change that it makes to what SIGPIPE does.
void os_call_keeping_sigpipe(void (*function)(void *argument), void *argument);
