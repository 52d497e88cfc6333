#include "sim/machine/machine.h"
#include "support/tests/random.h"
#include "support/tests/scratch.h"
#include "support/text.h"

#include <math.h>
#include <stdlib.h>

static Machine loaded(const char *name) {
    Machine machine;
    const char *error = machine_load(&machine, name);
    ck_assert_msg(!error, "%s", error);
    return machine;
}

static int linked_pairs(const Machine *machine) {
    int pairs = 0;
    for (int a = 0; a < machine->gpu_count; a++)
        for (int b = 0; b < a; b++)
            pairs += machine->link_rate[a][b] > 0;
    return pairs;
}

static const struct {
    const char *name;
    int gpus, pairs, pairs_of_eight;
} shipped[] = {{"single", 1, 0, 0},        {"nvlink4", 4, 6, 28},        {"pcie4", 4, 1, 4},
               {"pcie4-no-peer", 4, 0, 0}, {"mixed", 4, 1, 4},           {"dgx1", 8, 16, 16},
               {"cluster", 4, 6, 28},      {"cluster-staged", 4, 6, 28}, {"summit", 6, 6, 11}};

START_TEST(shipped_machines_have_their_links) {
    Machine machine = loaded(shipped[_i].name), larger = machine_resized(&machine, 8);
    ck_assert_int_eq(machine.gpu_count, shipped[_i].gpus);
    ck_assert_int_eq(linked_pairs(&machine), shipped[_i].pairs);
    ck_assert_int_eq(linked_pairs(&larger), shipped[_i].pairs_of_eight);
}
END_TEST

#define GPU                                                                                        \
    "  - {name: G, compute_capability: 8.6, multiprocessors: 2, clock_mhz: 1500, memory_mib: 2, "  \
    "memory_gb_per_s: 0.5, host_gb_per_s: 3"
#define TOP "format: 1\ngpus:\n"

START_TEST(figures_are_converted_from_their_units) {
    static const char file[] = TOP GPU ", count: 2}\nlinks: [{gpus: [1, 0], gb_per_s: 7}]\n";
    write_file("m.yml", file, strlen(file));
    Machine machine = loaded("m.yml");
    const Gpu *gpu = &machine.gpus[1];
    ck_assert(gpu->architecture->major == 8 && gpu->architecture->minor == 6);
    ck_assert(gpu->clock_hz == 1.5e9 && gpu->memory_rate == 5e8 && gpu->host_rate == 3e9);
    ck_assert(gpu->memory_bytes == 2 << 20 && gpu->context_bytes == 0);
    ck_assert(machine.link_rate[0][1] == 7e9 && machine.link_rate[1][0] == 7e9);
    ck_assert_uint_eq(machine.host_memory_bytes, 256ULL << 30);
}
END_TEST

START_TEST(overheads_have_defaults_and_survive_saving) {
    static const char file[] =
        TOP GPU "}\noverheads: {wake_us: 7, copy_call_us: 9}\nhost: {pageable_down_gb_per_s: 2}\n";
    write_file("m.yml", file, strlen(file));
    Machine machine = loaded("m.yml");
    for (int saved = 0; saved < 2; saved++) {
        ck_assert_double_eq_tol(machine.overheads.wake, 7e-6, 1e-18);
        ck_assert_double_eq_tol(machine.overheads.launch, 4.3e-6, 1e-18);
        ck_assert_double_eq_tol(machine.overheads.local_copy_call, 9e-6, 1e-18);
        ck_assert(machine.overheads.driver == 0 && machine.overheads.handover == 0);
        ck_assert(machine.host.down.rest == 2e9 && machine.host.up.rest == 4.25e9);
        ck_assert(machine_save(&machine, "m.yml"));
        machine = loaded("m.yml");
    }
}
END_TEST

