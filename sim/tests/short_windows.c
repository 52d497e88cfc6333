#include "sim/tests/short_windows.h"

#include "sim/analysis/long_run.h"
#include "support/tests/scratch.h"

static uint64_t digest_of(const Races *races) {
    uint64_t sum = 0;
    FOR_EACH (race, *races) {
        const Site sites[] = {site_of_access(&race->first), site_of_access(&race->second)};
        uint64_t product = race->certainty + 1;
        for (size_t i = 0; i < COUNT_OF(sites); i++) {
            uint64_t digest = (uint64_t)sites[i].process;
            for (int frame = 0; frame < sites[i].frame_count; frame++)
                digest = digest * 1000003 + sites[i].frames[frame];
            product *= digest | 1;
        }
        sum += product;
    }
    return sum;
}

static uint64_t windows_digest;

static void take_races(Trace *window, Races races) {
    (void)window;
    windows_digest = digest_of(&races);
    LIST_FREE(races);
}

void expect_same_races_in_windows(Trace *trace, const Races *races) {
    size_t findings = trace->findings.count;
    check_long_run(trace, 3, take_races);
    ck_assert_msg(windows_digest == digest_of(races), "the windows give other races");
    ck_assert_msg(trace->findings.count == findings, "the windows give a further finding");
}

void expect_same_luck_in_windows(Trace *trace, bool has_any) {
    Walk walk = walk_of_trace(trace);
    Races races = gravest_races(&walk);
    walk_free(&walk);
    ck_assert_int_eq(races.count > 0, has_any);
    FOR_EACH (race, races)
        ck_assert(race->needs_rival || race->needs_contested_event);
    expect_same_races_in_windows(trace, &races);
    LIST_FREE(races);
}
