#include "sim/runtime/nvshmem/signals.h"

#include "sim/machine/architecture.h"
#include "sim/runtime/memory/address_map.h"
#include "sim/runtime/nvshmem/symmetric.h"
#include "sim/runtime/ranks/commons.h"
#include "sim/runtime/work/sharing.h"

#include <stdio.h>

enum { MOST_UNSET = 64 };

// The signals that nothing had written when they were first sent. A waiter cannot tell by itself,
// unless it happens to look first.
typedef struct {
    int count;
    struct Unset {
        int rank;
        uint32_t buffer;
        uint64_t offset;
    } signals[MOST_UNSET];
} UnsetSignals;

const char wait_advice[] = "Some PE must signal this PE's copy of the flag, with a value that "
                           "satisfies the wait, and must "
                           "be able to do so first: not later in a stream that waits.";

bool take_both_locks(void) {
    flags_lock();
    commons_lock();
    return true;
}

void release_both_locks(const bool *held) {
    (void)held;
    commons_unlock();
    flags_unlock();
}

static bool holds(uint64_t value, const void *state) {
    const Comparison *comparison = state;
    return compare_numbers(comparison->type, comparison->how, value, comparison->value);
}

FlagTest test_of(const Comparison *comparison, const Launch *launch) {
    uint64_t value = comparison->value << (64 - 8 * size_of_type(comparison->type));
    uint64_t lowest = (comparison->type & ~HALOLAB_SIZE) == HALOLAB_SIGNED ? 1ULL << 63 : 0;
    uint64_t highest = lowest - 1;
    const uint64_t ranges[][2] = {
        [NVSHMEM_CMP_EQ] = {value, value},       [NVSHMEM_CMP_NE] = {value + 1, value - 1},
        [NVSHMEM_CMP_GT] = {value + 1, highest}, [NVSHMEM_CMP_LE] = {lowest, value},
        [NVSHMEM_CMP_LT] = {lowest, value - 1},  [NVSHMEM_CMP_GE] = {value, highest}};
    // A kernel's wrong comparison is refused only later.
    const uint64_t *range = ranges[(size_t)comparison->how % COUNT_OF(ranges)];
    return (FlagTest){
        holds, comparison,
        launch && (volume(launch->shape.grid) > 1 || volume(launch->shape.block) > WARP_THREADS),
        range[0], range[1] - range[0]};
}

uint8_t *flag_address(const Origin *origin, const void *symmetric, size_t size, int pe) {
    uint8_t *address = target_address(origin, "flag", symmetric, size, pe);
    if ((uintptr_t)address % size == 0)
        return address;
    complain(origin, "misaligned", NULL, "is given an address that is no multiple of %zu", size);
    return NULL;
}

uint8_t *signal_address(const Origin *origin, const void *symmetric, int operation, int pe) {
    if (operation == NVSHMEM_SIGNAL_SET || operation == NVSHMEM_SIGNAL_ADD)
        return flag_address(origin, symmetric, sizeof(uint64_t), pe);
    complain(origin, MISUSE, "The value comes first, then the operation, then the PE.",
             "is given operation %d, which is neither NVSHMEM_SIGNAL_SET nor NVSHMEM_SIGNAL_ADD",
             operation);
    return NULL;
}

bool check_comparison(const Origin *origin, Comparison comparison) {
    return (comparison.how >= NVSHMEM_CMP_EQ && comparison.how <= NVSHMEM_CMP_GE) ||
           complain(origin, MISUSE, "The comparison comes first, then the value.",
                    "is given comparison %d, which is no NVSHMEM_CMP_ constant", comparison.how);
}

static uint64_t offset_of(const void *address) {
    return (uintptr_t)address - allocation_at(address)->buffer.address;
}

Flag flag_at(const void *address, size_t size) {
    return flag_in(allocation_at(address), offset_of(address), (uint32_t)size);
}

uint64_t flag_value(Flag flag) {
    uint64_t value = 0;
    memcpy(&value, flag.bytes, flag.size);
    return value;
}

