#include "grader/judge/cases.h"

#include "grader/judge/lock_order.h"
#include "grader/judge/random_machine.h"
#include "grader/judge/safety.h"
#include "grader/judge/technique.h"
#include "grader/run/sizes.h"
#include "grader/run/whole_program.h"
#include "grader/system/confinement.h"

// Every case of an endless loop would take the whole time limit, so the rest are not tried.
enum { MOST_OVERRUNS = 2, MOST_AT_ONCE = 4 };
// A further run with more data could outgrow the history of a kernel's accesses. It is there for
// its result, and the case's own run has compared the kernel's threads.
enum { LARGEST_COMPARED = 16 << 20 };

Trial simulated_trial(const Grade *grade, const Case *test, const char *program) {
    Trial trial = {.program = program,
                   .judge = &grade->lab->problem->judge,
                   .given = &grade->lab->given,
                   .settings = test->size,
                   .machine = test->machine,
                   .is_hurried = grade->is_hurried};
    settings_set(&trial.settings, "seed", grade->seed);
    Settings variables = size_variables(grade->lab->problem, &test->size);
    trial.data_bytes = setting(&variables, "data_bytes");
    if (test->random_machine)
        trial.machine = random_machine(grade->seed, test->machine.gpu_count);
    return trial;
}

static bool overran(const Trial *trial) {
    return trial->ending.how == ENDED_OUT_OF_TIME && !trial_is_sampled(trial);
}

// In order, several at a time. Those that are not started keep a null folder.
static void run_all(Trial *trials, size_t count) {
    Job *jobs = allocate(count, sizeof *jobs);
    int width = processor_count() < MOST_AT_ONCE ? processor_count() : MOST_AT_ONCE;
    int running = 0, overruns = 0;
    for (size_t next = 0; running > 0 || (next < count && overruns < MOST_OVERRUNS);) {
        // After one overrun, those still running may well be the rest.
        if (next < count && running < (overruns ? MOST_OVERRUNS - overruns : width)) {
            jobs[next] = trial_start(&trials[next]);
            next++;
            running++;
            continue;
        }
        Ending ending;
        Trial *ended = &trials[job_wait_any(jobs, count, &ending)];
        ended->ending = ending;
        overruns += overran(ended);
        running--;
    }
    free(jobs);
}

bool judge_result(const Grade *grade, const char *hint, const Trial *trial, Text *message) {
    const ProblemKind *problem = grade->lab->problem;
    if (trial_is_sampled(trial) && !trial_mistake(trial))
        return true;
    if (!trial_completed(trial))
        explain_unfinished(message, trial);
    else if (trial_trespass(trial))
        explain_trespass(message, trial);
    else if (right_share(problem, trial) < 1)
        explain_wrong_output(message, problem, trial);
    else
        return true;
    if (hint && !trial_reached_todo(trial))
        text_add(message, "%s\n", hint);
    if (trial_is_whole_program(trial) && !trial_reached_todo(trial))
        add_how_started(message, trial, problem->name);
    add_problem(message, grade, &trial->settings);
    return false;
}

static void note_trouble(Grade *grade, Check *check) {
    check->status = CHECK_NOT_MEASURED;
    check->points = 0;
    text_add(&check->message,
             "That is a limit of the simulator, so it cannot tell whether the answer is right.\n");
    if (!grade->trouble)
        grade->trouble = check;
}

// It follows explain_unfinished.
static Cause cause_of(const Trial *trial) {
    const PlacedFinding *told = trial_unsupported(trial) ? NULL : trial_mistake(trial);
    int step = told ? 0 : trial_todo_step(trial);
    if (!told && !step && trial->findings.count > 0 &&
        trial->findings.items->finding->severity >= SEVERITY_ERROR)
        told = trial->findings.items;
    return (Cause){step, phrase("%s", told ? told->finding->kind : "")};
}

bool judge_run(Grade *grade, Check *check, const char *hint, const Trial *trial) {
    check->cause = cause_of(trial);
    if (trial_unsupported(trial)) {
        finding_describe(&check->message, &trial->findings.items[0]);
        note_trouble(grade, check);
        return false;
    }
    settle(check, judge_result(grade, hint, trial, &check->message));
    if (check->status == CHECK_PASSED && trial_doubt(trial)) {
        text_add(&check->message, "The run was checked only in part: ");
        finding_describe(&check->message, trial_doubt(trial));
        note_trouble(grade, check);
    }
    return check->status == CHECK_PASSED;
}

static bool lacks_a_wait(const Finding *finding) {
    return equal(finding->kind, "race") || equal(finding->kind, "unfinished-request");
}

// With one thread the simulator's order is the program's own, so a wrong output shows a further
// mistake. With more, the output is luck and shows nothing.
static bool has_only_races(const Trial *trial, bool right) {
    FOR_EACH (placed, trial->findings)
        if (placed->finding->severity >= SEVERITY_ERROR && !lacks_a_wait(placed->finding))
            return false;
    bool is_luck = false;
    FOR_EACH (operation, trial->trace.operations)
        is_luck |=
            operation->rank > 0 || operation->thread != trial->trace.operations.items->thread;
    return trial_mistake(trial) && !trial_trespass(trial) && (right || is_luck);
}