static const char *const mistakes[][2] = {
    {TOP GPU "}\noverheads: {wake_us: -1}\n",
     "m.yml:4: expected a number from 0 to 1000000, not `-1`"},
    {"format: 1\ngpus: []\n", "m.yml:2: a machine needs a GPU"},
    {TOP "  - name: G\n", "m.yml:3: `compute_capability` is missing"},
    {TOP GPU ", count: 9}\n" GPU ", count: 8}\n", "m.yml:4: a machine has at most 16 GPUs"},
    {TOP GPU ", context_mib: 3}\n", "m.yml:3: expected a number from 0 to 2, not `3`"},
    {TOP GPU ", slice_of: 16}\n", "m.yml:3: expected a number from 0 to 15, not `16`"},
    {TOP GPU ", host_both_gb_per_s: 2}\n",
     "m.yml:3: this is the sum of both directions, so at least `host_gb_per_s`"},
    {TOP GPU "}\nlinks:\n  - {gpus: [0], gb_per_s: 1}\n", "m.yml:5: a link joins two GPUs or more"},
    {TOP GPU "}\nlinks:\n  - {gpus: [0, 0], gb_per_s: 1}\n", "m.yml:5: GPU 0 is listed twice"},
    {TOP GPU "}\nlinks:\n  - {gpus: [0, 99], gb_per_s: 1}\n",
     "m.yml:5: expected a number from 0 to 0, not `99`"},
};

START_TEST(mistakes_are_refused_with_their_line) {
    write_file("m.yml", mistakes[_i][0], strlen(mistakes[_i][0]));
    Machine machine;
    char *error = machine_load(&machine, "m.yml");
    ck_assert_pstr_eq(error, mistakes[_i][1]);
    free(error);
}
END_TEST

static Machine random_machine(uint64_t *state) {
    Machine machine = {.host_memory_bytes = (1ULL << 30) + (uint64_t)random_below(state, 1 << 30),
                       .gpu_count = 1 + random_below(state, MOST_GPUS),
                       .nodes = 1 + random_below(state, MOST_NODES),
                       .round_robin = random_below(state, 2),
                       .cuda_aware = random_below(state, 2),
                       .within_node = {1e-6, 1e9},
                       .between_nodes = {1e-6 * random_below(state, 9), 2e9}};
    int unlinked_in_four = random_below(state, 5);
    for (int a = 0; a < machine.gpu_count; a++) {
        Gpu *gpu = &machine.gpus[a];
        gpu->architecture = &architectures[random_below(state, ARCHITECTURE_COUNT)];
        gpu->multiprocessors = 1 + random_below(state, 1024);
        gpu->clock_hz = 1e6 + random_below(state, 1 << 30);
        gpu->context_bytes = (uint64_t)random_below(state, 1 << 30);
        gpu->memory_bytes = gpu->context_bytes + 2000;
        gpu->memory_rate = 1e7 * (1 + random_below(state, 1000)) / 3;
        gpu->host_rate = 1e7 * (1 + random_below(state, 1000)) / 7;
        gpu->host_both_rate = gpu->host_rate * random_below(state, 3);
        gpu->slice_of = random_below(state, MOST_GPUS + 1);
        strcpy(gpu->name, "é");
        for (size_t i = strlen(gpu->name); i < 30; i++)
            gpu->name[i] = (char)(1 + random_below(state, 127));
        for (int b = 0; b < a; b++)
            if (random_below(state, 4) >= unlinked_in_four)
                machine.link_rate[a][b] = machine.link_rate[b][a] = 1e9 * (1 + a + b) / 3;
    }
    return machine;
}

// Changing the unit may move the last bit.
static bool close_to(double a, double b) {
    return fabs(a - b) <= 1e-15 * b;
}

static void check_same_gpu(const Gpu *a, const Gpu *b) {
    ck_assert_str_eq(a->name, b->name);
    ck_assert(a->architecture == b->architecture && a->multiprocessors == b->multiprocessors);
    ck_assert(a->memory_bytes == b->memory_bytes && a->context_bytes == b->context_bytes);
    ck_assert(close_to(a->clock_hz, b->clock_hz) && close_to(a->memory_rate, b->memory_rate) &&
              close_to(a->host_rate, b->host_rate));
    ck_assert(close_to(a->host_both_rate, b->host_both_rate) && a->slice_of == b->slice_of);
}

