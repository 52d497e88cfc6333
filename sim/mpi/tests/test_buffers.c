// The findings for the scenarios of programs/buffers.cu.
#include "sim/mpi/tests/scenario_check.h"

static const Scenario scenarios[] = {
    {"early_reuse",
     1,
     " error race @inplace @peek; error race @sum @change; error race @cast @launch @store @device",
     {"host code may read host memory before MPI_Iallreduce has written it"}},
    {"never_waited_for", 2, " error unfinished-request @ibarrier", {"rank 1: nothing waits"}},
    {"never_joined", 2, " error mpi-deadlock @wait @take", {"for rank 1 to call MPI_Ibarrier too"}},
    {"two_forms",
     2,
     " error mismatched-collective @other @barrier",
     {"MPI_Ibarrier meets rank 0's MPI_Barrier"}},
    {"counts_differ",
     2,
     " error mismatched-collective @gather",
     {"takes 16 bytes from rank 0, which gives 8"}},
    {"no_room",
     3,
     " error truncated-message @room @room",
     {"takes 4 bytes from rank 0, which gives 8"}},
    {"operations_differ",
     2,
     " error mismatched-collective @reduce @reduce",
     {"with MPI_MAX, but rank 0's with MPI_SUM"}},
    {"types_differ_in_collective",
     2,
     " error mismatched-types @bcast @bcast",
     {"takes MPI_FLOAT from rank 0, which gives MPI_INT"}},
    {"types",
     1,
     " error mismatched-types @wider @wider; error mismatched-types @same @same;"
     " error mismatched-types @third @third",
     {"takes MPI_DOUBLE from rank 0, which sends MPI_FLOAT"}},
    {"variables_types",
     1,
     " error mismatched-types @narrower; error mismatched-types @shorter",
     {"MPI_FLOAT for the variable `real`, which holds double"}},
    {"members_types",
     1,
     " error mismatched-types @member; error mismatched-types @array;"
     " error mismatched-types @padding; error mismatched-types @pointer",
     {"which holds padding there", "`pointer`, which holds a"}},
    {"unwritten_terms", 1, " error unwritten-value @summed @terms", {"goes into a reduction"}},
    {"past_a_variable_length", 1, " error out-of-bounds @one_more", {"the variable `cells`"}},
    {"past_an_optimised_variable_length",
     1,
     " error out-of-bounds @in_bytes",
     {"past the end of a host buffer"}},
    {"one_status_for_two", 1, " error out-of-bounds @statuses", {"the variable `status`"}},
    {"long_structs", 1, " error mismatched-types @last @last", {"a long struct"}},
    {"freed_sends", 2, " error race @freed @reused", {"MPI_Request_free does not complete"}},
    {"full_attached_buffer", 1, " error mpi-error @full @oldest", {"2 messages"}},
    {"shared_status", 1, " error race @status @tag", {"from another thread"}},
    {"past_the_heap",
     1,
     " error out-of-bounds @send @vector",
     {"a host buffer of 32 bytes", "12 bytes, from byte 24"}},
    {"past_the_stack", 1, " error out-of-bounds @send", {"`halo`, of 48 bytes", "from byte 16"}},
    {"past_a_static",
     1,
     " error out-of-bounds @scalar; error out-of-bounds @allgather",
     {"`norm`, of 4 bytes", "`results`, of 64 bytes"}},
    {"locals_end_too_soon",
     1,
     " error use-after-free @lend_send @returns; error use-after-free @lend_receive @returns;"
     " error use-after-free @lend_sum @returns; error use-after-free @lend_put @returns;"
     " error use-after-free @lend_get @returns",
     {"a function returns while MPI_Irecv may still use its local variable",
      "exited with status 0"}},
    {"a_freed_sends_local_ends",
     1,
     " error use-after-free @lend_send @returns",
     {"MPI_Request_free does not complete"}},
    {"locals_last_long_enough", 1, "", {"0 errors"}},
    {"within_bounds", 1, "", {"0 errors"}},
    {"columns", 1, " warning strided-message @column", {"into 1024 pieces"}},
    {"overlap", 2, "", {"0 errors"}},
};

START_TEST(scenario_gets_its_findings) {
    check_scenario("buffers", "cluster", &scenarios[_i]);
}
END_TEST

Suite *test_suite(void) {
    TCase *tests = scratch_case();
    tcase_add_loop_test(tests, scenario_gets_its_findings, 0, COUNT_OF(scenarios));
    return suite_of("mpi buffers", tests);
}
