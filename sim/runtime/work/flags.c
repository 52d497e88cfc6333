#include "sim/runtime/work/flags.h"

#include "sim/clock/network.h"
#include "sim/runtime/base/finding.h"
#include "sim/runtime/base/process.h"
#include "sim/runtime/ranks/commons.h"
#include "sim/runtime/ranks/standstill.h"
#include "sim/runtime/work/flag_records.h"
#include "sim/runtime/work/launch.h"
#include "sim/runtime/work/sharing.h"

#include <math.h>
#include <threads.h>

_Atomic bool flags_are_in_use;
long flags_forgotten;

static mtx_t lock;
static _Thread_local int lock_depth;

void flags_lock(void) {
    if (lock_depth++ == 0)
        mtx_lock(&lock);
}

void flags_unlock(void) {
    if (--lock_depth == 0)
        mtx_unlock(&lock);
}

static Phrase table_name(const Allocation *allocation) {
    BufferName name = name_of_buffer(allocation);
    return phrase("flags-%d-%u", name.rank, name.buffer);
}

static FlagTable *open_table(const char *name) {
    FlagTable *table = commons_open(name, sizeof *table);
    table->is_shared = true;
    return table;
}

Flag flag_in(Allocation *allocation, uint64_t offset, uint32_t size) {
    flags_are_in_use = true;
    if (allocation->shared && !allocation->shared_flags) {
        HOLD_COMMONS();
        allocation->shared_flags = open_table(table_name(allocation).text);
        if (allocation->flags_released && allocation->shared_flags->count == 0)
            records_copy(allocation->shared_flags, allocation->flags_released);
    }
    if (!allocation->shared && !allocation->flags_released)
        allocation->flags_released = NEW(FlagTable);
    return (Flag){allocation->shared ? allocation->shared_flags : allocation->flags_released,
                  offset, allocation->region.bytes + offset, size};
}

Flag flag_in_shared_host_memory(const void *address, uint32_t size) {
    static FlagTable *table;
    if (!table)
        table = open_table("flags-host");
    return (Flag){table, ((uintptr_t)address - SHARED_HOST_START) % SHARED_HOST_BYTES, address,
                  size};
}

void flags_forget(Allocation *allocation) {
    if (!allocation->flags_released && !allocation->shared)
        return;
    flags_lock();
    flags_forgotten++;
    if (allocation->flags_released)
        records_free(allocation->flags_released);
    free(allocation->flags_released);
    if (allocation->shared_flags)
        commons_close(allocation->shared_flags);
    if (allocation->shared && !allocation->buffer.is_alias)
        commons_remove(table_name(allocation).text);
    allocation->flags_released = allocation->shared_flags = NULL;
    flags_unlock();
}

static uint64_t value_of(Flag flag) {
    uint64_t value = 0;
    memcpy(&value, flag.bytes, flag.size < sizeof value ? flag.size : sizeof value);
    return value;
}

static bool was_sent_before(const Release *a, const Release *b) {
    if (a->for_gpu.time != b->for_gpu.time)
        return a->for_gpu.time < b->for_gpu.time;
    return a->rank != b->rank ? a->rank < b->rank : a->party.line < b->party.line;
}

// The additions of one round come in any order, and are put in that of simulated time.
static void sort_in(const Release *first, Release *late) {
    for (; late > first; late--) {
        Release a = late[-1], b = *late;
        if (a.change != FLAG_GATHERS || !a.has_value || a.round != b.round || a.value != b.before ||
            same_party(&a, &b) || !was_sent_before(&b, &a))
            return;
        late[-1] = b;
        *late = a;
        late[-1].before = a.before;
        late->before = late[-1].value = a.before + (b.value - b.before);
        late->value = b.value;
    }
}

void flag_release(Flag flag, Party party, Stamp for_gpu, Stamp for_all, bool is_written) {
    FlagRecord *record = record_of(flag);
    Release release = {.before = record->before,
                       .value = is_written ? value_of(flag) : 0,
                       .has_value = is_written,
                       .change = is_written ? record->change : FLAG_CHANGES,
                       .round = record->change ? rounds_so_far() : 0,
                       .rank = this_rank(),
                       .party = party,
                       .for_gpu = for_gpu,
                       .for_all = for_all};
    record->change = FLAG_CHANGES;
    if (!is_written && record->count > 0 &&
        same_party(&releases_of(record)[record->count - 1], &release) && for_all.operation)
        record->count--;
    Release *added = record_add(flag.table, record, release);
    if (release.change == FLAG_GATHERS)
        sort_in(releases_of(record), added);
}

void flag_note_coarse(Flag flag) {
    record_of(flag)->is_coarse = true;
}

bool flag_is_coarse(Flag flag) {
    return record_if_any(flag)->is_coarse;
}

void flag_prepare(Flag flag, FlagChange change) {
    FlagRecord *record = record_of(flag);
    record->is_tested = true;
    record->writes = record->change ? record->writes + 1 : 1;
    if (record->change) // for several writes, which make one release
        return;
    record->change = change;
    record->before = value_of(flag);
    if (record->count > 0 && releases_of(record)[record->count - 1].value != record->before)
        releases_of(record)[record->count - 1].has_value = false;
}

