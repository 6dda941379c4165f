#include "channel.h"

#include <fcntl.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

bool channel_send(int channel, const void *message, size_t bytes)
{
    return send(channel, message, bytes, MSG_NOSIGNAL) == (ssize_t)bytes;
}

bool channel_receive(int channel, void *message, size_t bytes)
{
    return recv(channel, message, bytes, 0) == (ssize_t)bytes;
}

// An fd cannot travel alone, so a byte goes with it.
struct envelope {
    char byte;
    struct iovec part;
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(int))];
};

static struct msghdr message_in(struct envelope *envelope)
{
    envelope->part = (struct iovec){&envelope->byte, 1};
    return (struct msghdr){
        .msg_iov = &envelope->part,
        .msg_iovlen = 1,
        .msg_control = envelope->control,
        .msg_controllen = sizeof envelope->control,
    };
}

bool channel_send_handle(int channel, baton_handle handle)
{
    const int fd = (int)handle;
    struct envelope envelope = {0};
    const struct msghdr message = message_in(&envelope);
    struct cmsghdr *rights = CMSG_FIRSTHDR(&message);
    *rights = (struct cmsghdr){
        .cmsg_len = CMSG_LEN(sizeof fd), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
    memcpy(CMSG_DATA(rights), &fd, sizeof fd);
    return sendmsg(channel, &message, MSG_NOSIGNAL) == 1;
}

bool channel_receive_handle(int channel, baton_handle *out)
{
    int fd = 0;
    struct envelope envelope = {0};
    struct msghdr message = message_in(&envelope);
    if (recvmsg(channel, &message, 0) != 1 || !CMSG_FIRSTHDR(&message))
        return false;
    memcpy(&fd, CMSG_DATA(CMSG_FIRSTHDR(&message)), sizeof fd);
    *out = fcntl(fd, F_DUPFD_CLOEXEC, 1); // With stdin closed it arrives as 0, which means none.
    close(fd);
    return *out > 0;
}
