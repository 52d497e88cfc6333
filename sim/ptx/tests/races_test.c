// Checks the search for races against an oracle, which gives every thread of a random kernel a full
// vector clock and compares every two accesses to every byte.
#include "sim/ptx/tests/random_kernel.h"
#include "sim/ptx/tests/rig.h"

#include <check.h>

enum { KERNELS = 200, SPACES = 1 + BLOCKS };

// By thread and other thread: how many of the other's steps come before, in their writes or reads.
typedef struct {
    u8 steps[THREADS][THREADS][2];
} Clocks;

typedef struct {
    u32 step, thread;
} Use;

typedef LIST(Use) Uses;

static Step steps[STEPS];
// The second is for plain loads, which gain nothing by a relaxed wait until a fence follows.
static Clocks before[STEPS][2];
static Uses uses[SPACES][MEMORY_BYTES]; // global memory, then each block's shared memory

// As the steps go on: all that each thread follows, the part of that which a shuffle passes on, and
// what its setting of a flag does.
typedef struct {
    Clocks past, acquired, fenced;
} Known;

static Known known, known_to_loads;

static bool has_lane(u32 lanes, u32 thread) {
    return lanes >> thread % LANES & 1;
}

static bool tells(const Step *step, u32 from, u32 to) {
    bool same_warp = from / LANES == to / LANES;
    switch (step->kind) {
    case STEP_BLOCK_BARRIER:
        return from / BLOCK_THREADS == to / BLOCK_THREADS;
    case STEP_WARP_BARRIER:
        return same_warp && has_lane(step->lanes, from) && has_lane(step->lanes, to);
    case STEP_SHUFFLE:
        return step->in_halves ? from / 16 == to / 16 : same_warp;
    case STEP_NAMED_BARRIER:
        return to / LANES == step->to && (same_warp || from / LANES == step->from);
    default: // the __syncwarp before one of those, or before a signal
        return same_warp && from / LANES == step->from;
    }
}

static void learn(Clocks *clocks, u32 to, const Clocks *other, u32 from, u8 mask_for_writes) {
    u8 *restrict own = (u8 *)clocks->steps[to];
    const u8 *restrict told = (const u8 *)other->steps[from];
    for (int i = 0; i < 2 * THREADS; i++) {
        u8 news = i % 2 ? told[i] : told[i] & mask_for_writes;
        own[i] = news > own[i] ? news : own[i];
    }
}

static void follow_meeting(Known *now, const Step *step) {
    static Known told;
    told = *now;
    for (u32 pair = 0; pair < THREADS * THREADS; pair++) {
        u32 to = pair / THREADS, from = pair % THREADS;
        if (!tells(step, from, to))
            continue;
        learn(&now->past, to, &told.past, from, step->kind == STEP_SHUFFLE ? 0 : 0xff);
        learn(&now->acquired, to, step->kind == STEP_NAMED_BARRIER ? &told.past : &told.acquired,
              from, 0xff);
        learn(&now->fenced, to, &told.fenced, from, 0xff);
    }
}

static void follow_signal(const Step *step) {
    u32 setter = step->from * LANES + step->setter;
    FOR_LANES_IN (lane, step->lanes) {
        u32 thread = step->from * LANES + lane;
        learn(&known.fenced, thread, &known.past, thread, 0xff);
        learn(&known_to_loads.acquired, thread, &known.acquired, thread, 0xff);
    }
    FOR_LANES_IN (lane, step->waiters) {
        u32 thread = step->to * LANES + lane;
        learn(&known.acquired, thread, &known.fenced, setter, 0xff);
        if (step->wait == WAIT_VOLATILE)
            learn(&known_to_loads.acquired, thread, &known.fenced, setter, 0xff);
        if (step->wait == WAIT_ACQUIRING)
            learn(&known_to_loads.acquired, thread, &known.acquired, thread, 0xff);
    }
}

static void begin_step(Known *now, u32 index, Clocks *preceding) {
    const Step *step = &steps[index];
    for (u32 thread = 0; thread < THREADS; thread++)
        learn(&now->past, thread, &now->acquired, thread, 0xff);
    *preceding = now->past;
    for (u32 thread = 0; thread < THREADS; thread++) {
        memset(preceding->steps[thread][thread], STEPS, 2);
        memset(now->past.steps[thread][thread], (int)index, 2);
    }
    if (step->kind == STEP_NAMED_BARRIER || (step->kind == STEP_SIGNAL && step->meets_first))
        follow_meeting(now, &(Step){STEP_SIGNAL, .from = step->from});
    if (step->kind != STEP_SIGNAL && step->kind != STEP_ACCESS)
        follow_meeting(now, step);
}

static void follow_step(u32 index) {
    begin_step(&known, index, &before[index][0]);
    begin_step(&known_to_loads, index, &before[index][1]);
    if (steps[index].kind == STEP_SIGNAL)
        follow_signal(&steps[index]);
}

static Uses *uses_of(bool shared, u32 thread, u64 byte) {
    return &uses[shared ? 1 + thread / BLOCK_THREADS : 0][byte];
}

