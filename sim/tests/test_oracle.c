// The checker against brute force: on random programs, both must name the same pairs of steps. The
// oracle reads only the program, and applies each of CUDA's rules to every pair.
#include "sim/analysis/races.h"
#include "sim/tests/programs/random_program.h"
#include "sim/tests/run.h"
#include "sim/tests/short_windows.h"

enum { ROUNDS = 6, SEEDS_PER_ROUND = 50 };

// A bit for each step's call, and then one for the end of each step's work.
typedef unsigned __int128 Moments;

#define CALL(step) ((Moments)1 << (step))
#define WORK(step) ((Moments)1 << (STEPS + (step)))

typedef struct {
    const Step *steps;
    Moments before_call[STEPS], before_work[STEPS], before_return[STEPS];
} Oracle;

static bool is_copy(const Step *step) {
    return step->action >= ASYNC_COPY && step->action <= PEER_COPY;
}

static bool is_enqueued(const Step *step) {
    return step->action <= STREAM_WAIT && step->action != HOST_COPY;
}

static bool is_staged(const Step *step) {
    return step->action == BLOCKING_COPY && step->from.buffer == PAGEABLE;
}

static bool fences(const Step *step, int device) {
    bool between = is_copy(step) && step->stream == LEGACY && step->from.buffer < DEVICES &&
                   step->to.buffer < DEVICES && step->from.buffer != step->to.buffer;
    return (between || step->action == PEER_COPY) &&
           (device == step->device || device == step->from.buffer || device == step->to.buffer);
}

// Whether work put in the later step's stream waits for the earlier step.
static bool stream_waits(const Step *earlier, const Step *later) {
    bool both_block = earlier->stream != NON_BLOCKING && later->stream != NON_BLOCKING;
    bool by_default = both_block && (earlier->stream == LEGACY || later->stream == LEGACY);
    return fences(earlier, later->device) ||
           (earlier->device == later->device && (earlier->stream == later->stream || by_default));
}

static bool device_holds(const Step *earlier, int device) {
    return earlier->device == device || fences(earlier, device);
}

static bool must_wait(const Step *earlier, const Step *later) {
    if (later->action == SYNC_DEVICE)
        return device_holds(earlier, later->device);
    for (int device = 0; device < DEVICES; device++)
        if (fences(later, device) && device_holds(earlier, device))
            return true;
    return (is_enqueued(later) || later->action == SYNC_STREAM) && stream_waits(earlier, later);
}

static bool is_record_for(const Oracle *oracle, int record, int wait) {
    const Step *a = &oracle->steps[record], *b = &oracle->steps[wait];
    return a->action == RECORD && a->event_device == b->event_device && a->event == b->event &&
           oracle->before_call[wait] & CALL(record);
}

// What is over whichever of the records turns out to be the last.
static Moments before_event(const Oracle *oracle, int wait) {
    Moments sure = 0;
    for (int record = 0; record < wait; record++) {
        bool may_be_last = is_record_for(oracle, record, wait);
        for (int later = record + 1; later < wait; later++)
            if (is_record_for(oracle, later, wait) && oracle->before_call[later] & CALL(record))
                may_be_last = false;
        if (may_be_last)
            sure = (sure ? sure : ~(Moments)0) & (oracle->before_work[record] | WORK(record));
    }
    return sure;
}

static void work_out(Oracle *oracle, int i) {
    const Step *step = &oracle->steps[i];
    for (int j = 0; j < i; j++)
        if (step->action == BARRIER || oracle->steps[j].action == BARRIER ||
            oracle->steps[j].thread == step->thread)
            oracle->before_call[i] |= oracle->before_return[j];
    Moments waited = 0, in_stream = 0;
    for (int j = 0; j < i; j++) {
        if (!is_enqueued(&oracle->steps[j]) || !(oracle->before_call[i] & CALL(j)))
            continue;
        waited |= must_wait(&oracle->steps[j], step) ? oracle->before_work[j] | WORK(j) : 0;
        in_stream |= stream_waits(&oracle->steps[j], step) ? oracle->before_work[j] | WORK(j) : 0;
    }
    if (step->action == STREAM_WAIT || step->action == SYNC_EVENT)
        waited |= before_event(oracle, i);
    if (is_staged(step))
        oracle->before_call[i] |= in_stream;
    oracle->before_work[i] = oracle->before_call[i] | CALL(i) | waited;
    bool blocks = step->action == BLOCKING_COPY && !is_staged(step) &&
                  (step->from.buffer >= PINNED || step->to.buffer >= PINNED);
    oracle->before_return[i] = blocks || !is_enqueued(step) ? oracle->before_work[i] | WORK(i)
                                                            : oracle->before_call[i] | CALL(i);
}

