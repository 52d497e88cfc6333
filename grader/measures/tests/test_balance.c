// The measures of who did how much, on traces of ranks with several unequal GPUs.
#include "grader/measures/measures.h"
#include "grader/run/tests/kit_problem.h"
#include "support/tests/scratch.h"

enum { RANKS = 2, GPUS = 2 };

typedef struct {
    double bytes, seconds;
    int thread;
} Kernel;

// GPU 0 of each node has three times the bandwidth of GPU 1.
static Measurement measure(const char *name, const Kernel kernels[RANKS][GPUS]) {
    Trial trial = {.machine = {.nodes = RANKS,
                               .gpu_count = GPUS,
                               .gpus = {{.memory_rate = 3}, {.memory_rate = 1}}},
                   .settings = {{{"gpus", GPUS}, {"ranks", RANKS}, {"rank_per_node", 1}}, 3}};
    for (int rank = 0; rank < RANKS; rank++) {
        PUSH(trial.trace.operations, {.kind = OPERATION_MARK, .name = "work", .rank = rank});
        for (int gpu = 0; gpu < GPUS; gpu++) {
            Kernel kernel = kernels[rank][gpu];
            uint32_t buffer = (uint32_t)trial.trace.buffers.count;
            PUSH(trial.trace.buffers, {buffer, MEMORY_DEVICE, .device = gpu, .rank = rank});
            PUSH(trial.trace.operations, {.kind = OPERATION_KERNEL,
                                          .rank = rank,
                                          .node = rank,
                                          .device = gpu,
                                          .team_thread = kernel.thread,
                                          .cost = {kernel.seconds, 1}});
            PUSH(LAST(trial.trace.operations).footprints,
                 {.buffer = buffer, .write = true, .bytes = (uint64_t)kernel.bytes});
        }
    }
    size_t index = 0;
    while (!equal(measure_at(index)->name, name))
        index++;
    Measurement found = measure_at(index)->take(&(Scope){&trial, kit_problem("diffusion"), "work"});
    trace_free(&trial.trace);
    return found;
}

static const struct {
    const char *measure;
    Kernel kernels[RANKS][GPUS];
    double value;
    const char *subject;
} loads[] = {
    // An even split; one by bandwidth; and one by times that bandwidth does not predict.
    {"gpu_balance", {{{6, 2, 0}, {6, 6, 0}}, {{6, 2, 0}, {6, 6, 0}}}, 0.5, "GPU 1 of node 0"},
    {"gpu_balance", {{{9, 5, 0}, {3, 3, 0}}, {{9, 5, 0}, {3, 3, 0}}}, 1, ""},
    {"gpu_balance", {{{8, 4, 0}, {4, 4, 0}}, {{8, 4, 0}, {4, 4, 0}}}, 1, ""},
    // Even within each node, but not between them.
    {"gpu_balance", {{{3, 1, 0}, {1, 1, 0}}, {{9, 3, 0}, {3, 3, 0}}}, 2.0 / 3, "of node 1"},
    {"gpu_balance", {{{9, 3, 0}, {0, 0, 0}}, {{9, 3, 0}, {0, 0, 0}}}, 0.75, "GPU 0"},
    {"gpu_balance", {{{0, 0, 0}}}, 0, ""},
    {"gpus_per_thread", {{{1, 1, 0}, {1, 1, 1}}, {{1, 1, 1}, {1, 1, 0}}}, 1, ""},
    // Thread 0 may be kept for MPI.
    {"gpus_per_thread", {{{1, 1, 1}, {1, 1, 2}}, {{1, 1, 1}, {1, 1, 2}}}, 1, ""},
    {"gpus_per_thread", {{{1, 1, 0}, {1, 1, 1}}, {{1, 1, 1}, {1, 1, 1}}}, 2, "thread 1 of rank 1"},
    {"idlest_rank_bytes", {{{9, 1, 0}, {3, 1, 0}}, {{4, 1, 0}, {1, 1, 0}}}, 5, "rank 1"},
};

START_TEST(a_load_has_its_measure) {
    Measurement found = measure(loads[_i].measure, loads[_i].kernels);
    ck_assert_double_eq_tol(found.value, loads[_i].value, 1e-9);
    ck_assert_msg(strstr(found.subject.text, loads[_i].subject), "%s", found.subject.text);
}
END_TEST

Suite *test_suite(void) {
    TCase *tests = scratch_case();
    tcase_add_loop_test(tests, a_load_has_its_measure, 0, COUNT_OF(loads));
    return suite_of("balance", tests);
}