static void follow_kernel(void) {
    for (int space = 0; space < SPACES; space++)
        for (int byte = 0; byte < MEMORY_BYTES; byte++)
            uses[space][byte].count = 0;
    known = known_to_loads = (Known){0};
    for (u32 index = 0; index < STEPS; index++) {
        const Step *step = &steps[index];
        follow_step(index);
        for (u32 i = 0; step->kind == STEP_ACCESS && i < step->count && step->first + i < THREADS;
             i++)
            for (u32 byte = 0; byte < step->width; byte++) {
                Uses *list =
                    uses_of(step->shared, step->first + i, step->offset + i * step->stride + byte);
                PUSH(*list, {index, step->first + i});
            }
    }
}

static AccessKind kind_of(Use use) {
    return steps[use.step].access;
}

static u8 value_of(Use use) {
    return stored_byte(&steps[use.step], use.step, use.thread);
}

static bool precedes(Use a, Use b) {
    bool plain_load = kind_of(b) == ACCESS_READ && !steps[b.step].is_volatile;
    return a.step < before[b.step][plain_load].steps[b.thread][a.thread][only_reads(kind_of(a))];
}

static bool is_race(Use writer, Use other) {
    if (precedes(writer, other) || precedes(other, writer))
        return false;
    if (kind_of(writer) == ACCESS_ATOMIC)
        return kind_of(other) == ACCESS_READ && !steps[other.step].is_volatile;
    if (kind_of(writer) == ACCESS_STRONG_WRITE)
        return kind_of(other) == ACCESS_READ;
    return kind_of(writer) == ACCESS_WRITE &&
           !(steps[writer.step].is_volatile && kind_of(other) >= ACCESS_STRONG_READ) &&
           !(only_writes(kind_of(other)) && value_of(writer) == value_of(other));
}

// docs/kernel-checks.md lets a store pass that may find its value there, and a strong or volatile
// write that a strong access may have read.
static bool may_pass(const Uses *all, const Use *use) {
    for (size_t i = 0; i < all->count; i++) {
        const Use *other = &all->items[i];
        AccessKind mine = kind_of(*use), theirs = kind_of(*other);
        bool repeats =
            only_writes(mine) && only_writes(theirs) && value_of(*use) == value_of(*other);
        bool observed =
            (mine >= ACCESS_STRONG_WRITE || (only_writes(mine) && steps[use->step].is_volatile)) &&
            theirs >= ACCESS_STRONG_READ && (theirs != ACCESS_STRONG_WRITE || mine == ACCESS_WRITE);
        if (other != use && (repeats || observed))
            return true;
    }
    return false;
}

static bool must_report(void) {
    for (int i = 0; i < SPACES * MEMORY_BYTES; i++) {
        const Uses *all = &uses[i / MEMORY_BYTES][i % MEMORY_BYTES];
        for (size_t pair = 0; pair < all->count * all->count; pair++) {
            const Use *writer = &all->items[pair / all->count],
                      *other = &all->items[pair % all->count];
            if (is_race(*writer, *other) && !may_pass(all, writer) && !may_pass(all, other))
                return true;
        }
    }
    return false;
}

static Use use_by(const PtxRacer *racer) {
    return (Use){(u32)racer->where.line.line - 1,
                 racer->where.block[0] * BLOCK_THREADS + racer->where.thread[0]};
}

static bool is_among(const Uses *all, Use use) {
    FOR_EACH (each, *all)
        if (each->step == use.step && each->thread == use.thread)
            return true;
    return false;
}

// A store is compared with what memory holds, so a third value may put the blame on its equal.
static bool is_true(const Rig *rig, const PtxRace *race) {
    Use writer = use_by(&race->writer), other = use_by(&race->other);
    bool shared = race->space == PTX_SHARED;
    const Uses *all =
        uses_of(shared, writer.thread, race->address - (shared ? 0 : rig->regions[OUT].base));
    return is_among(all, writer) && is_among(all, other) && is_race(writer, other);
}

START_TEST(agrees_with_the_oracle) {
    u64 seed = (u64)_i;
    int racy = 0;
    for (int kernel = 0; kernel < KERNELS; kernel++) {
        draw_steps(&seed, steps);
        follow_kernel();
        char *text = kernel_text(steps);
        Rig *rig = rig_create();
        rig->blocks = BLOCKS;
        ck_assert_msg(rig_run(rig, text, BLOCK_THREADS), "%s", rig->error);
        ck_assert_msg(rig->outcome.status == PTX_FINISHED, "%s", rig->outcome.message);
        ck_assert_uint_eq(rig->bad_accesses + rig->divergent_barriers, 0);
        FOR_EACH (race, rig->races)
            ck_assert_msg(is_true(rig, race), "lines %d and %d do not race in\n%s",
                          race->writer.where.line.line, race->other.where.line.line, text);
        ck_assert_msg(rig->races.count > 0 || !must_report(), "a race is missed in\n%s", text);
        racy += rig->races.count > 0;
        rig_free(rig);
        free(text);
    }
    ck_assert_int_gt(racy, KERNELS / 5);
    ck_assert_int_lt(racy, KERNELS - KERNELS / 5);
}
END_TEST

