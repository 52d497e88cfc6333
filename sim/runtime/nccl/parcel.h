// How data go from rank to rank. A rank has a post in the commons for its messages to each rank,
// and one for its collectives. A post offers one parcel at a time: a copy of a call's source, which
// says which of its bytes nothing has written. The caller holds the commons' lock.
#ifndef HALOLAB_SIM_RUNTIME_NCCL_PARCEL_H
#define HALOLAB_SIM_RUNTIME_NCCL_PARCEL_H

#include "sim/runtime/memory/unwritten_values.h"
#include "sim/runtime/nccl/communicator.h"

typedef struct Post {
    // For messages, the peer counts `taken`, and sets `done`. For collectives the owner does, when
    // it has taken all the others' parcels.
    uint64_t offered, taken;
    _Atomic bool owner_has_called, taker_has_called; // ever: see connections.h
    Stamp ready, done;
    Terms terms;
    size_t bytes;    // 0 if the source was no good
    size_t capacity; // of the block that holds them
    size_t stretches;
    UnwrittenSource source; // of the first of those
} Post;

void posts_open(Communicator *comm);
void posts_close(Communicator *comm);
Post *message_post(const Communicator *comm, int from, int to);
Post *collective_post(const Communicator *comm, int rank);

// Reads the call's source, in a piece that the caller then records, and sets all but `ready`.
void parcel_offer(const Communicator *comm, Post *post, const Call *call, Operation *piece);

// Some bytes of a parcel, or of several that were reduced.
typedef struct {
    uint8_t *bytes; // NULL if the parcel lacks them
    size_t size;
    Stretches unwritten;
    void *block;
} Contents;

Contents parcel_open(const Communicator *comm, const Post *post, size_t offset, size_t size);
void parcel_close(Contents *contents);
// Missing bytes count as written, since their cause has been reported.
void contents_deliver(const Contents *contents, LocatedBytes to);

#endif
