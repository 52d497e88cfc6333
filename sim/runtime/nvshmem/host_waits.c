// Waits in a stream, and the host's look at a signal.
#include "sim/runtime/memory/address_map.h"
#include "sim/runtime/nvshmem/side_streams.h"
#include "sim/runtime/nvshmem/signals.h"
#include "sim/runtime/nvshmem/stream_work.h"
#include "sim/runtime/nvshmem/symmetric.h"
#include "sim/runtime/nvshmem/turn.h"

#include <stdio.h>

typedef struct {
    HalolabCondition condition;
    size_t index;          // of the flag that it has come to
    Comparison comparison; // for that one
    bool has_begun;
    FlagVerdict verdict;
    Operation piece;
    Stamps stamps;
} Wait;

static const void *current_flag(const Wait *wait) {
    return (const char *)wait->condition.flags + wait->index * size_of_type(wait->condition.type);
}

static uint64_t element(Wait *wait, const void *array, size_t size) {
    uint64_t value = 0;
    move_elements(&wait->piece, (Elements){&value, 1, true},
                  (Elements){(const char *)array + wait->index * size, 1, false}, size, 1);
    return value;
}

// Returns false if the flag is to be skipped.
static bool begin_flag(Wait *wait) {
    const HalolabCondition *condition = &wait->condition;
    if (condition->skipped && element(wait, condition->skipped, sizeof *condition->skipped))
        return false;
    if (condition->values)
        wait->comparison.value = element(wait, condition->values, size_of_type(condition->type));
    return true;
}

static bool advance_wait(Job *job, void *state) {
    Wait *wait = state;
    Origin origin = origin_of_job(job);
    size_t size = size_of_type(wait->condition.type);
    HOLD_FLAGS();
    if (!wait->piece.job)
        wait->piece = piece_begin(job);
    for (; wait->index < wait->condition.count; wait->index++, wait->has_begun = false) {
        const void *flag = flag_address(&origin, current_flag(wait), size, world.me);
        if (!flag || !(wait->has_begun = wait->has_begun || begin_flag(wait)))
            continue;
        FlagTest test = test_of(&wait->comparison, NULL);
        if ((wait->verdict = look_at(&origin, flag, &test)) != FLAG_HOLDS)
            return false;
        flag_acquire(flag_at(flag, size), party_of_job(job), &test, &wait->stamps);
        flag_record_wait(&wait->piece, allocation_at(flag), flag_at(flag, size), &test);
        touch_flag(&wait->piece, flag, size, false);
    }
    meet_stamps(&wait->piece, &wait->stamps);
    piece_record(job, &wait->piece);
    free(wait);
    return true;
}

static void explain(const void *state, Blockage *blockage) {
    const Wait *wait = state;
    HOLD_FLAGS();
    if (allocation_at(current_flag(wait)))
        explain_wait(current_flag(wait), wait->comparison, blockage->what, sizeof blockage->what);
    snprintf(blockage->advice, sizeof blockage->advice, "%s", wait_advice);
    blockage->wants = wait->verdict == FLAG_NEEDS_ROUND ? WANTS_ROUND : 0;
}

void halolab_sim_nvshmem_wait(HalolabCaller caller, HalolabCondition condition) {
    static const JobKind kind = {advance_wait, explain};
    ENTER_NVSHMEM(caller.name);
    Origin origin = origin_on_host();
    require_gpu(&origin);
    Wait wait = {condition, .comparison = {condition.type, condition.comparison, condition.value}};
    Stream *stream;
    if (stream_of_caller(caller, &stream) && check_comparison(&origin, wait.comparison) &&
        condition.count > 0 &&
        target_address(&origin, "flag", condition.flags,
                       condition.count * size_of_type(condition.type), world.me))
        enqueue_job(stream, caller.name, &kind, &wait, sizeof wait);
}

typedef struct {
    const uint64_t *signal;
    uint64_t *value;
} Fetch;

static bool advance_fetch(Job *job, void *state) {
    const Fetch *fetch = state;
    HOLD_FLAGS();
    if (!has_turn_in(0))
        return false;
    Flag flag = flag_at(fetch->signal, sizeof *fetch->signal);
    Operation piece = piece_begin(job);
    Stamps stamps = {0};
    *fetch->value = flag_value(flag);
    flag_acquire(flag, party_of_job(job), NULL, &stamps);
    meet_stamps(&piece, &stamps);
    touch_flag(&piece, fetch->signal, sizeof *fetch->signal, false);
    piece_record(job, &piece);
    free(state);
    return true;
}

static void explain_fetch(const void *unused, Blockage *blockage) {
    (void)unused;
    blockage->wants = WANTS_TURN;
}

// The real library makes a blocking copy, in the default stream.
uint64_t halolab_sim_nvshmem_fetch(const char *name, const uint64_t *signal) {
    static const JobKind kind = {advance_fetch, explain_fetch};
    ENTER_NVSHMEM(name);
    Origin origin = origin_on_host();
    uint64_t value = 0;
    if (!flag_address(&origin, signal, sizeof *signal, world.me))
        return 0;
    Stream *stream = own_device()->context.legacy;
    if (enqueue_job(stream, name, &kind, &(Fetch){signal, &value}, sizeof(Fetch)))
        wait_for_stream(stream);
    return value;
}
