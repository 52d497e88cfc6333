// The Poisson judge, against a program that reads its input and computes in floats.
#include "common/judging/judge.h"
#include "common/problems/poisson/reference.h"
#include "common/settings/random.h"
#include "support/tests/scratch.h"

#include <math.h>

typedef enum { LEFT_TO_RIGHT, IN_PAIRS_FUSED, AS_CORRECTION, WAYS } Way;

typedef enum {
    NO_SLIP,
    CHECKS_EVERY_SWEEP,
    IGNORES_MAX_SWEEPS,
    WRITES_OLD_BUFFER,
    NO_ABSOLUTE_VALUE,
    NO_SPACING,
    SKIPS_LAST_COLUMN,
    ONE_NAN,
    SWAPS_NX_AND_NY,
    NO_HEADER,
    NO_OUTPUT,
} Slip;

static float update(Way way, const float *u, int nx, float spacing, float f) {
    if (way == LEFT_TO_RIGHT)
        return (u[-1] + u[1] + u[-nx] + u[nx] + spacing * spacing * f) / 4;
    if (way == IN_PAIRS_FUSED)
        return 0.25F * fmaf(spacing, spacing * f, (u[nx] + u[-1]) + (u[1] + u[-nx]));
    return *u + 0.25F * (spacing * f * spacing - 4 * *u + u[nx] + u[-nx] + u[1] + u[-1]);
}

static float sweep(const InputHeader *in, const float *u, float *next, const float *f, Way way,
                   Slip slip) {
    float residual = 0;
    for (int y = 1; y < in->ny - 1; y++) {
        for (int x = 1; x < in->nx - 1 - (slip == SKIPS_LAST_COLUMN); x++) {
            int i = y * in->nx + x;
            next[i] = update(way, u + i, in->nx, slip == NO_SPACING ? 1 : in->spacing, f[i]);
            float change = next[i] - u[i];
            residual = fmaxf(residual, slip == NO_ABSOLUTE_VALUE ? change : fabsf(change));
        }
    }
    return residual;
}

static void write_output(OutputHeader out, float *u, Slip slip) {
    size_t cells = (size_t)out.nx * (size_t)out.ny;
    if (slip == ONE_NAN)
        u[cells / 2] = NAN;
    if (slip == SWAPS_NX_AND_NY)
        out = (OutputHeader){out.ny, out.nx, out.sweeps, out.residual};
    Text bytes = {0};
    text_append(&bytes, (const char *)&out, slip == NO_HEADER ? 0 : sizeof out);
    text_append(&bytes, (const char *)u, cells * sizeof *u);
    if (slip != NO_OUTPUT)
        write_file(OUTPUT_FILE, bytes.bytes, bytes.length);
    text_free(&bytes);
}

// Returns the input's header.
static InputHeader run_program(const Settings *settings, Way way, Slip slip) {
    char *bytes;
    size_t length;
    FILE *file = open_memstream(&bytes, &length);
    problem_judge.write_input(file, settings);
    fclose(file);
    InputHeader in;
    memcpy(&in, bytes, sizeof in);
    size_t cells = (size_t)in.nx * (size_t)in.ny;
    ck_assert_uint_eq(length, sizeof in + 2 * cells * sizeof(float));
    float *f = allocate(3 * cells, sizeof(float)), *u[] = {f + cells, f + 2 * cells};
    for (int i = 0; i < 3; i++)
        memcpy(f + (size_t)i * cells, bytes + sizeof in + (i == 0 ? cells * sizeof(float) : 0),
               cells * sizeof(float));
    OutputHeader out = {in.nx, in.ny, 0, 0};
    for (bool stops = false; !stops;) {
        out.residual = sweep(&in, u[out.sweeps % 2], u[(out.sweeps + 1) % 2], f, way, slip);
        bool is_checked = ++out.sweeps % in.check_every == 0 || slip == CHECKS_EVERY_SWEEP;
        stops = (is_checked && out.residual < in.tolerance) ||
                (out.sweeps >= in.max_sweeps && (is_checked || slip != IGNORES_MAX_SWEEPS));
    }
    write_output(out, u[(out.sweeps + (slip == WRITES_OLD_BUFFER)) % 2], slip);
    free(f);
    free(bytes);
    return in;
}

