// Work in a stream that may have to wait: for the stream's earlier work, or for another GPU.
//
// A job is recorded in pieces. Each follows what the job follows and what it meets, but not the
// job's other pieces unless it meets them. Whatever follows the job follows all of them.
#ifndef HALOLAB_SIM_RUNTIME_QUEUE_JOB_H
#define HALOLAB_SIM_RUNTIME_QUEUE_JOB_H

#include "sim/runtime/memory/allocation.h"
#include "sim/runtime/queue/executor.h"
#include "sim/runtime/queue/stream.h"

// In place of stream_finish. The operation's name must last. A job that is in pieces is a kernel:
// the launch and the GPU's latency come before its first piece.
Moment job_start(Stream *stream, Operation *operation, const JobKind *kind, void *state);

// Give it footprints, shipments, a `cost` if it keeps the GPU busy, a latency in `busy`, and the
// stamps that it meets. An empty one serves as a stamp of the job's start.
Operation piece_begin(const Job *job);
// A piece that is recorded counts as a change, and wakes the ranks that wait. A job that changes
// the commons without one must call note_change.
Stamp piece_record(Job *job, Operation *piece);
// Records a piece that waits for these on this run, though nothing promises that it will. It is
// for another piece to follow, but not to meet.
Moment piece_wait_by_luck(Job *job, const Stamp *stamps, size_t count);
// The only piece of work that does not wait once it has begun. It is timed as the job's operation.
Stamp piece_record_whole(Job *job, Operation *piece);

// Whether it is memory of another node.
bool is_afar(const Buffer *buffer);
// Adds a footprint. The allocation may be another rank's.
void operation_touch(Operation *operation, const Allocation *allocation, uint64_t offset,
                     uint64_t length, bool write);
// For the latest footprint, which lies in this allocation: bytes from another node need the
// network.
void operation_note_distance(Operation *operation, const Allocation *allocation);
// The operation sets a flag in this allocation.
void operation_signal(Operation *operation, const Allocation *allocation);
// All zero for an address in no buffer.
FlagPlace flag_place_at(const void *address);
// For bytes that the operation sends to a rank's GPU, with no footprint there. The device's
// number is its physical one.
void operation_ship(Operation *operation, int rank, int device, uint64_t bytes);

// In place of stream_finish, for work whose operation is complete: does it now if its turn has
// come, and otherwise later, with a copy of the state.
Moment stream_do(Stream *stream, Operation *operation, void (*work)(void *state), void *state,
                 size_t size);

#endif
