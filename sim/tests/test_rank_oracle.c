// The checker against brute force on parked work, flags and buffers that ranks share: both must
// name the same pairs of steps.
#include "sim/analysis/races.h"
#include "sim/tests/programs/random_ranks.h"
#include "sim/tests/run.h"
#include "sim/tests/short_windows.h"

// A step passes through these in turn.
typedef enum { START, WAITED, SIGNALS, END, POINTS } Point;

typedef bool Pairs[STEPS][STEPS];
typedef bool Paths[STEPS * POINTS][STEPS * POINTS];

static bool host_orders(const RandomRanks *all, int first, int second) {
    const RandomStep *step = &all->steps[first];
    for (int round = first / ROUND_STEPS; round < second / ROUND_STEPS; round++)
        if (all->waits[round][step->rank][step->stream])
            return true;
    return false;
}

static void find_paths(const RandomRanks *all, Paths leads) {
    for (int j = 0; j < STEPS; j++) {
        const RandomStep *b = &all->steps[j];
        for (int from = START; from < POINTS; from++)
            for (int to = from; to < POINTS; to++)
                leads[j * POINTS + from][j * POINTS + to] = true;
        for (int i = 0; i < j; i++) {
            const RandomStep *a = &all->steps[i];
            leads[i * POINTS + END][j * POINTS + START] =
                (a->rank == b->rank && a->stream == b->stream) || b->event == i ||
                host_orders(all, i, j);
            leads[i * POINTS + SIGNALS][j * POINTS + WAITED] = b->flag == i;
        }
    }
    for (int via = 0; via < STEPS * POINTS; via++)
        for (int from = 0; from < via; from++)
            for (int to = via; leads[from][via] && to < STEPS * POINTS; to++)
                leads[from][to] |= leads[via][to];
}

static bool races(const RandomRanks *all, Paths leads, int i, int j) {
    const RandomStep *a = &all->steps[i], *b = &all->steps[j];
    Point done = a->kind == KERNEL && a->timing != AFTER_SIGNAL ? SIGNALS : END;
    Point begun = b->kind == KERNEL && b->timing != BEFORE_WAIT ? WAITED : START;
    return (a->to == b->to || a->to == b->from || a->from == b->to) &&
           !leads[i * POINTS + done][j * POINTS + begun];
}

START_TEST(the_checker_agrees_with_brute_force) {
    static Pairs found[SEEDS];
    Trace trace = trace_of_ranks("\"$built/random_ranks\"", RANKS);
    Races all_races = races_in(&trace);
    FOR_EACH (race, all_races) {
        size_t seed = race->byte / CELL_BYTES / RANK_CELLS;
        ck_assert_msg(seed < SEEDS && race->certainty == RACE_CERTAIN, "a race outside the cells");
        size_t a = race->first.range.length - 1, b = race->second.range.length - 1;
        found[seed][a][b] = found[seed][b][a] = true;
    }
    expect_same_races_in_windows(&trace, &all_races);
    int racing = 0, ordered_by_flag = 0;
    for (int seed = 0; seed < SEEDS; seed++) {
        RandomRanks all = random_ranks((uint64_t)seed);
        Paths leads = {{false}};
        find_paths(&all, leads);
        for (int j = 0; j < STEPS; j++) {
            for (int i = 0; i < j; i++) {
                if (found[seed][i][j] != races(&all, leads, i, j))
                    ck_abort_msg("seed %d: the checker %s a race between steps %d and %d", seed,
                                 found[seed][i][j] ? "invents" : "misses", i, j);
                racing += found[seed][i][j];
                ordered_by_flag += !found[seed][i][j] && all.steps[i].to == all.steps[j].to &&
                                   !leads[i * POINTS + END][j * POINTS + START];
            }
        }
    }
    ck_assert(racing > 0 && ordered_by_flag > 0);
}
END_TEST

Suite *test_suite(void) {
    TCase *tests = scratch_case();
    tcase_add_test(tests, the_checker_agrees_with_brute_force);
    return suite_of("rank oracle", tests);
}