void flag_record_change(Operation *piece, const Allocation *allocation, Flag flag, bool is_repeat) {
    const FlagRecord *record = record_if_any(flag);
    if (!record->change || !looks_for_races())
        return;
    unsigned spare = 64 - 8 * flag.size;
    SignalUse use = {{allocation->buffer.id, flag.offset},
                     SIGNAL_SETS,
                     value_of(flag) << spare,
                     .is_repeat = is_repeat};
    if (record->change == FLAG_GATHERS) {
        use.kind = SIGNAL_ADDS;
        use.value = (uint64_t)((int64_t)(use.value - (record->before << spare)) / record->writes);
    }
    PUSH(piece->signals, use);
}

void flag_record_wait(Operation *piece, const Allocation *allocation, Flag flag,
                      const FlagTest *test) {
    if (test && looks_for_races())
        PUSH(piece->signals, {{allocation->buffer.id, flag.offset},
                              SIGNAL_AWAITED,
                              test->first,
                              .span = test->span});
}

double signal_latency(const Stamps *stamps) {
    int ranks = rank_count(), own = node_of_rank(machine(), this_rank(), ranks);
    double latency = 0;
    FOR_EACH (stamp, *stamps) {
        int node = node_of_rank(machine(), stamp->rank, ranks);
        if (stamp->rank != this_rank())
            latency = fmax(latency, network_between(machine(), node, own)->latency);
    }
    return latency;
}

double link_latency(Flag flag, Party party) {
    const FlagRecord *record = record_if_any(flag);
    const Release *all = releases_of(record);
    for (size_t i = 0; i < record->count; i++)
        if (all[i].rank == this_rank() && all[i].party.device != party.device)
            return machine()->overheads.copy_latency;
    return 0;
}

static bool is_on_same_gpu(const Release *release, Party party) {
    int ranks = rank_count();
    return party.device != HOST && release->party.device == party.device &&
           node_of_rank(machine(), release->rank, ranks) ==
               node_of_rank(machine(), this_rank(), ranks);
}

// How many of the first releases the waiter may see yet. Whatever has written the flag since the
// last one has followed them all.
static size_t count_visible(Flag flag, const FlagRecord *record, const FlagTest *test) {
    const Release *all = releases_of(record);
    size_t visible = record->count;
    uint64_t value = value_of(flag);
    for (size_t i = visible; test && rank_count() > 1 && i-- > 0; value = all[i].before) {
        if (!all[i].change || !all[i].has_value || all[i].value != value ||
            all[i].round != rounds_so_far())
            break;
        if (all[i].change == FLAG_GATHERS || test->goes_by_rounds)
            visible = i;
    }
    return visible;
}

FlagVerdict flag_look(Flag flag, const FlagTest *test) {
    const FlagRecord *record = record_if_any(flag);
    size_t visible = count_visible(flag, record, test);
    bool holds = test->holds(value_of(flag), test->state);
    if (visible == record->count)
        return holds ? FLAG_HOLDS : FLAG_FAILS;
    return holds && test->holds(releases_of(record)[visible].before, test->state)
               ? FLAG_HOLDS
               : FLAG_NEEDS_ROUND;
}

// How many of the first releases an acquirer follows. A flag that has been cleared since has none.
static size_t count_followed(Flag flag, const FlagRecord *record, const FlagTest *test) {
    size_t count = record->count;
    const Release *all = releases_of(record);
    if (count > 0 && all[count - 1].has_value && all[count - 1].value != 0 && value_of(flag) == 0)
        return 0;
    count = count_visible(flag, record, test);
    while (test && count > 1 && all[count - 1].has_value && all[count - 2].has_value &&
           all[count - 1].value != all[count - 2].value && // or it was reset between the two
           test->holds(all[count - 1].value, test->state) &&
           test->holds(all[count - 2].value, test->state))
        count--;
    if (test && count > 1 && all[count - 2].is_merged && all[count - 1].change &&
        test->holds(all[count - 1].before, test->state) && looks_for_races())
        report_unchecked("a wait came thousands of signals after the one that ended it, and was "
                         "taken to follow some of those",
                         "Let the sender run less far ahead, or run fewer steps.");
    return count;
}

void flag_acquire(Flag flag, Party party, const FlagTest *test, Stamps *stamps) {
    static LIST(Release) latest; // of each party
    const FlagRecord *record = record_if_any(flag);
    const Release own = {.rank = this_rank(), .party = party};
    latest.count = 0;
    PUSH(latest, own);
    for (size_t i = count_followed(flag, record, test); i-- > 0;) {
        const Release *release = &releases_of(record)[i];
        size_t known = 0;
        while (known < latest.count && !same_party(&latest.items[known], release))
            known++;
        if (known < latest.count)
            continue;
        Stamp stamp = is_on_same_gpu(release, party) ? release->for_gpu : release->for_all;
        if (stamp.operation) {
            PUSH(latest, *release);
            PUSH(*stamps, stamp);
        }
    }
    if (record->is_coarse && latest.count > 1 && looks_for_races())
        report_unchecked("a kernel set over a thousand flags at once, or made a million accesses "
                         "before one, so each flag was taken to cover the others' data too",
                         "Check the program on a smaller problem.");
}
