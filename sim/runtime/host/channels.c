// Follows the order that threads get from a pipe, an eventfd or a socket: whoever takes something
// out follows those who have put something in.
#include "sim/runtime/host/interpose.h"
#include "sim/runtime/host/turns.h"
#include "sim/runtime/recording/threads.h"

#include <errno.h>
#include <sys/eventfd.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

// What stands for it in thread_release, or NULL for a file. A pipe's ends share an inode. Nothing
// says which sockets are a pair, so the other kinds count as one.
static const void *channel_of(int descriptor, const void *caller) {
    struct stat status;
    if (!has_several_threads() || !is_programs_call(caller) || fstat(descriptor, &status) != 0 ||
        S_ISREG(status.st_mode) || S_ISCHR(status.st_mode))
        return NULL;
    return (const void *)~(uintptr_t)(S_ISFIFO(status.st_mode) ? status.st_ino : 0);
}

static void before_putting(const void *channel) {
    if (channel)
        thread_release(channel);
}

static const void *before_taking(const void *channel) {
    if (channel)
        turns_set_blocked(true);
    return channel;
}

static ssize_t after_taking(const void *channel, ssize_t result) {
    int error = errno;
    if (channel)
        turns_set_blocked(false);
    if (channel && result >= 0)
        thread_acquire(channel);
    errno = error;
    return result;
}

ssize_t __wrap_write(int descriptor, const void *from, size_t size) {
    before_putting(channel_of(descriptor, CALLER));
    return write(descriptor, from, size);
}

ssize_t __wrap_send(int descriptor, const void *from, size_t size, int flags) {
    before_putting(channel_of(descriptor, CALLER));
    return send(descriptor, from, size, flags);
}

int __wrap_eventfd_write(int descriptor, eventfd_t value) {
    before_putting(channel_of(descriptor, CALLER));
    return eventfd_write(descriptor, value);
}

ssize_t __wrap_read(int descriptor, void *to, size_t size) {
    const void *channel = before_taking(channel_of(descriptor, CALLER));
    return after_taking(channel, read(descriptor, to, size));
}

ssize_t __wrap_recv(int descriptor, void *to, size_t size, int flags) {
    const void *channel = before_taking(channel_of(descriptor, CALLER));
    return after_taking(channel, recv(descriptor, to, size, flags));
}

int __wrap_eventfd_read(int descriptor, eventfd_t *value) {
    const void *channel = before_taking(channel_of(descriptor, CALLER));
    return (int)after_taking(channel, eventfd_read(descriptor, value));
}