START_TEST(a_saved_machine_loads_as_itself) {
    uint64_t state = (uint64_t)_i;
    Machine machine = random_machine(&state);
    ck_assert(machine_save(&machine, "m.yml"));
    Machine again = loaded("m.yml");
    ck_assert_int_eq(again.gpu_count, machine.gpu_count);
    ck_assert(again.nodes == machine.nodes && again.round_robin == machine.round_robin &&
              again.cuda_aware == machine.cuda_aware);
    ck_assert(close_to(again.between_nodes.latency, machine.between_nodes.latency) &&
              again.within_node.rate == 1e9);
    ck_assert_uint_eq(again.host_memory_bytes, machine.host_memory_bytes);
    for (int a = 0; a < machine.gpu_count; a++) {
        check_same_gpu(&again.gpus[a], &machine.gpus[a]);
        for (int b = 0; b < machine.gpu_count; b++)
            ck_assert(close_to(again.link_rate[a][b], machine.link_rate[a][b]));
    }
}
END_TEST

START_TEST(resizing_repeats_gpus_and_their_links) {
    uint64_t state = (uint64_t)_i;
    Machine machine = random_machine(&state);
    int period = machine.gpu_count, count = 1 + random_below(&state, MOST_GPUS);
    bool complete = period > 1 && linked_pairs(&machine) == period * (period - 1) / 2;
    Machine resized = machine_resized(&machine, count);
    ck_assert_int_eq(resized.gpu_count, count);
    for (int a = 0; a < count; a++) {
        check_same_gpu(&resized.gpus[a], &machine.gpus[a % period]);
        for (int b = 0; b < count; b++) {
            double rate = resized.link_rate[a][b];
            ck_assert(rate == resized.link_rate[b][a]);
            if (a % period != b % period)
                ck_assert(rate == machine.link_rate[a % period][b % period]);
            else
                ck_assert((rate > 0) == (a != b && complete));
        }
    }
}
END_TEST

START_TEST(ranks_fill_the_nodes_evenly) {
    Machine machine = {.nodes = 1 + _i / 2, .round_robin = _i % 2};
    for (int ranks = 1; ranks <= 20; ranks++) {
        int on[MOST_NODES] = {0};
        for (int rank = 0; rank < ranks; rank++) {
            int node = node_of_rank(&machine, rank, ranks),
                previous = rank ? node_of_rank(&machine, rank - 1, ranks) : -1;
            ck_assert(machine.round_robin ? node == (previous + 1) % machine.nodes
                                          : node == previous || node == previous + 1);
            if (node >= 0)
                on[node]++;
        }
        for (int node = 0; node < machine.nodes; node++)
            ck_assert_int_eq(on[node], ranks / machine.nodes + (node < ranks % machine.nodes));
    }
}
END_TEST

// For each of ARCHITECTURE_NAMES, whether it runs them.
static const char *const built[][2] = {{"sm_70_", "yy------"},
                                       {"sm_80_", "--yyy---"},
                                       {"sm_86_compute_86_", "---yyyyy"},
                                       {"sm_75_sm_90_", "-y---y--"},
                                       {"compute_90a_", "-----y--"},
                                       {"compute_100f_", "------y-"},
                                       {"sm_100_", "------y-"},
                                       {"code_compute_120_", "-------y"}};

START_TEST(code_runs_where_cuda_says) {
    for (int i = 0; i < ARCHITECTURE_COUNT; i++)
        ck_assert_int_eq(
            architecture_picks(&architectures[i], phrase("from_75_%s", built[_i][0]).text).number !=
                0,
            built[_i][1][i] == 'y');
}
END_TEST

Suite *test_suite(void) {
    TCase *tests = scratch_case();
    tcase_add_loop_test(tests, shipped_machines_have_their_links, 0, COUNT_OF(shipped));
    tcase_add_loop_test(tests, ranks_fill_the_nodes_evenly, 0, 10);
    tcase_add_test(tests, figures_are_converted_from_their_units);
    tcase_add_test(tests, overheads_have_defaults_and_survive_saving);
    tcase_add_loop_test(tests, mistakes_are_refused_with_their_line, 0, COUNT_OF(mistakes));
    tcase_add_loop_test(tests, a_saved_machine_loads_as_itself, 0, 30);
    tcase_add_loop_test(tests, resizing_repeats_gpus_and_their_links, 0, 30);
    tcase_add_loop_test(tests, code_runs_where_cuda_says, 0, COUNT_OF(built));
    return suite_of("machine", tests);
}
