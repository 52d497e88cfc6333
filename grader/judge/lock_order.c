#include "grader/judge/lock_order.h"

#include "grader/system/digest.h"
#include "grader/system/tree.h"

static Trial run_again(const Trial *trial, const char *lock_order) {
    Trial again = trial_like(trial);
    again.no_reruns = trial->no_reruns;
    again.lock_order = lock_order;
    trial_run(&again);
    return again;
}

static Digest output_of(const Trial *trial) {
    char *path = format_string("%s/" OUTPUT_FILE, trial->folder);
    Digest digest = tree_has(path) ? digest_of_path(path) : (Digest){""};
    free(path);
    return digest;
}

// Races for a variable are what a lock is for. Returns whether there is any other.
static bool keep_races_for_data(Findings *findings) {
    size_t kept = 0;
    FOR_EACH (placed, *findings)
        if (equal(placed->finding->kind, "race") && !placed->finding->is_cause)
            findings->items[kept++] = *placed;
    findings->count = kept;
    return kept > 0;
}

static void exchange(Trial *a, Trial *b) {
    Trial kept = *a;
    *a = *b;
    *b = kept;
}

// Names the two lines that only a lock comes between.
static bool blame_the_lock(Trial *trial) {
    Trial unordered = run_again(trial, LOCKS_UNORDERED);
    bool found = trial_finished(&unordered) && keep_races_for_data(&unordered.findings);
    if (found)
        exchange(trial, &unordered);
    trial_free(&unordered);
    return found;
}

void try_other_lock_order(Trial *trial, const ProblemKind *problem) {
    if (!trial_completed(trial) || trial_is_sampled(trial) ||
        !(trace_has_note(&trial->trace, LOCK_PASSED) ||
          trace_has_note(&trial->trace, TASKS_HAVE_OTHER_ORDER)))
        return;
    Trial contrary = run_again(trial, LOCKS_CONTRARY);
    bool first_is_right = right_share(problem, trial) == 1;
    if (trial_mistake(&contrary)) {
        exchange(trial, &contrary);
    } else if (trial_completed(&contrary) &&
               !equal(output_of(trial).hex, output_of(&contrary).hex) &&
               !(first_is_right && right_share(problem, &contrary) == 1)) {
        if (!blame_the_lock(trial) && first_is_right)
            exchange(trial, &contrary);
    }
    trial_free(&contrary);
}
