#include "sim/trace/races.h"
#include "support/tests/random.h"
#include "support/tests/scratch.h"
#include "support/text.h"

static ByteRange random_range(uint64_t *state, bool covered[256]) {
    uint64_t length = 1 + (uint64_t)random_below(state, 4),
             count = 1 + (uint64_t)random_below(state, 8);
    ByteRange range = {(uint64_t)random_below(state, 40), length,
                       count > 1 ? length + (uint64_t)random_below(state, 12) : 0, count};
    for (uint64_t piece = 0; piece < count; piece++)
        memset(covered + range.offset + piece * range.stride, true, length);
    return range;
}

START_TEST(ranges_overlap_exactly_when_they_share_a_byte) {
    uint64_t state = (uint64_t)_i;
    for (int round = 0; round < 2000; round++) {
        bool in_a[256] = {false}, in_b[256] = {false}, shared = false;
        ByteRange a = random_range(&state, in_a), b = random_range(&state, in_b);
        for (int byte = 0; byte < 256; byte++)
            shared |= in_a[byte] && in_b[byte];
        if (ranges_overlap(a, b) != shared)
            ck_abort_msg("round %d", round);
    }
}
END_TEST

typedef struct {
    char use; // r, w, or a for atomic
    uint32_t buffer;
    uint64_t offset;
    OperationId after;
    int team_thread;
} Step;

// The second operation touches nothing, and may order the third with the first.
static const struct {
    Step first, third;
    bool race;
} pairs[] = {
    {{'w', 1, 0, 0, 0}, {'r', 1, 7, 0, 0}, true},
    {{'r', 1, 0, 0, 0}, {'w', 1, 0, 0, 0}, true},
    {{'w', 1, 0, 0, 0}, {'w', 1, 0, 0, 0}, true},
    {{'a', 1, 0, 0, 0}, {'r', 1, 0, 0, 0}, true},
    {{'w', 0, 0, 0, 0}, {'r', 0, 0, 0, 0}, true},
    {{'r', 1, 0, 0, 0}, {'r', 1, 0, 0, 0}, false},
    {{'a', 1, 0, 0, 0}, {'a', 1, 0, 0, 0}, false},
    {{'w', 1, 0, 0, 0}, {'w', 1, 8, 0, 0}, false},
    {{'w', 1, 0, 0, 0}, {'w', 0, 0, 0, 0}, false},
    {{'w', 1, 0, 0, 0}, {'w', 1, 0, 2, 0}, false},
    {{'w', 1, 0, 0, 0}, {'w', 1, 0, 0, UNKNOWN_THREAD}, false},
};

static void add_step(Trace *trace, Step step) {
    Operation operation = {.id = (OperationId)trace->operations.count + 1,
                           .name = "step",
                           .team_thread = step.team_thread};
    if (step.after)
        PUSH(operation.after, step.after);
    if (step.use) {
        PUSH(operation.footprints, {.buffer = step.buffer,
                                    .write = step.use != 'r',
                                    .exact = true,
                                    .atomic = step.use == 'a'});
        PUSH(LAST(operation.footprints).ranges, {step.offset, 8, 0, 1});
    }
    PUSH(trace->operations, operation);
}

START_TEST(a_race_needs_shared_bytes_a_write_and_no_order) {
    Trace trace = {.processes = 1, .ranks = 1};
    PUSH(trace.buffers, {.kind = MEMORY_PAGEABLE});
    PUSH(trace.buffers, {.id = 1, .kind = MEMORY_DEVICE});
    add_step(&trace, pairs[_i].first);
    add_step(&trace, (Step){.after = 1});
    add_step(&trace, pairs[_i].third);
    find_race(&trace);
    ck_assert_uint_eq(trace.findings.count, pairs[_i].race);
    trace_free(&trace);
}
END_TEST

Suite *test_suite(void) {
    TCase *tests = tcase_create("all");
    tcase_add_loop_test(tests, ranges_overlap_exactly_when_they_share_a_byte, 0, 5);
    tcase_add_loop_test(tests, a_race_needs_shared_bytes_a_write_and_no_order, 0, COUNT_OF(pairs));
    return suite_of("races", tests);
}
