// Stands between a program and the libraries' input and output. Their code is not watched, so each
// call notes the bytes that it has used, and the order that it gives.
#include "sim/runtime/base/call_stack.h"
#include "sim/runtime/host/channels.h"
#include "sim/runtime/host/interpose.h"
#include "sim/runtime/recording/host_accesses.h"

#include <errno.h>
#include <poll.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/select.h>
#include <sys/uio.h>
#include <unistd.h>

#define PASS_ON(name, arguments) UNHOOKED(name) arguments // NOLINT(bugprone-macro-parentheses)

#define PARTS(start, size) (&(struct iovec){(void *)(start), size}), 1

// A C++ stream's bytes are noted where the program calls it.
static ssize_t note_used(const void *code, Use use, const struct iovec *parts, size_t count,
                         ssize_t result) {
    if (in_cxx_library((uintptr_t)code))
        return result;
    int error = errno;
    for (size_t left = result > 0 ? (size_t)result : 0, i = 0; i < count && left > 0; i++) {
        size_t size = parts[i].iov_len < left ? parts[i].iov_len : left;
        host_access(code, parts[i].iov_base, size, use);
        left -= size;
    }
    errno = error;
    return result;
}

// A channel's reader may go on at once, so the bytes are noted first. Returns whether they were.
static bool before_putting(const void *code, int descriptor, const struct iovec *parts,
                           size_t count, const struct sockaddr *to, socklen_t length) {
    if (!is_channel(descriptor))
        return false;
    note_used(code, USE_READ, parts, count, INT32_MAX);
    channel_note_put(descriptor, to, length);
    return true;
}

#define PUTS(name, parameters, arguments, parts, to, length)                                       \
    HOOK(ssize_t, name, parameters) {                                                              \
        if (!is_programs_io(CALLER) || before_putting(CALLER, descriptor, parts, to, length))      \
            return PASS_ON(name, arguments);                                                       \
        return note_used(CALLER, USE_READ, parts, PASS_ON(name, arguments));                       \
    }

#define TAKES(name, parameters, arguments, parts, flags)                                           \
    HOOK(ssize_t, name, parameters) {                                                              \
        if (!is_programs_io(CALLER))                                                               \
            return PASS_ON(name, arguments);                                                       \
        bool waits = is_channel(descriptor) && channel_begin_wait();                               \
        ssize_t result = PASS_ON(name, arguments);                                                 \
        channel_end_wait(waits);                                                                   \
        if (waits && result >= 0)                                                                  \
            channel_note_found(descriptor, result == 0 || (flags)&MSG_WAITALL);                    \
        return note_used(CALLER, USE_WRITE, parts, result);                                        \
    }

#define ARRAY(parts, count) parts, (size_t)(count)
#define MESSAGE ARRAY(message->msg_iov, message->msg_iovlen)

PUTS(write, (int descriptor, const void *from, size_t size), (descriptor, from, size),
     PARTS(from, size), NULL, 0)
PUTS(pwrite, (int descriptor, const void *from, size_t size, off_t at),
     (descriptor, from, size, at), PARTS(from, size), NULL, 0)
PUTS(writev, (int descriptor, const struct iovec *parts, int count), (descriptor, parts, count),
     ARRAY(parts, count), NULL, 0)
PUTS(send, (int descriptor, const void *from, size_t size, int flags),
     (descriptor, from, size, flags), PARTS(from, size), NULL, 0)
PUTS(sendto,
     (int descriptor, const void *from, size_t size, int flags, const struct sockaddr *to,
      socklen_t length),
     (descriptor, from, size, flags, to, length), PARTS(from, size), to, length)
PUTS(sendmsg, (int descriptor, const struct msghdr *message, int flags),
     (descriptor, message, flags), MESSAGE, message->msg_name, message->msg_namelen)

TAKES(read, (int descriptor, void *to, size_t size), (descriptor, to, size), PARTS(to, size), 0)
TAKES(pread, (int descriptor, void *to, size_t size, off_t at), (descriptor, to, size, at),
      PARTS(to, size), 0)
TAKES(readv, (int descriptor, const struct iovec *parts, int count), (descriptor, parts, count),
      ARRAY(parts, count), 0)
TAKES(recv, (int descriptor, void *to, size_t size, int flags), (descriptor, to, size, flags),
      PARTS(to, size), flags)
TAKES(recvfrom,
      (int descriptor, void *to, size_t size, int flags, struct sockaddr *from, socklen_t *length),
      (descriptor, to, size, flags, from, length), PARTS(to, size), flags)
