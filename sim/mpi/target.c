#include "sim/mpi/target.h"

#include "sim/mpi/data.h"

// Flags are told apart by the word that they lie in. A longer update stands for the whole window.
enum { WORD_BYTES = 4, LONGEST_FLAG_BYTES = 256 };
#define WHOLE_WINDOW UINTPTR_MAX

typedef struct {
    Stamp stamp;
    pid_t thread;
} Release;

typedef LIST(Release) Releases; // each thread's latest

static _Atomic uint64_t served;

void pieces_gather(const HostSpans *pieces, const void *base, void *bytes) {
    FOR_EACH (piece, *pieces)
        bytes = mempcpy(bytes, (void *)((uintptr_t)base + (uintptr_t)piece->start), piece->bytes);
}

void pieces_scatter(const HostSpans *pieces, void *base, const void *bytes) {
    FOR_EACH (piece, *pieces) {
        memcpy((void *)((uintptr_t)base + (uintptr_t)piece->start), bytes, piece->bytes);
        bytes = (const char *)bytes + piece->bytes;
    }
}

static void add_release(Releases *releases, Release release) {
    FOR_EACH (known, *releases)
        if (known->thread == release.thread) {
            *known = known->stamp.operation > release.stamp.operation ? *known : release;
            return;
        }
    PUSH(*releases, release);
}

static void use_word(const RemoteStep *step, uintptr_t word, bool changes, Releases *acquired) {
    Releases *releases = TABLE_AT(&step->window->releases, word, Releases);
    FOR_EACH (release, *releases)
        if (step->fetches && release->thread != step->thread)
            add_release(acquired, *release);
    if (changes)
        add_release(releases, (Release){step->release, step->thread});
}

static void pass_on_order(const RemoteStep *step, const HostSpans *pieces, bool changes,
                          Releases *acquired) {
    bool is_long = step->bytes > LONGEST_FLAG_BYTES;
    use_word(step, WHOLE_WINDOW, changes && is_long, acquired);
    FOR_EACH (piece, *pieces) {
        uintptr_t start = (uintptr_t)piece->start, end = start + piece->bytes;
        for (uintptr_t word = start / WORD_BYTES; !is_long && word * WORD_BYTES < end; word++)
            use_word(step, word, changes, acquired);
    }
    if (is_long && step->fetches)
        FOR_EACH (value, step->window->releases.values)
            FOR_EACH (release, *(Releases *)*value)
                if (release->thread != step->thread)
                    add_release(acquired, *release);
}

// Some predefined types have padding, which the bytes in a packet lack.
static void combine(const RemoteStep *step, const char *brought, char *values) {
    MPI_Datatype type = PMPI_Type_f2c(step->type);
    int size;
    PMPI_Type_size(type, &size);
    int count = (int)(step->bytes / (size_t)size);
    Scratch operand = scratch_for(count, type), result = scratch_for(count, type);
    block_unpack(&operand.data, 0, brought);
    block_unpack(&result.data, 0, values);
    PMPI_Reduce_local(operand.data.host, result.data.host, count, type, PMPI_Op_f2c(step->op));
    block_pack(&result.data, 0, values);
    free(operand.memory);
    free(result.memory);
}

static void carry_out(const RemoteStep *step, const HostSpans *pieces, const Holes *holes,
                      const char *brought, Text *reply) {
    const WindowPart *part = &step->window->parts[step->window->rank];
    Holes fetched = {0};
    void *base = halolab_sim_lend(&part->buffer, part->base, pieces, step->effect == EFFECT_REPLACE,
                                  step->effect == EFFECT_NONE ? &fetched : NULL);
    char *values = allocate(step->bytes, 1);
    if (base)
        pieces_gather(pieces, base, values);
    bool changes = step->effect == EFFECT_SWAP_IF_EQUAL
                       ? memcmp(values, brought + step->bytes, step->bytes) == 0
                       : step->effect != EFFECT_NONE;
    Releases acquired = {0};
    if (step->atomic)
        pass_on_order(step, pieces, changes, &acquired);
    Outcome outcome = {!base, acquired.count, fetched.summary};
    text_append(reply, (char *)&outcome, sizeof outcome);
    text_append(reply, (char *)fetched.ranges.items, fetched.summary.range_bytes);
    LIST_FREE(fetched.ranges);
    text_append(reply, values, step->fetches ? step->bytes : 0);
    FOR_EACH (release, acquired)
        text_append(reply, (char *)&release->stamp, sizeof(Stamp));
    if (step->effect == EFFECT_COMBINE)
        combine(step, brought, values);
    if (base && changes)
        pieces_scatter(pieces, base, step->effect == EFFECT_COMBINE ? values : brought);
    if (base && step->effect == EFFECT_REPLACE && step->holes.bytes > 0)
        halolab_sim_leave_holes(&(Delivered){holes, .size = step->bytes,
                                             .sender = sender_in_words(&step->origin).text,
                                             .place = &step->origin.place, .are_put = true},
                                part->base, pieces);
    LIST_FREE(acquired);
    free(values);
}

Packet *target_serve(Packet *request) {
    Text reply = {0};
    for (const char *at = request->data; at < request->data + request->bytes;) {
        RemoteStep step;
        memcpy(&step, at, sizeof step);
        size_t piece_bytes = step.piece_count * sizeof(HostBytes);
        HostSpans pieces = {memcpy(allocate(piece_bytes, 1), at + sizeof step, piece_bytes),
                            .count = step.piece_count};
        at += sizeof step + piece_bytes;
        Holes holes = holes_unpack(&step.holes, at);
        at += step.holes.range_bytes;
        carry_out(&step, &pieces, &holes, at, &reply);
        LIST_FREE(holes.ranges);
        at += step.bytes * ((step.effect != EFFECT_NONE) + (step.effect == EFFECT_SWAP_IF_EQUAL));
        LIST_FREE(pieces);
    }
    Packet *packet = packet_like(&(Packet){.envelope = {PACKET_REPLY, .context = request->number},
                                           .origin.stamp.rank = world_rank,
                                           .bytes = reply.length});
    memcpy(packet->data, text_string(&reply), reply.length);
    text_free(&reply);
    free(request);
    served++;
    return packet;
}

uint64_t target_requests_served(void) {
    return served;
}

void target_forget(Window *window) {
    FOR_EACH (value, window->releases.values)
        LIST_FREE(*(Releases *)*value);
    table_free(&window->releases);
}