static uint32_t cells_of(const Step *step, bool write) {
    if (step->action > HOST_COPY || (step->action == FILL && !write))
        return 0;
    const Cells *cells = write ? &step->to : &step->from;
    uint32_t mask = 0;
    for (int i = 0; i < step->count; i++)
        mask |= 1U << (cells->first + i * cells->stride);
    return mask;
}

static bool oracle_finds_race(const Oracle *oracle, int i, int j) {
    const Step *a = &oracle->steps[i], *b = &oracle->steps[j];
    for (int writes = 1; writes < 4; writes++) {
        bool a_writes = writes & 1, b_writes = writes & 2;
        Moments over = is_staged(a) && !a_writes ? CALL(i) : WORK(i);
        Moments before =
            is_staged(b) && !b_writes ? oracle->before_call[j] : oracle->before_work[j];
        if ((a_writes ? a->to : a->from).buffer == (b_writes ? b->to : b->from).buffer &&
            cells_of(a, a_writes) & cells_of(b, b_writes) && !(before & over))
            return true;
    }
    return false;
}

static int step_of(const Trace *trace, const Operation *operation) {
    const Operation *mark = operation;
    while (mark > trace->operations.items &&
           (mark->kind != OPERATION_MARK || mark->thread != operation->thread))
        mark--;
    ck_assert_msg(mark->kind == OPERATION_MARK && *mark->name, "a race outside the steps");
    return (int)strtol(mark->name, NULL, 10);
}

static void ask_checker(int seed, bool found[STEPS][STEPS]) {
    Trace trace = trace_of_seed("random_program", seed);
    Races races = races_in(&trace);
    FOR_EACH (race, races) {
        int a = step_of(&trace, race->first.operation), b = step_of(&trace, race->second.operation);
        found[a][b] = found[b][a] = race->certainty == RACE_CERTAIN;
    }
    expect_same_races_in_windows(&trace, &races);
    LIST_FREE(races);
    trace_free(&trace);
}

START_TEST(the_checker_agrees_with_the_oracle) {
    int clean = 0, racy = 0;
    for (int seed = _i * SEEDS_PER_ROUND; seed < (_i + 1) * SEEDS_PER_ROUND; seed++) {
        Program program = random_program((uint64_t)seed);
        Oracle oracle = {.steps = program.steps};
        bool found[STEPS][STEPS] = {{false}}, any = false;
        ask_checker(seed, found);
        for (int j = 0; j < STEPS; j++) {
            work_out(&oracle, j);
            for (int i = 0; i < j; i++) {
                any |= found[i][j];
                if (found[i][j] != oracle_finds_race(&oracle, i, j))
                    ck_abort_msg("seed %d: the checker %s a race between steps %d and %d", seed,
                                 found[i][j] ? "invents" : "misses", i, j);
            }
        }
        clean += !any;
        racy += any;
    }
    ck_assert(clean > 0 && racy > 0);
}
END_TEST

START_TEST(a_long_run_has_the_same_contested_events) {
    Trace trace = trace_of_program("thread_races", "an_event_that_another_thread_records_again");
    expect_same_luck_in_windows(&trace, true);
    trace_free(&trace);
}
END_TEST

Suite *test_suite(void) {
    TCase *tests = scratch_case();
    const char *rounds = getenv("ROUNDS");
    tcase_add_loop_test(tests, the_checker_agrees_with_the_oracle, 0,
                        rounds ? (int)strtol(rounds, NULL, 10) : ROUNDS);
    tcase_add_test(tests, a_long_run_has_the_same_contested_events);
    return suite_of("oracle", tests);
}