// Small domains converge until rounding is all that is left of the residual.
START_TEST(every_way_of_rounding_stops_together_and_passes) {
    Random random = random_for((uint64_t)_i, 0);
    int reached = 0;
    for (int seed = 0; seed < 100; seed++) {
        Attempt attempt = {.folder = "."};
        Settings *size = &attempt.settings;
        int every = random_between(&random, 1, 12);
        settings_set(size, "seed", seed);
        settings_set(size, "nx", random_between(&random, 3, 24));
        settings_set(size, "ny", random_between(&random, 3, 24));
        settings_set(size, "check_every", every);
        settings_set(size, "sweeps", every * random_between(&random, 1, 12) + (seed % 5 == 0));
        settings_set(size, "exponent", random_between(&random, -40, 40));
        if (seed % 3 > 0) {
            settings_set(size, "hot_x", random_between(&random, 1, (int)setting(size, "nx") - 2));
            settings_set(size, "hot_y", random_between(&random, 1, (int)setting(size, "ny") - 2));
        }
        InputHeader in = run_program(size, (Way)_i, NO_SLIP);
        reached += in.max_sweeps > setting(size, "sweeps");
        ck_assert_msg(problem_judge.right_share(&attempt) == 1, "seed %d", seed);
    }
    ck_assert_int_gt(reached, 25);
}
END_TEST

static const struct {
    Slip slip;
    const char *change, *words;
} slips[] = {
    {CHECKS_EVERY_SWEEP, "check_every=9", "is not checked: check_every is 9"},
    {IGNORES_MAX_SWEEPS, "check_every=4", "That is past max_sweeps"},
    {WRITES_OLD_BUFFER, "capped=0", "It would be right after 8 sweeps"},
    {NO_ABSOLUTE_VALUE, "sweeps=1", "x = 29, y = 18 falls"},
    {NO_SPACING, "capped=0", "The sweeps add f, where"},
    {SKIPS_LAST_COLUMN, "capped=1", "Does the launch cover a row"},
    {ONE_NAN, "capped=0", "in 1 of its 620 cells"},
    {SWAPS_NX_AND_NY, "capped=0", "starts with 20 and 31"},
    {NO_HEADER, "capped=0", "has 2480 bytes, and should have 2496"},
    {NO_OUTPUT, "capped=0", "without writing its output"},
};

START_TEST(each_slip_fails_and_is_named) {
    const char *size[] = {"gpus=1",        "nx=31",    "ny=20",    "sweeps=9",
                          "check_every=3", "hot_x=29", "hot_y=18", slips[_i].change};
    for (int seed = 0; seed < 20; seed++) {
        Attempt attempt = {.folder = "."};
        for (size_t i = 0; i < COUNT_OF(size); i++)
            ck_assert(settings_parse(&attempt.settings, size[i]));
        settings_set(&attempt.settings, "seed", seed);
        run_program(&attempt.settings, LEFT_TO_RIGHT, slips[_i].slip);
        ck_assert(problem_judge.right_share(&attempt) < 1);
        Text text = {0};
        problem_judge.explain(&text, &attempt);
        ck_assert_msg(strstr(text.bytes, slips[_i].words), "%s", text.bytes);
        Figure figure = {0};
        bool is_drawn_wrong = problem_judge.draw(&figure, &attempt);
        ck_assert(is_drawn_wrong == starts_with(text.bytes, "The field is wrong"));
        figure_free(&figure);
        text_free(&text);
    }
}
END_TEST

// As when no kernel runs, and the host has found the residual.
START_TEST(a_right_residual_alone_is_a_share_of_the_work) {
    Attempt attempt = {
        .folder = ".",
        .settings = {{{"nx", 31}, {"ny", 20}, {"sweeps", 9}, {"check_every", 3}}, 4}};
    Poisson problem = poisson_draw(&attempt.settings);
    Jacobi right = jacobi_after(&problem, 9);
    FILE *file = fopen(OUTPUT_FILE, "we");
    ck_assert_ptr_nonnull(file);
    fwrite(&(OutputHeader){31, 20, 9, _i ? (float)right.residual : 0}, sizeof(OutputHeader), 1,
           file);
    fwrite(problem.guess, sizeof(float), poisson_cells(&problem), file);
    fclose(file);
    ck_assert_double_eq(problem_judge.right_share(&attempt), _i / 11.0);
    jacobi_free(&right);
    poisson_free(&problem);
}
END_TEST

Suite *test_suite(void) {
    TCase *tests = scratch_case();
    tcase_add_loop_test(tests, every_way_of_rounding_stops_together_and_passes, 0, WAYS);
    tcase_add_loop_test(tests, each_slip_fails_and_is_named, 0, COUNT_OF(slips));
    tcase_add_loop_test(tests, a_right_residual_alone_is_a_share_of_the_work, 0, 2);
    return suite_of("poisson", tests);
}
