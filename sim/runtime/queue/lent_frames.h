// Follows functions whose local variables were given to work that goes on after the call: a host
// function, or a non-blocking call of MPI's. The return is recorded like a free.
#ifndef HALOLAB_SIM_RUNTIME_QUEUE_LENT_FRAMES_H
#define HALOLAB_SIM_RUNTIME_QUEUE_LENT_FRAMES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// One call of a function. 0 is none.
typedef uint64_t FrameId;

// As a size: the work may use any of the function's variables.
enum { WHOLE_FRAME = 0 };

// Returns 0 unless the bytes are a variable of a watched function of the calling thread.
FrameId frame_lend(const void *data, size_t size);
bool frame_has_returned(FrameId id);

// For a return that has taken the watch's depth below its `lender_depth`. `code` is just after it.
typedef void FrameObserver(const void *code, uintptr_t start, uintptr_t end);
void frames_note_return(const void *code, FrameObserver *observer);

#endif
