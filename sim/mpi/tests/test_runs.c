// Runs the MPI programs through `halolab sim`: their data, their placement and their findings.
#include "sim/tests/run.h"

#include "mpi_paths.h"

static Run simulate(const char *machine, int ranks, const char *command) {
    return run("halolab sim --machine %s --ranks %d --json report.json -- \"%s\"/%s", machine,
               ranks, PROGRAMS, command);
}

static void check_prints(Run result, const char *expected) {
    ck_assert_msg(result.status == 0, "%.1500s", text_string(&result.errors));
    ck_assert_str_eq(text_string(&result.output), expected);
}

START_TEST(data_arrive_in_host_and_device_memory) {
    const char *program = _i ? "collectives" : "messages";
    check_prints(simulate("cluster-staged", 3, phrase("%s host", program).text), "done");
    check_prints(simulate("cluster", 3, phrase("%s device", program).text), "done");
}
END_TEST

START_TEST(neighbours_exchange_in_host_and_device_memory) {
    check_prints(simulate("cluster-staged", 4, "neighbours host"), "done");
    check_prints(simulate("cluster", 4, "neighbours device"), "done");
}
END_TEST

START_TEST(device_memory_gives_what_open_mpi_gave_on_the_host) {
    const char *program = _i ? "mpi_one_sided" : "mpi_immediate_collectives";
    Run expected = run("cat \"%s/%s.expected\"", RECORDED, program);
    check_prints(simulate("cluster", 3, phrase("%s device", program).text), expected.output.bytes);
}
END_TEST

START_TEST(locks_and_atomics_take_the_same_time_on_every_run) {
    Run result = run("for i in 1 2 3; do halolab sim --machine cluster --ranks 3 --json $i.json -- "
                     "\"%s/mpi_one_sided\" || exit; done; cmp 1.json 2.json && cmp 1.json 3.json",
                     PROGRAMS);
    ck_assert_msg(result.status == 0, "%.1500s", text_string(&result.errors));
}
END_TEST

START_TEST(ranks_fill_nodes_in_blocks) {
    check_prints(simulate("cluster", 6, "placement"),
                 "node0:0/3 node0:1/3 node0:2/3 node1:0/3 node1:1/3 node1:2/3 aware=1 done");
    check_prints(simulate("cluster-staged", 3, "placement"),
                 "node0:0/2 node0:1/2 node1:0/1 aware=0 done");
}
END_TEST

START_TEST(ranks_are_dealt_round_robin) {
    run("sed 's/^mpi:/&\\n  placement: round-robin/' \"%s/cluster.yml\" >dealt.yml", MACHINES);
    check_prints(simulate("./dealt.yml", 6, "placement"),
                 "node0:0/3 node1:0/3 node0:1/3 node1:1/3 node0:2/3 node1:2/3 aware=1 done");
}
END_TEST

static const struct {
    const char *name, *machine;
    int ranks, status;
    const char *findings, *words;
} mistakes[] = {
    {"none", "cluster", 1, 0, "", "0 errors"},
    {"device-send", "cluster-staged", 1, 1, " error device-pointer-in-mpi @send @allocate",
     "MPI_Send"},
    {"device-sum", "cluster-staged", 1, 1, " error device-pointer-in-mpi @sum @allocate",
     "MPI_Allreduce"},
    {"bytes-for-count", "cluster", 1, 1, " error out-of-bounds @bytes @allocate", "MPI_Recv"},
    {"truncate", "cluster", 2, 1, " error truncated-message @truncate @long",
     "262144 bytes from rank 0"},
    {"unready", "cluster", 2, 1, " error mpi-error @ready @late", "before rank 1 has posted"},
    {"exit", "cluster", 1, 1, " error early-exit @exit",
     "exited with status 1 before MPI_Finalize"},
    {"return", "cluster", 1, 1, " error early-exit", "exited with status 0 before MPI_Finalize"},
    {"no-buffer", "cluster", 1, 1, " error mpi-error @buffered", "the attached buffer has 0"},
    {"abort", "cluster", 1, 1, " error early-exit @abort", "called MPI_Abort with code 3"},
    {"no-such-rank", "cluster", 1, 1, " error mpi-error @rank", "MPI_ERR_RANK"},
    {"unset-request", "cluster", 1, 1, " error invalid-request @unset", "never made"},
    {"start-twice", "cluster", 1, 1, " error invalid-request @twice", "still active"},
    // What Open MPI allocates as it starts must not count among the program's blocks.
    {"short-block", "cluster", 1, 1, " error out-of-bounds @beyond @block", "past the end"},
    {"lone-barrier", "cluster", 2, 1, " error mismatched-collective @lone @finalize",
     "MPI_Barrier meets rank 0's MPI_Finalize"},
    {"idup", "cluster", 1, 2, " error unsupported @idup", "MPI_Comm_idup"},
};

START_TEST(mistake_gets_its_finding) {
    Run result = simulate(mistakes[_i].machine, mistakes[_i].ranks,
                          phrase("mistakes %s", mistakes[_i].name).text);
    ck_assert_str_eq(reported_findings("/mistakes.cu", NULL), mistakes[_i].findings);
    ck_assert_int_eq(result.status, mistakes[_i].status);
    // Open MPI 5 ends its own messages with a null byte.
    const char *words = mistakes[_i].words;
    ck_assert_msg(memmem(result.errors.bytes, result.errors.length, words, strlen(words)),
                  "no '%s' in %.1500s", words, text_string(&result.errors));
}
END_TEST

START_TEST(other_programs_do_not_load_mpi) {
    Run result = run("echo '#include <unistd.h>\nint main() { char name[256]; "
                     "return gethostname(name, sizeof name); }' >plain.cu && "
                     "halolab cc plain.cu -o plain && ldd plain");
    ck_assert_ptr_nonnull(strstr(text_string(&result.output), "libhalolab-sim.so"));
    ck_assert_ptr_null(strstr(text_string(&result.output), "libhalolab-sim-mpi.so"));
}
END_TEST

Suite *test_suite(void) {
    TCase *tests = scratch_case();
    tcase_add_loop_test(tests, data_arrive_in_host_and_device_memory, 0, 2);
    tcase_add_test(tests, neighbours_exchange_in_host_and_device_memory);
    tcase_add_loop_test(tests, device_memory_gives_what_open_mpi_gave_on_the_host, 0, 2);
    tcase_add_test(tests, locks_and_atomics_take_the_same_time_on_every_run);
    tcase_add_test(tests, ranks_fill_nodes_in_blocks);
    tcase_add_test(tests, ranks_are_dealt_round_robin);
    tcase_add_loop_test(tests, mistake_gets_its_finding, 0, COUNT_OF(mistakes));
    tcase_add_test(tests, other_programs_do_not_load_mpi);
    return suite_of("mpi runs", tests);
}
