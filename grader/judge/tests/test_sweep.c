// The solution of the lab named by $LAB, on every number of GPUs, ranks or threads from 1 to 8,
// with and without peer access: its result and its technique. A lab that gives each rank a GPU of
// its own is tried on one node and on two.
#include "config.h"
#include "grader/judge/build.h"
#include "grader/judge/cases.h"
#include "support/tests/scratch.h"

static bool has_gpu_for_each_rank(const Lab *lab) {
    bool holds = lab->uses_mpi && !has_rank_per_node(&lab->run_size);
    FOR_EACH (test, lab->cases)
        holds &= setting(&test->size, "ranks") <= test->machine.nodes * test->machine.gpu_count;
    return holds;
}

// Other ranks share the machine's four GPUs, unless each has a node; otherwise it grows or shrinks.
static void set_workers(Settings *size, const Lab *lab, int count, int nodes_to_fill) {
    bool nodes = has_rank_per_node(size);
    settings_set(size, lab->uses_mpi && !nodes ? "ranks" : lab->on_cpu ? "threads" : "gpus", count);
    if (nodes)
        settings_set(size, "ranks", 1 + count % 3);
    if (nodes_to_fill > 0)
        settings_set(size, "gpus", (int)((count + nodes_to_fill - 1) / nodes_to_fill));
}

static void replace_cases(Lab *lab) {
    bool own_gpus = has_gpu_for_each_rank(lab);
    const char *machines[] = {own_gpus ? "cluster" : "nvlink4", "pcie4"};
    Case model = *lab->cases.items;
    FOR_EACH (test, lab->cases)
        if (test->shows_technique && !model.shows_technique)
            model = *test;
    lab->cases.count = lab->speeds.count = model.also.count = 0;
    int most = setting(&lab->run_size, "gpus") > 1 || lab->on_cpu ? 8 : 1;
    for (size_t kind = 0; kind < (lab->on_cpu ? 1 : COUNT_OF(machines)); kind++) {
        Machine machine = machine_named(machines[kind]);
        for (int count = 1; count <= most; count++) {
            Case test = model;
            test.also.items = NULL;
            test.name = arena_format(&lab->strings, "%d on %s", count, machines[kind]);
            test.random_machine = false;
            // With one, there is no exchange for a technique to show.
            test.shows_technique = count > 1 || most == 1;
            set_workers(&test.size, lab, count, own_gpus ? machine.nodes : 0);
            test.machine = machine_for_size(&machine, &test.size);
            PUSH(lab->cases, test);
        }
    }
}

START_TEST(the_solution_passes_everywhere) {
    const char *name = getenv("LAB");
    ck_assert_ptr_nonnull(name);
    char *folder = format_string(KIT_FOLDER "/labs/%s", name);
    char *solution = format_string(KIT_FOLDER "/solutions/%s", name);
    Lab lab;
    ck_assert_pstr_eq(lab_load(&lab, folder), NULL);
    replace_cases(&lab);
    Build build;
    Text message = {0};
    ck_assert(build_prepare(&build, &lab, solution, &message));
    char *program = build_program(&build, NULL, &message);
    ck_assert_msg(program != NULL, "%s", text_string(&message));

    Grade grade = grade_create(&lab, 11);
    settle(build_check(&grade), true);
    judge_on_simulator(&grade, program);
    FOR_EACH (check, grade.checks)
        ck_assert_msg(check->status == CHECK_PASSED && check->message.length == 0, "%s: %s",
                      check->name, text_string(&check->message));
    grade_free(&grade);
    build_free(&build);
    lab_free(&lab);
    free(program);
    free(solution);
    free(folder);
}
END_TEST

Suite *test_suite(void) {
    TCase *tests = scratch_case();
    tcase_add_test(tests, the_solution_passes_everywhere);
    return suite_of("sweep", tests);
}