static bool is_unwritten(const void *address, size_t size) {
    return has_unsound(&allocation_at(address)->region.unwritten, offset_of(address), size);
}

static UnsetSignals *unset_signals(void) {
    static UnsetSignals *unset;
    return unset ? unset : (unset = commons_open("nvshmem-unset-signals", sizeof *unset));
}

static struct Unset unset_at(const void *address) {
    BufferName name = name_of_buffer(allocation_at(address));
    return (struct Unset){name.rank, name.buffer, offset_of(address)};
}

// The count, if it is not listed.
static int index_among_unset(const void *address) {
    const UnsetSignals *unset = unset_signals();
    struct Unset wanted = unset_at(address);
    int index = 0;
    while (index < unset->count && memcmp(&unset->signals[index], &wanted, sizeof wanted) != 0)
        index++;
    return index;
}

void prepare_signal(const void *address, int operation) {
    UnsetSignals *unset = unset_signals();
    if (is_unwritten(address, sizeof(uint64_t)) && unset->count < MOST_UNSET &&
        index_among_unset(address) == unset->count)
        unset->signals[unset->count++] = unset_at(address);
    flag_prepare(flag_at(address, sizeof(uint64_t)),
                 operation == NVSHMEM_SIGNAL_ADD ? FLAG_GATHERS : FLAG_IS_SET);
}

static void report_unset(const Origin *origin, const void *address) {
    Finding finding = finding_about(
        origin, UNWRITTEN_VALUE,
        "Whatever the memory held before may end the wait too early. Allocate it with "
        "nvshmem_calloc, or clear it and then pass a barrier before any PE signals.");
    locate(&finding, allocation_at(address)->buffer.site, "allocated here");
    report(&finding, "%s looks at a signal that was never given a first value", origin->name);
}

FlagVerdict look_at(const Origin *origin, const void *address, const FlagTest *test) {
    size_t size = size_of_type(((const Comparison *)test->state)->type);
    if (index_among_unset(address) < unset_signals()->count) {
        report_unset(origin, address);
        return FLAG_HOLDS;
    }
    FlagVerdict verdict = waits_are_skipped()           ? FLAG_HOLDS
                          : is_unwritten(address, size) ? FLAG_FAILS
                                                        : flag_look(flag_at(address, size), test);
    if (verdict == FLAG_NEEDS_ROUND)
        hurry_standstill();
    return verdict;
}

void explain_wait(const void *address, Comparison comparison, char *text, size_t size) {
    static const char *const relations[] = {
        [NVSHMEM_CMP_EQ] = "",           [NVSHMEM_CMP_NE] = "other than ",
        [NVSHMEM_CMP_GT] = "over ",      [NVSHMEM_CMP_LE] = "at most ",
        [NVSHMEM_CMP_LT] = "less than ", [NVSHMEM_CMP_GE] = "at least "};
    size_t bytes = size_of_type(comparison.type);
    Phrase now =
        is_unwritten(address, bytes)
            ? phrase("has never been written")
            : phrase("is %s",
                     name_number(comparison.type, flag_value(flag_at(address, bytes))).text);
    snprintf(text, size, "waits for a flag to be %s%s, but it %s", relations[comparison.how],
             name_number(comparison.type, comparison.value).text, now.text);
}

Party party_of_job(const Job *job) {
    return (Party){physical_gpu(job->call.device), job->call.stream};
}

void touch_flag(Operation *piece, const void *address, size_t size, bool write) {
    operation_touch(piece, allocation_at(address), offset_of(address), size, write);
    LAST(piece->footprints).atomic = LAST(piece->footprints).system_wide = true;
}

void meet_stamps(Operation *piece, Stamps *stamps) {
    piece->busy += signal_latency(stamps);
    FOR_EACH (stamp, *stamps)
        operation_meet_stamp(piece, *stamp);
    LIST_FREE(*stamps);
}
