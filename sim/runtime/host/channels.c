#include "sim/runtime/host/channels.h"

#include "sim/runtime/base/own_lock.h"
#include "sim/runtime/host/held_tasks.h"
#include "sim/runtime/host/turns.h"
#include "sim/runtime/recording/host_accesses.h"
#include "sim/runtime/recording/threads.h"
#include "support/table.h"
#include "support/text.h"

#include <errno.h>
#include <netinet/in.h>
#include <sys/stat.h>
#include <sys/un.h>

enum { MOST_INFO_BYTES = 1 << 20 };

// Where a socket is bound. Only the port counts, since a listener may take any host's address.
typedef struct {
    uint64_t port;
    char path[sizeof(struct sockaddr_un) - sizeof(sa_family_t) + sizeof(int)];
} Place;

typedef struct {
    uint64_t inode;  // of a pipe, or of the end of a pair of sockets that receives
    uint64_t number; // of an eventfd
    uint64_t is_end; // it stands for the closing, and not for the data
    Place to, from;  // `from` only for a connection
} ChannelName;

static mtx_t lock;
static Table channels, partners;

static void restore_errno(const int *kept) {
    errno = *kept;
}

#define KEEP_ERRNO() __attribute__((cleanup(restore_errno))) int kept_errno = errno

static ino_t inode_of(int descriptor) {
    struct stat status;
    return fstat(descriptor, &status) == 0 ? status.st_ino : 0;
}

static ino_t *partner_of(ino_t socket) {
    HOLD(lock);
    return TABLE_AT(&partners, socket, ino_t);
}

void channel_note_pair(const int sockets[2]) {
    for (int end = 0; end < 2; end++)
        *partner_of(inode_of(sockets[end])) = inode_of(sockets[1 - end]);
}

bool is_programs_io(const void *caller) {
    return is_programs_call(caller) && !this_thread.blocked_in && !watch->paused;
}

bool channel_begin_wait(void) {
    if (!has_several_threads())
        return false;
    run_all_held_tasks();
    turns_set_blocked(true);
    return true;
}

void channel_end_wait(bool has_begun) {
    KEEP_ERRNO();
    if (has_begun)
        turns_set_blocked(false);
}

bool is_channel(int descriptor) {
    KEEP_ERRNO();
    struct stat status;
    return has_several_threads() && fstat(descriptor, &status) == 0 &&
           (S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode) || !(status.st_mode & S_IFMT));
}

static Text info_about(int descriptor) {
    Text info = {0};
    text_read_file(&info, phrase("/proc/self/fdinfo/%d", descriptor).text, MOST_INFO_BYTES);
    return info;
}

static uint64_t number_after(const char *text, const char *label, int base) {
    const char *found = strstr(text, label);
    return found ? strtoull(found + strlen(label), NULL, base) : 0;
}

static Place place_of(const struct sockaddr *address, socklen_t length) {
    Place place = {0};
    struct sockaddr_un local = {0};
    memcpy(&local, address, length < sizeof local ? length : sizeof local);
    if (local.sun_family == AF_UNIX) // only an abstract name goes on after a zero
        memcpy(place.path, local.sun_path,
               *local.sun_path ? strnlen(local.sun_path, sizeof local.sun_path)
                               : sizeof local.sun_path);
    else if (length >= sizeof(struct sockaddr_in))
        place.port = ((const struct sockaddr_in *)address)->sin_port;
    return place;
}

static Place end_of(int socket, bool far) {
    struct sockaddr_storage address = {0};
    socklen_t length = sizeof address;
    (far ? getpeername : getsockname)(socket, (struct sockaddr *)&address, &length);
    return place_of((struct sockaddr *)&address, length);
}

static ChannelName name_of_socket(int socket, ino_t own, bool puts) {
    ino_t partner = *partner_of(own);
    if (partner)
        return (ChannelName){.inode = puts ? partner : own};
    int type = 0;
    getsockopt(socket, SOL_SOCKET, SO_TYPE, &type, &(socklen_t){sizeof type});
    return (ChannelName){.to = end_of(socket, puts),
                         .from = type == SOCK_DGRAM ? (Place){0} : end_of(socket, !puts)};
}

static ChannelName name_of(int descriptor, bool puts) {
    struct stat status = {0};
    fstat(descriptor, &status);
    if (S_ISFIFO(status.st_mode))
        return (ChannelName){.inode = status.st_ino};
    if (S_ISSOCK(status.st_mode))
        return name_of_socket(descriptor, status.st_ino, puts);
    Text info = info_about(descriptor); // all eventfds have one inode
    ChannelName name = {.number = 1 + number_after(text_string(&info), "eventfd-id:", 10)};
    text_free(&info);
    return name;
}

// What stands for it in thread_release.
static const void *channel_named(ChannelName name) {
    HOLD(lock);
    return TABLE_AT(&channels, name, char);
}

void channel_note_put(int descriptor, const struct sockaddr *to, socklen_t length) {
    KEEP_ERRNO();
    if (!is_channel(descriptor))
        return;
    thread_release(channel_named(name_of(descriptor, true)));
    if (to)
        thread_release(channel_named((ChannelName){.to = place_of(to, length)}));
}

static const void *end_of_channel(ChannelName name) {
    name.is_end = true;
    return channel_named(name);
}

void channel_note_closed(int descriptor) {
    KEEP_ERRNO();
    if (is_channel(descriptor))
        thread_release(end_of_channel(name_of(descriptor, true)));
}

void channel_note_found(int descriptor, bool may_be_end) {
    KEEP_ERRNO();
    if (!is_channel(descriptor))
        return;
    ChannelName name = name_of(descriptor, false);
    thread_acquire(channel_named(name));
    if (may_be_end)
        thread_acquire(end_of_channel(name));
}

void channel_note_event(int epoll, uint64_t value) {
    KEEP_ERRNO();
    Text info = info_about(epoll);
    for (const char *line = text_string(&info); (line = strstr(line, "tfd:")); line++)
        if (number_after(line, "data:", 16) == value)
            channel_note_found((int)number_after(line, "tfd:", 10), true);
    text_free(&info);
}