// Two groups of one copy each, a wait, and reads of both.
#define AFTER_TWO_COPIES(wait)                                                                     \
    KERNEL(".shared .align 4 .b8 tile[8]; mov.u32 %r1, tile;"                                      \
           "cp.async.ca.shared.global [%r1], [%rd0], 4; cp.async.commit_group;"                    \
           "cp.async.ca.shared.global [%r1+4], [%rd0], 4; cp.async.commit_group;" wait             \
           "ld.shared.u32 %r2, [%r1]; ld.shared.u32 %r3, [%r1+4];")

#define HAND_OVER                                                                                  \
    ".shared .align 8 .b64 gate; mbarrier.init.shared.b64 [gate], 1; "                             \
    "cp.async.mbarrier.arrive.noinc.shared.b64 [gate];"

static const struct {
    const char *text;
    int pending_byte; // or -1
} copies[] = {
    {AFTER_TWO_COPIES("bar.sync 0;"), 0},
    {AFTER_TWO_COPIES("cp.async.wait_group 1;"), 4},
    {AFTER_TWO_COPIES("cp.async.wait_group 0;"), -1},
    {AFTER_TWO_COPIES("cp.async.wait_all;"), -1},
    {AFTER_TWO_COPIES(HAND_OVER), 0},
    {AFTER_TWO_COPIES(HAND_OVER "mbarrier.test_wait.parity.shared.b64 %p0, [gate], 0;"), -1}};

START_TEST(an_asynchronous_copy_needs_its_wait) {
    Rig *rig = rig_create();
    ck_assert_msg(rig_run(rig, copies[_i].text, 1), "%s", rig->error);
    ck_assert_int_eq(rig->outcome.status, PTX_FINISHED);
    ck_assert_int_eq(rig->races.count ? (int)rig->races.items[0].address : -1,
                     copies[_i].pending_byte);
    rig_free(rig);
}
END_TEST

#define SET_UP_AND_ARRIVE(between)                                                                 \
    KERNEL(".shared .align 8 .b64 gate; setp.eq.u32 %p0, %r0, 0;"                                  \
           "@%p0 mbarrier.init.shared.b64 [gate], 64;" between                                     \
           "mbarrier.arrive.shared.b64 %rd2, [gate];")

START_TEST(a_barrier_object_must_be_set_up_first) {
    Rig *rig = rig_create();
    ck_assert_msg(rig_run(rig, _i ? SET_UP_AND_ARRIVE("") : SET_UP_AND_ARRIVE("bar.sync 0;"), 64),
                  "%s", rig->error);
    ck_assert_int_eq(rig->races.count, _i);
    rig_free(rig);
}
END_TEST

#define STORE_THE_THREAD ".shared .align 4 .b32 spare; st.shared.u32 [spare], %r0;"

START_TEST(a_library_may_have_a_spare_slot) {
    Rig *rig = rig_create();
    ck_assert_msg(
        rig_run(rig, _i ? KERNEL("\n.loc 1 7 0\n" STORE_THE_THREAD) : KERNEL(STORE_THE_THREAD), 2),
        "%s", rig->error);
    ck_assert_int_eq(rig->races.count, _i);
    rig_free(rig);
}
END_TEST

#define STORE_AND_READ(value)                                                                      \
    "mov.u32 %r1, " value "; st.global.u32 [%rd1], %r1; ld.global.u32 %r2, [%rd1];"

START_TEST(a_library_may_store_what_is_there) {
    static const char *const texts[] = {
        KERNEL("ld.global.u32 %r3, [%rd1+8];" STORE_AND_READ("%r3")),
        KERNEL(STORE_AND_READ("12345")),
        KERNEL("\n.loc 1 7 0\nld.global.u32 %r3, [%rd1+8];" STORE_AND_READ("%r3"))};
    Rig *rig = rig_create();
    ck_assert_msg(rig_run(rig, texts[_i], 2), "%s", rig->error);
    ck_assert_int_eq(rig->races.count, _i > 0);
    rig_free(rig);
}
END_TEST

Suite *test_suite(void) {
    TCase *tests = tcase_create("random kernels");
    tcase_set_timeout(tests, 60);
    tcase_add_loop_test(tests, agrees_with_the_oracle, 0, 3);
    tcase_add_loop_test(tests, an_asynchronous_copy_needs_its_wait, 0, COUNT_OF(copies));
    tcase_add_loop_test(tests, a_barrier_object_must_be_set_up_first, 0, 2);
    tcase_add_loop_test(tests, a_library_may_have_a_spare_slot, 0, 2);
    tcase_add_loop_test(tests, a_library_may_store_what_is_there, 0, 3);
    Suite *suite = suite_create("ptx races");
    suite_add_tcase(suite, tests);
    return suite;
}
