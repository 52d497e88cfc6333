// Programs that misbehave are stopped, with the reason, and nothing of them is left.
#include "grader/system/job.h"
#include "support/tests/scratch.h"

#include <errno.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

// Starts a process in a session of its own, and writes its number to the file "stray".
#define STRAY "setsid sleep 600 & echo $! >stray.new; mv stray.new stray; "

static Command shell(const char *script, Limits limits) {
    Command command = {.limits = limits};
    ADD_WORDS(&command.arguments, "bash", "-c", script);
    return command;
}

static pid_t stray(void) {
    Text text = {0};
    while (!text_read_file(&text, "stray", 100))
        usleep(1000);
    pid_t id = (pid_t)strtol(text_string(&text), NULL, 10);
    text_free(&text);
    return id;
}

static const struct {
    const char *script;
    Limits limits;
    const char *ending;
} programs[] = {
    {STRAY "exit 3", {.processes = 0}, "exited with status 3"},
    {STRAY "kill -9 0", {.processes = 0}, "was ended by signal 9 (Killed)"},
    {STRAY "trap '' XCPU; while :; do :; done",
     {.processor_seconds = 0.3, .wall_seconds = 250},
     "did not finish in 0.3 s of processor time, or 250 s in all"},
    {STRAY "yes", {.output_bytes = 1 << 20}, "printed more than 1 MiB"},
    {STRAY "x=$(head -c 400M /dev/zero | tr '\\0' x); sleep 600",
     {.memory_bytes = 64 << 20},
     "used more than 64 MiB of memory"},
    {STRAY "for i in {1..30}; do sleep 600 & done; wait",
     {.processes = 20},
     "started more than 20 processes"},
    {STRAY "exec cat /dev/zero >big", {.file_bytes = 4096}, "wrote a file of more than 4 KiB"},
};

START_TEST(each_ending_is_named_and_leaves_no_process) {
    Command command = shell(programs[_i].script, programs[_i].limits);
    Ending ending = job_run(&command);
    Text text = {0};
    describe_ending(&text, &ending);
    ck_assert_str_eq(text_string(&text), programs[_i].ending);
    ck_assert(kill(stray(), 0) != 0 && errno == ESRCH);
    text_free(&text);
}
END_TEST

START_TEST(a_program_that_only_sleeps_runs_out_of_time) {
    Command command = shell("sleep 600", (Limits){.wall_seconds = 0.1});
    ck_assert_int_eq(job_run(&command).how, ENDED_OUT_OF_TIME);
}
END_TEST

START_TEST(a_missing_program_is_unstarted) {
    Command command = {0};
    ADD_WORDS(&command.arguments, "./absent");
    Ending ending = job_run(&command);
    ck_assert(ending.how == ENDED_UNSTARTED && ending.code == ENOENT);
}
END_TEST

START_TEST(both_ends_of_the_output_are_kept_and_made_harmless) {
    Command command = shell("seq 100000; printf 'a\\033[2J\\377'", (Limits){0});
    Ending ending = job_run(&command);
    Text text = {0};
    add_first_output(&text, &ending, "", 2);
    add_first_output(&text, &ending, "00", 1);
    add_last_output(&text, &ending, 2);
    ck_assert_str_eq(text_string(&text), "1\n2\n100\n100000\na?[2J?\n");
    text_free(&text);
}
END_TEST

START_TEST(killing_the_grader_ends_its_jobs) {
    pid_t grader = fork();
    if (grader == 0) {
        Command command = shell(STRAY "sleep 600", (Limits){0});
        job_run(&command);
        _exit(0);
    }
    pid_t left = stray();
    ck_assert(kill(grader, SIGKILL) == 0 && waitpid(grader, NULL, 0) == grader);
    for (int tries = 0; tries < 6000 && kill(left, 0) == 0; tries++)
        usleep(10000);
    ck_assert(kill(left, 0) != 0 && errno == ESRCH);
}
END_TEST

Suite *test_suite(void) {
    TCase *tests = scratch_case();
    tcase_add_loop_test(tests, each_ending_is_named_and_leaves_no_process, 0, COUNT_OF(programs));
    tcase_add_test(tests, a_program_that_only_sleeps_runs_out_of_time);
    tcase_add_test(tests, a_missing_program_is_unstarted);
    tcase_add_test(tests, both_ends_of_the_output_are_kept_and_made_harmless);
    tcase_add_test(tests, killing_the_grader_ends_its_jobs);
    return suite_of("job", tests);
}
