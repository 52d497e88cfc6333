// Follows the order that threads get from a pipe, an eventfd or a socket: whoever finds something
// there follows those who have put something in, or closed it. None of these changes errno.
#ifndef HALOLAB_SIM_RUNTIME_HOST_CHANNELS_H
#define HALOLAB_SIM_RUNTIME_HOST_CHANNELS_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/socket.h>

// MPI's libraries read files too, and a signal's handler is not watched.
bool is_programs_io(const void *caller);

// Around a call that may wait for another thread. The second takes what the first returns.
bool channel_begin_wait(void);
void channel_end_wait(bool has_begun);

// False for a file or a terminal, and until there is a second thread.
bool is_channel(int descriptor);

// `to` is the address that a datagram is sent to, or NULL.
void channel_note_put(int descriptor, const struct sockaddr *to, socklen_t length);
void channel_note_closed(int descriptor);
// Only one that may have met the end follows the closing.
void channel_note_found(int descriptor, bool may_be_end);
// For the descriptors that an epoll instance watches with this value.
void channel_note_event(int epoll, uint64_t value);

void channel_note_pair(const int sockets[2]);

#endif
