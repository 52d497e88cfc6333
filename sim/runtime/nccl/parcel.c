#include "sim/runtime/nccl/parcel.h"

#include "sim/runtime/nccl/buffers.h"
#include "sim/runtime/ranks/commons.h"

#include <inttypes.h>

enum { BLOCK_GRANULE = 4096 };

void posts_open(Communicator *comm) {
    comm->posts = commons_open(phrase("nccl-%" PRIx64, comm->name).text,
                               (size_t)comm->ranks * (size_t)(comm->ranks + 1) * sizeof(Post));
}

Post *message_post(const Communicator *comm, int from, int to) {
    return &comm->posts[from * (comm->ranks + 1) + to];
}

Post *collective_post(const Communicator *comm, int rank) {
    return message_post(comm, rank, comm->ranks);
}

static Phrase block_name(const Communicator *comm, const Post *post) {
    return phrase("nccl-%" PRIx64 "-%td", comm->name, post - comm->posts);
}

static void remove_block(const Communicator *comm, Post *post) {
    if (post->capacity > 0)
        commons_remove(block_name(comm, post).text);
    post->capacity = post->bytes = 0;
}

void posts_close(Communicator *comm) {
    if (!comm->posts)
        return;
    HOLD_COMMONS();
    for (int to = 0; to <= comm->ranks; to++)
        remove_block(comm, message_post(comm, comm->rank, to));
    commons_close(comm->posts);
    comm->posts = NULL;
}

// The stretches follow the bytes.
static Stretch *stretches_in(uint8_t *block, const Post *post) {
    return (Stretch *)(block + round_up(post->bytes, sizeof(uint64_t)));
}

// Lets memory/unwritten_values.h treat a parcel as a GPU's buffer, all of which is written.
static Allocation stand_in(uint8_t *bytes, size_t size) {
    return (Allocation){.buffer = {.kind = MEMORY_DEVICE, .size = size}, .region.bytes = bytes};
}

static Stretches unwritten_in(LocatedBytes from, size_t size) {
    Allocation copy = stand_in(from.bytes, size);
    follow_copy((LocatedBytes){&copy, from.bytes}, from, size);
    Stretches found = {0};
    Stretch stretch = {0};
    while ((stretch = first_unsound(&copy.region.unwritten, stretch.offset + stretch.length, size))
               .length > 0)
        PUSH(found, stretch);
    unwritten_free(&copy.region.unwritten);
    return found;
}

static void apply_factor(const Communicator *comm, const Call *call, uint8_t *bytes,
                         Operation *piece) {
    Factor factor = call->factor;
    size_t size = element_size(call->terms.type);
    LocatedBytes stored =
        use_in_piece(piece, comm, call, factor.pointer, factor.pointer ? size : 0, false);
    if (stored.bytes)
        memcpy(&factor.bits, stored.bytes, size);
    elements_multiply(bytes, call->source_bytes / size, call->terms.type, factor.bits);
}

void parcel_offer(const Communicator *comm, Post *post, const Call *call, Operation *piece) {
    LocatedBytes from = use_in_piece(piece, comm, call, call->source, call->source_bytes, false);
    post->offered++;
    post->terms = call->terms;
    post->bytes = post->stretches = 0;
    if (!from.bytes)
        return;
    Stretches unwritten = unwritten_in(from, call->source_bytes);
    size_t needed =
        round_up(call->source_bytes + (unwritten.count + 1) * sizeof(Stretch), BLOCK_GRANULE);
    if (post->capacity < needed) {
        remove_block(comm, post);
        post->capacity = needed;
    }
    post->bytes = call->source_bytes;
    post->stretches = unwritten.count;
    uint8_t *block = commons_open(block_name(comm, post).text, post->capacity);
    memcpy(block, from.bytes, post->bytes);
    if (call->factor.applies)
        apply_factor(comm, call, block, piece);
    if (unwritten.items) {
        memcpy(stretches_in(block, post), unwritten.items, unwritten.count * sizeof(Stretch));
        post->source = source_of_mark(unwritten.items[0].mark);
    }
    commons_close(block);
    LIST_FREE(unwritten);
}

static Mark mark_for_sender(const Post *post) {
    Phrase sender = phrase("rank %d's %s", post->terms.process, call_shapes[post->terms.kind].name);
    return mark_for_other_rank(sender.text, &post->terms.place, &post->source);
}

Contents parcel_open(const Communicator *comm, const Post *post, size_t offset, size_t size) {
    Contents contents = {.size = size};
    if (size == 0 || offset + size > post->bytes)
        return contents;
    uint8_t *block = contents.block = commons_open(block_name(comm, post).text, post->capacity);
    contents.bytes = block + offset;
    Mark senders = 0;
    for (size_t i = 0; i < post->stretches; i++) {
        Stretch stretch = stretches_in(block, post)[i];
        uint64_t start = stretch.offset > offset ? stretch.offset : offset;
        uint64_t end = stretch.offset + stretch.length;
        end = end < offset + size ? end : offset + size;
        if (start >= end)
            continue;
        if (post->terms.process != this_rank()) {
            senders = senders ? senders : mark_for_sender(post);
            stretch.mark = senders | (stretch.mark & MARK_COMPUTED);
        }
        PUSH(contents.unwritten, {start - offset, end - start, stretch.mark});
    }
    return contents;
}

void parcel_close(Contents *contents) {
    if (contents->block)
        commons_close(contents->block);
    LIST_FREE(contents->unwritten);
}

void contents_deliver(const Contents *contents, LocatedBytes to) {
    if (!to.bytes || contents->size == 0)
        return;
    if (!contents->bytes)
        return follow_fill(to, contents->size);
    Allocation parcel = stand_in(contents->bytes, contents->size);
    FOR_EACH (stretch, contents->unwritten)
        make_unsound(&parcel.region.unwritten, contents->size, stretch->offset, stretch->length,
                     stretch->mark);
    memcpy(to.bytes, contents->bytes, contents->size);
    follow_copy(to, (LocatedBytes){&parcel, contents->bytes}, contents->size);
    unwritten_free(&parcel.region.unwritten);
}
