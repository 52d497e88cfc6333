// The findings for the scenarios of programs/windows.cu, and for random programs that an oracle
// judges.
#include "sim/analysis/long_run.h"
#include "sim/mpi/tests/scenario_check.h"

static const Scenario scenarios[] = {
    {"origin_buffers",
     1,
     " error race @get @early; error race @local @back; error race @put @reuse",
     {"MPI's until a fence, an unlock", "may happen in any order"}},
    {"target_kernel", 2, " error race @halo @launch @store @device", {"nothing of streams"}},
    {"flag_overtakes", 2, " error race @data @use", {"host code reads from rank 1"}},
    {"shared_lock", 2, " error race @both @both", {"take an exclusive lock"}},
    {"no_epoch", 1, " error window-epoch @outside", {"outside any epoch"}},
    {"no_closing_fence", 1, " error window-epoch @free @open", {"an earlier MPI_Put"}},
    {"no_unlock", 1, " error unfinished-request @left", {"nothing completes this MPI_Get"}},
    {"bytes_for_units", 1, " error out-of-bounds @far @create", {"4 bytes from byte 112, of 32"}},
    {"wrong_type", 1, " error mismatched-types @typed", {"MPI_FLOAT at the target"}},
    {"freed_memory", 1, " error use-after-free @gone @create", {"that rank has freed"}},
    {"crossed_locks",
     2,
     " error mpi-deadlock @second @second",
     {"for rank 1 to unlock rank 1's window"}},
    {"start_before_post", 2, " error mpi-deadlock @start @start", {"to call MPI_Win_post"}},
    {"slow_holder", 3, "", {"0 errors"}},
    {"tickets", 3, "", {"0 errors"}},
    {"shared_cells", 4, " error race @mine @theirs @shared", {"Ranks that share memory"}},
    {"no_window_sync", 3, " warning missing-win-sync @stored @loaded", {"rank 1 uses"}},
    {"shared_across_nodes", 2, " error mpi-error @world", {"rank 1 on node1"}},
};

START_TEST(scenario_gets_its_findings) {
    check_scenario("windows", "cluster", &scenarios[_i]);
}
END_TEST

START_TEST(a_long_run_needs_its_window_syncs_too) {
    Trace trace = trace_of_ranks(_i ? "\"" PROGRAMS "/windows\" no_window_sync"
                                    : "\"" PROGRAMS "/windows\" window_syncs",
                                 3);
    check_long_run(&trace, 3, report_races);
    ck_assert_int_eq(trace.findings.count, _i);
    ck_assert(!_i || equal(trace.findings.items[0].kind, "missing-win-sync"));
    trace_free(&trace);
}
END_TEST

static Run last_writer(const char *lock_order) {
    return run("halolab sim --machine cluster --ranks 2 --json report.json -- env " LOCKS_VARIABLE
               "=%s \"%s/windows\" last_writer",
               lock_order, PROGRAMS);
}

START_TEST(locks_can_be_served_the_other_way) {
    ck_assert_str_eq(last_writer("").output.bytes, "1");
    ck_assert_str_eq(last_writer(LOCKS_CONTRARY).output.bytes, "0");
    ck_assert_str_eq(reported_findings("/windows.cu", NULL), "");
    last_writer(LOCKS_UNORDERED);
    ck_assert_str_eq(reported_findings("/windows.cu", NULL), " error race @writer @writer");
}
END_TEST

enum { RANKS = 3, CELLS = 2, MOST_STEPS = 12, PROGRAMS_IN_RUN = 16, RUNS = 6 };

// P, G and A put, get and accumulate; L and S are the rank's own load and store. F flushes the
// target, and f does so locally. Every rank takes a barrier B, and N, which flushes all first.
typedef struct {
    char call;
    int rank, target, cell;
} Step;

typedef struct {
    int length;
    Step steps[MOST_STEPS];
} Program;

static unsigned seed;

static int below(int end) {
    return (rand_r(&seed) >> 8) % end;
}

static Program random_program(void) {
    Program program = {.length = MOST_STEPS - below(6)};
    for (Step *step = program.steps; step < program.steps + program.length; step++) {
        *step = (Step){"PPGGAALSFFfBBN"[below(14)], below(RANKS), below(2), below(CELLS)};
        step->rank = strchr("LS", step->call) ? step->target : step->rank;
    }
    return program;
}

static bool completes(const Step *step, const Step *access) {
    bool is_meant = step->rank == access->rank && step->target == access->target;
    return step->call == 'N' ||
           (is_meant && (step->call == 'F' || (step->call == 'f' && access->call == 'G')));
}

static bool is_ordered(const Step *first, const Step *second) {
    bool complete = strchr("LS", first->call), met = false;
    for (const Step *step = first + 1; step < second; step++) {
        complete |= completes(step, first);
        met |= complete && strchr("BN", step->call);
    }
    return complete && (met || first->rank == second->rank);
}

static bool conflict(const Step *a, const Step *b) {
    return strchr("PGALS", a->call) && strchr("PGALS", b->call) && a->target == b->target &&
           a->cell == b->cell && (strchr("PAS", a->call) || strchr("PAS", b->call)) &&
           !(a->call == 'A' && b->call == 'A');
}

// Counts the pairs that conflict, and those among them that race.
static void judge(const Program *program, int *conflicts, int *races) {
    *conflicts = *races = 0;
    for (const Step *b = program->steps; b < program->steps + program->length; b++)
        for (const Step *a = program->steps; a < b; a++) {
            *conflicts += conflict(a, b);
            *races += conflict(a, b) && !is_ordered(a, b);
        }
}

// One race at most, so that it cannot hide behind another.
static void add_script(Text *text, int wanted_races) {
    Program program;
    for (int conflicts = 0, races = 0; conflicts < 2 || races != wanted_races;) {
        program = random_program();
        judge(&program, &conflicts, &races);
    }
    text_add(text, " ");
    for (const Step *step = program.steps; step < program.steps + program.length; step++)
        text_add(text, "%c%d%d%d", step->call, step->rank, step->target, step->cell);
}

START_TEST(races_agree_with_the_oracle) {
    seed = (unsigned)_i + 1;
    bool races[PROGRAMS_IN_RUN];
    Text scripts = {0};
    for (int i = 0; i < PROGRAMS_IN_RUN; i++)
        add_script(&scripts, races[i] = below(2));
    Run result = run("halolab sim --ranks %d --json report.json -- \"%s/windows\" scripted%s",
                     RANKS, PROGRAMS, scripts.bytes);
    ck_assert_str_eq(text_string(&result.output), "abcdefghijklmnop");
    char *findings = reported_findings("/windows.cu", NULL);
    for (int i = 0; i < PROGRAMS_IN_RUN; i++) {
        bool found = strstr(findings, phrase("error race @%c @%c", 'a' + i, 'a' + i).text);
        ck_assert_msg(found == races[i], "program %d of%.1500s", i + 1, scripts.bytes);
    }
}
END_TEST

Suite *test_suite(void) {
    TCase *tests = scratch_case();
    tcase_add_loop_test(tests, scenario_gets_its_findings, 0, COUNT_OF(scenarios));
    tcase_add_loop_test(tests, a_long_run_needs_its_window_syncs_too, 0, 2);
    tcase_add_test(tests, locks_can_be_served_the_other_way);
    tcase_add_loop_test(tests, races_agree_with_the_oracle, 0, RUNS);
    return suite_of("mpi windows", tests);
}
