#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): for accept4.
#include "os/sockets.h"

#include <errno.h>
#include <netinet/tcp.h>
#include <signal.h>
#include <sys/stat.h>

void os_sockets_start(void)
{
}

intptr_t os_socket_listen(const struct addrinfo *place)
{
    const int fd = socket(place->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (fd < 0 || (setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) == 0 &&
                   bind(fd, place->ai_addr, place->ai_addrlen) == 0 && listen(fd, SOMAXCONN) == 0))
        return fd;
    const int error = errno;
    close(fd);
    errno = error;
    return -1;
}

intptr_t os_socket_accept(intptr_t listening)
{
    const int fd = accept4((int)listening, NULL, NULL, SOCK_CLOEXEC | SOCK_NONBLOCK);
    if (fd >= 0)
        (void)setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    return fd;
}

void os_socket_close(intptr_t socket)
{
    close((int)socket);
}

uint64_t os_socket_identity(intptr_t socket)
{
    struct stat facts;
    return fstat((int)socket, &facts) == 0 && S_ISSOCK(facts.st_mode) ? facts.st_ino : 0;
}

void os_call_keeping_sigpipe(void (*function)(void *argument), void *argument)
{
    struct sigaction own;
    sigaction(SIGPIPE, NULL, &own);
    function(argument);
    sigaction(SIGPIPE, &own, NULL);
}
