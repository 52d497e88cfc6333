// Traces made by hand, with times in microseconds.
#ifndef HALOLAB_GRADER_PICTURES_MADE_TRACE_H
#define HALOLAB_GRADER_PICTURES_MADE_TRACE_H

#include "sim/machine/machine.h"
#include "sim/trace/reader.h"

// On the host if `stream` is HOST. The result is valid until the next is added.
static inline Operation *add(Trace *trace, OperationKind kind, const char *name, int device,
                             int stream, double start, double end) {
    PUSH(trace->operations, {.id = (OperationId)trace->operations.count + 1,
                             .kind = kind,
                             .name = name,
                             .device = device,
                             .stream = stream,
                             .stream_number = stream == HOST ? 0 : stream,
                             .called = -1,
                             .start = start * 1e-6,
                             .end = end * 1e-6});
    return &LAST(trace->operations);
}

static inline Operation *add_mark(Trace *trace, const char *name, double time) {
    return add(trace, OPERATION_MARK, name, 0, HOST, time, time);
}

static inline void touch(Operation *operation, uint32_t buffer, bool write, uint64_t bytes) {
    PUSH(operation->footprints, {.buffer = buffer, .write = write, .bytes = bytes});
}

#endif