// The runs of all cases, as they are judged one after another.
typedef struct {
    Grade *grade;
    Trial *next;
    Safety safety;
    KernelEvidence evidence;
    int overruns;
    bool failed;
} Progress;

static const char *reason_to_stop(const Progress *progress) {
    Extent extent = progress->grade->extent;
    if (progress->overruns >= MOST_OVERRUNS)
        return "2 cases ran out of time";
    if ((extent == JUDGE_UNTIL_UNSAFE && progress->safety.first_unsafe) ||
        (extent == JUDGE_UNTIL_FAILURE && progress->failed))
        return "an earlier case has a mistake";
    return NULL;
}

// An answer that would go on to a TODO fails, whatever it does that the simulator lacks.
static void look_past_unsupported(Trial *trial) {
    if (!trial_unsupported(trial))
        return;
    Trial further = trial_like(trial);
    further.skips_missing = true;
    trial_run(&further);
    bool is_unfinished = trial_reached_todo(&further);
    trial_free(is_unfinished ? trial : &further);
    if (is_unfinished)
        *trial = further;
}

// Returns the quarters of its case's points that this run allows.
static int judge_one_run(Progress *progress, Check *outcome, const Case *test, const Case *run,
                         Trial *trial) {
    Grade *grade = progress->grade;
    const ProblemKind *problem = grade->lab->problem;
    // Each would start mpirun again, for a message that few will read.
    trial->no_reruns = progress->failed && grade->lab->may_use_mpi;
    (trial->folder ? trial_load : trial_run)(trial);
    look_past_unsupported(trial);
    try_other_lock_order(trial, problem);
    progress->overruns += overran(trial);
    bool passed = judge_run(grade, outcome, run->hint, trial);
    bool has_output = trial_finished(trial) && !trial_is_sampled(trial);
    bool right = has_output && (passed || right_share(problem, trial) == 1);
    note_kernels(&progress->evidence, run, trial, right);
    if (run->shows_technique && has_output && outcome->status != CHECK_NOT_MEASURED)
        judge_techniques(grade, run, trial);
    note_safety(&progress->safety, grade, test, run, trial);
    progress->failed |= outcome->status == CHECK_FAILED;
    bool sampled = trial_is_sampled(trial); // it has no output that could be wrong
    return passed ? 4 : (has_output || sampled) && has_only_races(trial, right || sampled) ? 1 : 0;
}

// Its first run that does not pass speaks for it.
static void judge_case(Progress *progress, const Case *test) {
    Grade *grade = progress->grade;
    Check *check = case_check(grade, test);
    int quarters = 4;
    FOR_EACH_RUN (run, test) {
        Trial *trial = progress->next++;
        Check later = {.name = check->name};
        Check *outcome = run == test || check->status == CHECK_PASSED ? check : &later;
        const char *reason = reason_to_stop(progress);
        if (reason) {
            quarters = 0;
            outcome->status = CHECK_BLOCKED;
            text_add(&outcome->message, "Not tried, because %s.\n", reason);
        } else {
            int allowed = judge_one_run(progress, outcome, test, run, trial);
            quarters = allowed < quarters ? allowed : quarters;
            // A further run probes a corner, and is worth seeing only if it fails there.
            bool stands_for_case = run == test || outcome->status != CHECK_PASSED;
            if (outcome == check && stands_for_case && !trial_is_sampled(trial))
                tell_of_trial(grade, check, trial);
        }
        if (grade->trouble == &later) {
            text_free(&check->message);
            text_add(&check->message, "%s", text_string(&later.message));
            check->status = later.status;
            grade->trouble = check;
        }
        text_free(&later.message);
        trial_free(trial);
    }
    check->points = check->max_points * quarters / 4;
    tell_of_advance(grade, false);
}

KernelEvidence judge_on_simulator(Grade *grade, const char *program) {
    const Lab *lab = grade->lab;
    LIST(Trial) trials = {0};
    FOR_EACH (test, lab->cases)
        FOR_EACH_RUN (run, test) {
            PUSH(trials, simulated_trial(grade, run, program));
            LAST(trials).only_timed = run != test && LAST(trials).data_bytes > LARGEST_COMPARED;
        }
    if (!trials.items)
        return (KernelEvidence){0};
    // Jobs of one user could reach each other, and a container's cores and memory are not the
    // host's. So each of those waits for its turn below, as do runs that may not be needed.
    if (!confined_user() && grade->extent < JUDGE_UNTIL_UNSAFE)
        run_all(trials.items, trials.count);
    // Counting again in order makes the grade the same however many ran at once.
    Progress progress = {.grade = grade, .next = trials.items};
    FOR_EACH (test, lab->cases)
        judge_case(&progress, test);
    judge_safety(&progress.safety, grade, trials.count);
    settle_techniques(grade);
    tell_of_advance(grade, true);
    LIST_FREE(trials);
    return progress.evidence;
}