TAKES(recvmsg, (int descriptor, struct msghdr *message, int flags), (descriptor, message, flags),
      MESSAGE, flags)
TAKES(eventfd_read, (int descriptor, eventfd_t *value), (descriptor, value), ARRAY(NULL, 0), 0)

__attribute__((alias("pread"))) __typeof__(hook_pread) hook_pread64 __asm__("pread64");
__attribute__((alias("pwrite"))) __typeof__(hook_pwrite) hook_pwrite64 __asm__("pwrite64");

#define SIGNALS(name, parameters, arguments, note)                                                 \
    HOOK(int, name, parameters) {                                                                  \
        if (is_programs_io(CALLER))                                                                \
            (note);                                                                                \
        return PASS_ON(name, arguments);                                                           \
    }

SIGNALS(eventfd_write, (int descriptor, eventfd_t value), (descriptor, value),
        channel_note_put(descriptor, NULL, 0))
SIGNALS(close, (int descriptor), (descriptor), channel_note_closed(descriptor))
SIGNALS(shutdown, (int descriptor, int how), (descriptor, how), channel_note_closed(descriptor))

HOOK(int, socketpair, (int domain, int type, int protocol, int sockets[2])) {
    int result = UNHOOKED(socketpair)(domain, type, protocol, sockets);
    if (result == 0)
        channel_note_pair(sockets);
    return result;
}

static void note_polled(const struct pollfd *watched, nfds_t count) {
    for (nfds_t i = 0; i < count; i++)
        if (watched[i].revents & (POLLIN | POLLHUP | POLLRDHUP))
            channel_note_found(watched[i].fd, true);
}

static void note_selected(const fd_set *readable, int end) {
    for (int descriptor = 0; readable && descriptor < end; descriptor++)
        if (FD_ISSET(descriptor, readable))
            channel_note_found(descriptor, true);
}

static void note_events(int epoll, const struct epoll_event *events, int count) {
    for (int i = 0; i < count; i++)
        if (events[i].events & (EPOLLIN | EPOLLHUP | EPOLLRDHUP))
            channel_note_event(epoll, events[i].data.u64);
}

#define WATCHES(name, parameters, arguments, note)                                                 \
    HOOK(int, name, parameters) {                                                                  \
        bool waits = is_programs_io(CALLER) && channel_begin_wait();                               \
        int ready = PASS_ON(name, arguments);                                                      \
        channel_end_wait(waits);                                                                   \
        if (waits && ready > 0)                                                                    \
            (note);                                                                                \
        return ready;                                                                              \
    }

WATCHES(poll, (struct pollfd * watched, nfds_t count, int limit), (watched, count, limit),
        note_polled(watched, count))
WATCHES(ppoll,
        (struct pollfd * watched, nfds_t count, const struct timespec *limit, const sigset_t *mask),
        (watched, count, limit, mask), note_polled(watched, count))
WATCHES(select, (int end, fd_set *readable, fd_set *writable, fd_set *odd, struct timeval *limit),
        (end, readable, writable, odd, limit), note_selected(readable, end))
WATCHES(pselect,
        (int end, fd_set *readable, fd_set *writable, fd_set *odd, const struct timespec *limit,
         const sigset_t *mask),
        (end, readable, writable, odd, limit, mask), note_selected(readable, end))
WATCHES(epoll_wait, (int epoll, struct epoll_event *events, int most, int limit),
        (epoll, events, most, limit), note_events(epoll, events, ready))
WATCHES(epoll_pwait,
        (int epoll, struct epoll_event *events, int most, int limit, const sigset_t *mask),
        (epoll, events, most, limit, mask), note_events(epoll, events, ready))

// std::ostream::write
Word __wrap__ZNSo5writeEPKcl(Word stream, const void *from, ssize_t size) {
    note_used(CALLER, USE_READ, PARTS(from, (size_t)size), size);
    return CALL_REAL(LIBSTDCXX(_ZNSo5writeEPKcl), stream, from, size, 0);
}

// std::istream::read, and its gcount
Word __wrap__ZNSi4readEPcl(Word stream, void *to, ssize_t size) {
    Word result = CALL_REAL(LIBSTDCXX(_ZNSi4readEPcl), stream, to, size, 0);
    note_used(CALLER, USE_WRITE, PARTS(to, (size_t)size),
              (ssize_t)CALL_REAL(LIBSTDCXX(_ZNKSi6gcountEv), stream, 0, 0, 0));
    return result;
}
