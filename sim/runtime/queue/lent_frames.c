#include "sim/runtime/queue/lent_frames.h"

#include "sim/runtime/base/own_lock.h"
#include "sim/runtime/recording/host_accesses.h"

#include <unwind.h>

typedef struct {
    uintptr_t start, end;
    unsigned depth; // as the watch counts it
    FrameId id;
} LendingFrame;

static _Thread_local LIST(LendingFrame) frames;

// For all threads, since another may complete the work.
static mtx_t lock;
static LIST(FrameId) running;
static FrameId last_id;

typedef struct {
    uintptr_t address;
    LendingFrame frame;
    bool found;
} FrameSearch;

// Each step gives where a function was called from, and where its frame ends.
static _Unwind_Reason_Code visit_frame(struct _Unwind_Context *context, void *state) {
    FrameSearch *search = state;
    LendingFrame *frame = &search->frame;
    frame->start = frame->end;
    frame->end = _Unwind_GetCFA(context);
    bool is_watched =
        frame->depth > 0 && watch->depth - frame->depth < KEPT_CALLERS &&
        (uintptr_t)watch->callers[(frame->depth - 1) % KEPT_CALLERS] == _Unwind_GetIP(context);
    if (search->address < frame->end) {
        search->found = is_watched && frame->start > 0;
        return _URC_END_OF_STACK;
    }
    frame->depth -= is_watched;
    return _URC_NO_REASON;
}

static FrameId start_running(void) {
    HOLD(lock);
    PUSH(running, ++last_id);
    return last_id;
}

static void stop_running(FrameId id) {
    HOLD(lock);
    size_t kept = 0;
    FOR_EACH (each, running)
        if (*each != id)
            running.items[kept++] = *each;
    running.count = kept;
}

bool frame_has_returned(FrameId id) {
    if (!id)
        return false;
    HOLD(lock);
    FOR_EACH (each, running)
        if (*each == id)
            return false;
    return true;
}

FrameId frame_lend(const void *data, size_t size) {
    FrameSearch search = {(uintptr_t)data, {.depth = watch->depth}, false};
    if (watch->depth > 0 && data > __builtin_frame_address(0))
        _Unwind_Backtrace(visit_frame, &search);
    if (!search.found)
        return 0;
    LendingFrame lent = search.frame;
    if (size != WHOLE_FRAME) {
        lent.start = search.address;
        lent.end = size < lent.end - lent.start ? lent.start + size : lent.end;
    }
    FOR_EACH (known, frames) {
        if (known->depth != lent.depth)
            continue;
        known->start = lent.start < known->start ? lent.start : known->start;
        known->end = lent.end > known->end ? lent.end : known->end;
        return known->id;
    }
    lent.id = start_running();
    PUSH(frames, lent);
    if (lent.depth > watch->lender_depth)
        watch->lender_depth = lent.depth;
    return lent.id;
}

void frames_note_return(const void *code, FrameObserver *observer) {
    size_t kept = 0;
    watch->lender_depth = 0;
    FOR_EACH (frame, frames) {
        if (frame->depth > watch->depth) {
            host_leaves_frame(code, (void *)frame->start, frame->end - frame->start);
            stop_running(frame->id);
            observer(code, frame->start, frame->end);
            continue;
        }
        frames.items[kept++] = *frame;
        if (frame->depth > watch->lender_depth)
            watch->lender_depth = frame->depth;
    }
    if ((frames.count = kept) == 0)
        LIST_FREE(frames);
}
