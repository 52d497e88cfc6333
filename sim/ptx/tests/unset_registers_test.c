// In random kernels with branches and loops, a register has all bits set just where a thread reads
// it before setting it, whatever an earlier warp has left there.
#include "sim/ptx/tests/rig.h"
#include "support/text.h"

#include <check.h>

enum { VARIABLES = 80, STEPS = 2 * VARIABLES, LOOP_STEPS = 20, TURNS = 2, THREADS = 96 };

// A thread whose number has the bit sets `to`, to `from` plus its number.
typedef struct {
    unsigned bit, to, from;
} Step;

static char *text_of(const Step *steps) {
    Text body = {0};
    text_add(&body, ".reg .b32 %%v<%d>;\n.loc 1 1 0\n", VARIABLES);
    for (int i = 0; i < STEPS; i++) {
        if (i % LOOP_STEPS == 0)
            text_add(&body, "mov.u32 %%r2, 0; loop%d:\n", i / LOOP_STEPS);
        text_add(&body,
                 "and.b32 %%r1, %%r0, %u; setp.eq.u32 %%p0, %%r1, 0; @%%p0 bra past%d;"
                 "add.u32 %%v%u, %%v%u, %%r0; past%d:\n",
                 steps[i].bit, i, steps[i].to, steps[i].from, i);
        if (i % LOOP_STEPS == LOOP_STEPS - 1)
            text_add(&body,
                     "add.u32 %%r2, %%r2, 1; setp.lt.u32 %%p1, %%r2, %d; @%%p1 bra loop%d;\n",
                     TURNS, i / LOOP_STEPS);
    }
    text_add(&body, "mov.u32 %%r3, 0;");
    for (int i = 0; i < VARIABLES; i++)
        text_add(&body, "mad.lo.u32 %%r3, %%r3, 31, %%v%d;\n", i);
    text_add(&body, "mad.wide.u32 %%rd2, %%r0, 4, %%rd1; st.global.u32 [%%rd2], %%r3;");

    const char *frame = KERNEL("BODY"), *place = strstr(frame, "BODY");
    char *text = format_string("%.*s%s%s", (int)(place - frame), frame, text_string(&body),
                               place + strlen("BODY"));
    text_free(&body);
    return text;
}

static uint32_t result_of(const Step *steps, unsigned thread) {
    uint32_t variables[VARIABLES], result = 0;
    memset(variables, 0xff, sizeof variables);
    for (const Step *loop = steps; loop < steps + STEPS; loop += LOOP_STEPS)
        for (int turn = 0; turn < TURNS; turn++)
            for (const Step *step = loop; step < loop + LOOP_STEPS; step++)
                if (thread & step->bit)
                    variables[step->to] = variables[step->from] + thread;
    for (int i = 0; i < VARIABLES; i++)
        result = result * 31 + variables[i];
    return result;
}

START_TEST(agrees_with_a_plain_reading) {
    uint64_t seed = (uint64_t)_i;
    Step steps[STEPS];
    for (unsigned i = 0; i < STEPS; i++) {
        steps[i].bit = 1U << random_below(&seed, 7);
        steps[i].to = i % 2 ? i / 2 : random_below(&seed, VARIABLES);
        steps[i].from = random_below(&seed, VARIABLES);
    }
    char *text = text_of(steps);
    Rig *rig = rig_create();
    ck_assert_msg(rig_run(rig, text, THREADS), "%s", rig->error);
    ck_assert_int_eq(rig->outcome.status, PTX_FINISHED);
    for (unsigned thread = 0; thread < THREADS; thread++)
        ck_assert_uint_eq(((uint32_t *)rig->bytes[OUT])[thread], result_of(steps, thread));
    rig_free(rig);
    free(text);
}
END_TEST

Suite *test_suite(void) {
    TCase *tests = tcase_create("unset registers");
    tcase_add_loop_test(tests, agrees_with_a_plain_reading, 1, 31);
    Suite *suite = suite_create("ptx");
    suite_add_tcase(suite, tests);
    return suite;
}
