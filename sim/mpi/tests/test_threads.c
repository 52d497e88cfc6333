// The findings for the scenarios of programs/threads.cu, at each level of thread support.
#include "sim/tests/run.h"

#include "mpi_paths.h"

#define WRONG " error thread-level"

static const struct {
    const char *arguments, *findings, *words;
} scenarios[] = {
    {"single master", "", "0 errors, 0 warnings"},
    {"single critical", WRONG " @sum @plain", "thread 1 calls MPI_Allreduce"},
    {"funneled master", "", "0 errors"},
    {"funneled off_main", "", "0 errors"},
    {"funneled single", WRONG " @barrier @init",
     "rank 0: thread 2 calls MPI_Barrier, but under MPI_THREAD_FUNNELED"},
    {"funneled far_apart", WRONG " @send @init", "thread 1 calls MPI_Send"},
    {"funneled polls", WRONG " @poll @init", "thread 1 calls MPI_Iprobe"},
    {"funneled pthread", WRONG " @swap @init", "pthread 1 calls MPI_Sendrecv_replace"},
    {"funneled stuck", " error mpi-deadlock @probe @probe", "waits in MPI_Probe"},
    {"funneled task", WRONG " @task @init", "any thread may call MPI_Barrier here"},
    {"funneled section", WRONG " @section @init", "any thread may call MPI_Barrier here"},
    {"funneled chunk", WRONG " @chunk @init", "any thread may call MPI_Barrier here"},
    {"funneled guarded", "", "0 errors"},
    {"funneled guarded_by_id", "", "0 errors"},
    {"serialized task", "", "0 errors"},
    {"serialized two_tasks", WRONG " @first_task @second_task @init",
     "one of its tasks is in MPI_Recv"},
    {"serialized single", "", "0 errors"},
    {"serialized critical", "", "0 errors"},
    {"serialized pthread", "", "0 errors"},
    {"serialized far_apart", WRONG " @receive @send @init",
     "rank 0: thread 0 may be in MPI_Recv while thread 1 is in MPI_Send"},
    {"serialized polls", WRONG " @swap @poll @init", "while thread 1 is in MPI_Iprobe"},
    {"multiple far_apart", "", "0 errors"},
    {"multiple one_communicator", WRONG " @both @both", "on one communicator at once"},
    {"multiple two_communicators", "", "0 errors"},
    {"multiple one_tag", " warning shared-probe @probed @probed", "two threads probe"},
    {"multiple two_tags", "", "0 warnings"},
    {"multiple one_tag_locked", "", "0 warnings"},
    {"multiple shared_results", " error race @found @found; error race @own @own", "a variable"},
};

START_TEST(scenario_gets_its_findings) {
    Run result = run("halolab sim --ranks 2 --json report.json -- \"%s/threads\" "
                     "%s 2>words; status=$?; tr -s '\\0\\n ' ' ' <words >&2; exit $status",
                     PROGRAMS, scenarios[_i].arguments);
    ck_assert_str_eq(reported_findings("/threads.cu", NULL), scenarios[_i].findings);
    ck_assert_int_eq(result.status, starts_with(scenarios[_i].findings, " error"));
    ck_assert_msg(strstr(text_string(&result.errors), scenarios[_i].words), "no '%s' in %.1500s",
                  scenarios[_i].words, text_string(&result.errors));
    if (!strstr(scenarios[_i].findings, "deadlock"))
        ck_assert_str_eq(text_string(&result.output), "done");
}
END_TEST

Suite *test_suite(void) {
    TCase *tests = scratch_case();
    tcase_add_loop_test(tests, scenario_gets_its_findings, 0, COUNT_OF(scenarios));
    return suite_of("mpi threads", tests);
}
