// A lab's cases on real GPUs. cases.h declares judge_on_hardware.
#include "grader/judge/cases.h"

#include "grader/judge/timing.h"
#include "grader/run/blame.h"
#include "grader/run/whole_program.h"

// Without MPS, it ends such PEs at a wait in a stream, and at most of the host's collectives.
static bool library_refuses_shared_gpu(const Trial *trial) {
    return !trial_finished(trial) &&
           output_holds(&trial->ending, "NVSHMEM API not supported with limited MPG");
}

// Returns whether it ran out of time.
static bool judge_case_on_hardware(Grade *grade, const Case *test, const char *program,
                                   const Hardware *hardware) {
    const ProblemKind *problem = grade->lab->problem;
    Check *check = case_check(grade, test);
    Settings variables = size_variables(problem, &test->hardware_size);
    int gpus = (int)setting(&variables, "gpus");
    if (grade->lab->is_whole_program)
        settings_set(&variables, "ranks", ranks_for_program(program, &variables));
    const char *obstacle = hardware_obstacle(hardware, &variables);
    if (obstacle) {
        check->status = CHECK_NOT_MEASURED;
        text_add(&check->message, "%s; the points are the simulator's.\n", obstacle);
        return false;
    }
    Trial trial = {.program = program,
                   .judge = &problem->judge,
                   .on_hardware = true,
                   .given = &grade->lab->given,
                   .settings = test->hardware_size};
    settings_set(&trial.settings, "seed", grade->seed);
    settings_set(&trial.settings, "timed", test->has_hardware_size);
    trial_run(&trial);
    if (library_refuses_shared_gpu(&trial)) {
        check->status = CHECK_NOT_MEASURED;
        text_add(&check->message, "The real NVSHMEM refuses one of this answer's calls to PEs that "
                                  "share a GPU; the points are the simulator's.\n");
        trial_free(&trial);
        return false;
    }
    Text verdict = {0};
    settle(check, judge_result(grade, test->hint, &trial, &verdict));
    if (check->status == CHECK_FAILED) {
        require_sound_hardware(&trial);
        text_free(&check->message);
        text_add(&check->message, "This passes on the simulator, but not on ");
        add_hardware(&check->message, hardware, gpus);
        text_add(&check->message,
                 ". The simulator found its own run in order, so look for what differs here: %s"
                 "code that depends on timing or on the GPU's properties.\n%s",
                 test->has_hardware_size ? "an index that overflows at this size, or " : "",
                 text_string(&verdict));
    } else if (test->has_hardware_size) {
        add_size(&check->message, problem, &test->hardware_size);
        text_add(&check->message, " on ");
        add_hardware(&check->message, hardware, gpus);
        text_add(&check->message, "\n");
        add_timing(&check->message, problem, &trial);
    }
    bool ran_out = trial.ending.how == ENDED_OUT_OF_TIME;
    text_free(&verdict);
    trial_free(&trial);
    return ran_out;
}

void judge_on_hardware(Grade *grade, const char *program, const Hardware *hardware) {
    bool hung = false;
    FOR_EACH (test, grade->lab->cases) {
        Check *check = case_check(grade, test);
        if (test->stage != STAGE_RESULT || check->status != CHECK_PASSED)
            continue;
        if (hung) {
            check->status = CHECK_NOT_MEASURED;
            text_add(&check->message, "Not tried on the GPU, where a case ran out of time.\n");
        } else {
            hung = judge_case_on_hardware(grade, test, program, hardware);
        }
    }
}
