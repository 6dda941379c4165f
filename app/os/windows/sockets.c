#include "os/sockets.h"

#include <errno.h>

// If WSAStartup fails, so does the next call, which says why. WSACleanup is left to the exit.
void os_sockets_start(void)
{
    WSADATA details;
    (void)WSAStartup(MAKEWORD(2, 2), &details);
}

// A port that Windows has reserved, as it does many for Hyper-V, gives WSAEACCES.
static intptr_t fail_and_close(SOCKET socket)
{
    const int error = WSAGetLastError();
    if (socket != INVALID_SOCKET)
        closesocket(socket);
    errno = error == WSAEADDRINUSE || error == WSAEACCES ? EADDRINUSE
            : error == WSAEADDRNOTAVAIL                  ? EADDRNOTAVAIL
            : error == WSAEMFILE                         ? EMFILE
                                                         : EIO;
    return -1;
}

static bool turn_on(SOCKET socket, int level, int option)
{
    return setsockopt(socket, level, option, (const char *)&(BOOL){TRUE}, sizeof(BOOL)) == 0;
}

// SO_REUSEADDR would let another program take the port, and SO_EXCLUSIVEADDRUSE would keep this one
// from having it again straight after a restart.
intptr_t os_socket_listen(const struct addrinfo *place)
{
    const SOCKET socket = WSASocketW(place->ai_family, SOCK_STREAM, 0, NULL, 0,
                                     WSA_FLAG_OVERLAPPED | WSA_FLAG_NO_HANDLE_INHERIT);
    return socket != INVALID_SOCKET && ioctlsocket(socket, (long)FIONBIO, &(u_long){1}) == 0 &&
                   bind(socket, place->ai_addr, (int)place->ai_addrlen) == 0 &&
                   listen(socket, SOMAXCONN) == 0
               ? (intptr_t)socket
               : fail_and_close(socket);
}

// An accepted socket inherits the listening socket's non-blocking mode.
intptr_t os_socket_accept(intptr_t listening)
{
    const SOCKET socket = accept((SOCKET)listening, NULL, NULL);
    if (socket == INVALID_SOCKET)
        return fail_and_close(socket);
    (void)SetHandleInformation((HANDLE)socket, HANDLE_FLAG_INHERIT, 0);
    (void)turn_on(socket, IPPROTO_TCP, TCP_NODELAY);
    return (intptr_t)socket;
}

void os_socket_close(intptr_t socket)
{
    closesocket((SOCKET)socket);
}

// Made of the socket's port and any peer's. IPv4 and IPv6 keep the port at the same offset.
uint64_t os_socket_identity(intptr_t socket)
{
    SOCKADDR_INET own = {0}, peer = {0};
    if (getsockname((SOCKET)socket, (struct sockaddr *)&own, &(int){sizeof own}) != 0)
        return 0;
    (void)getpeername((SOCKET)socket, (struct sockaddr *)&peer, &(int){sizeof peer});
    return (uint64_t)own.Ipv4.sin_port << 16 | peer.Ipv4.sin_port;
}

void os_call_keeping_sigpipe(void (*function)(void *argument), void *argument)
{
    function(argument);
}
