// How a trial ended, and the words for one that did not end well. trial.h declares these functions.
#include "grader/run/trial.h"

#include "grader/run/whole_program.h"

enum { LAST_LINES = 4, SHOWN_WAITS = 3 };

static Severity gravest(const Trial *trial) {
    return trial->findings.count ? trial->findings.items[0].finding->severity : SEVERITY_WARNING;
}

bool trial_is_whole_program(const Trial *trial) {
    return judges_whole_programs(trial->judge);
}

const char *trial_timed_phase(const Trial *trial) {
    return trial_is_whole_program(trial) ? NULL : "work";
}

bool trial_is_sampled(const Trial *trial) {
    return setting(&trial->settings, "sampled") != 0;
}

const Operation *trial_trespass(const Trial *trial) {
    if (setting(&trial->settings, "spare_gpus") == 0)
        return NULL;
    FOR_EACH (operation, trial->trace.operations)
        if (operation->device >= setting(&trial->settings, "gpus") &&
            (operation->kind == OPERATION_KERNEL || operation->kind == OPERATION_COPY))
            return operation;
    return NULL;
}

bool trial_finished(const Trial *trial) {
    return ended_well(&trial->ending) && setting(&trial->report, "finished") != 0 &&
           !trial->damage && !trial->trace.lost;
}

bool trial_completed(const Trial *trial) {
    return trial_finished(trial) && gravest(trial) < SEVERITY_ERROR;
}

const PlacedFinding *trial_doubt(const Trial *trial) {
    return gravest(trial) == SEVERITY_DOUBT ? trial->findings.items : NULL;
}

bool trial_unsupported(const Trial *trial) {
    return gravest(trial) == SEVERITY_UNSUPPORTED;
}

static bool first_is(const Trial *trial, const char *kind) {
    return trial->findings.count > 0 && equal(trial->findings.items[0].finding->kind, kind);
}

const PlacedFinding *trial_mistake(const Trial *trial) {
    FOR_EACH (placed, trial->findings)
        if (is_mistake(placed->finding))
            return placed;
    return NULL;
}

// Returns its step, or -1 if the trial reached none.
static int add_todo(Text *text, const Trial *trial) {
    Text note = trial_is_whole_program(trial) ? todo_printed(trial) : trial_text(trial, TODO_FILE);
    SourceLine line = {0};
    char *todo = NULL, *file = note.bytes ? strchr(note.bytes, '\n') : NULL;
    char *end_of_file = file ? strchr(file + 1, '\n') : NULL;
    if (gravest(trial) >= SEVERITY_ERROR && !first_is(trial, "early-exit")) {
        const char *quoted = quoted_todo(trial->findings.items[0].finding);
        line = trial->findings.items[0].lines[0];
        todo = quoted ? format_string("%.*s", (int)strlen(quoted) - 2, quoted + 1) : NULL;
    } else if (end_of_file) {
        *end_of_file = '\0';
        line = (SourceLine){file + 1, .line = (int)strtol(note.bytes, NULL, 10)};
        todo = format_string("%.*s", (int)strcspn(end_of_file + 1, "\n"), end_of_file + 1);
    }
    int step = todo ? (int)strtol(todo + strcspn(todo, "0123456789:"), NULL, 10) : -1;
    if (todo) {
        text_add(text, "The program reached a step that is still to write.\n");
        add_place(text, line, todo);
    }
    free(todo);
    text_free(&note);
    return step;
}

static int todo_step(const Trial *trial) {
    Text unused = {0};
    int step = add_todo(&unused, trial);
    text_free(&unused);
    return step;
}

bool trial_reached_todo(const Trial *trial) {
    return todo_step(trial) >= 0;
}

int trial_todo_step(const Trial *trial) {
    int step = todo_step(trial);
    return step > 0 ? step : 0;
}

static void add_ending(Text *text, const Trial *trial) {
    text_add(text, "The program ");
    describe_ending(text, &trial->ending);
    text_add(text, ended_well(&trial->ending) ? " before the harness had finished.\n" : ".\n");
}

static void add_last_words(Text *text, const Trial *trial) {
    add_explanations(text, &trial->ending);
    Text output = {0};
    add_last_output(&output, &trial->ending, LAST_LINES);
    if (output.length > 0)
        text_add(text, "It last printed:\n");
    for (const char *line = text_string(&output); *line; line = strchr(line, '\n') + 1)
        text_add(text, "  %.*s\n", (int)strcspn(line, "\n"), line);
    text_free(&output);
}

void explain_mistake(Text *text, const Trial *trial) {
    const PlacedFinding *mistake = trial_mistake(trial);
    finding_describe(text, mistake);
    if (equal(mistake->finding->kind, "crash"))
        add_last_words(text, trial);
}

void explain_trespass(Text *text, const Trial *trial) {
    const Operation *work = trial_trespass(trial);
    text_add(text, "The answer was given %s, but also uses GPU %d.\n",
             counted((size_t)setting(&trial->settings, "gpus"), "GPU").text, work->device);
    add_place(text, source_line(&trial->trace, &work->site), "here");
    text_add(text, "The machine's other GPUs may be someone else's. Go by the argument `gpus`, and "
                   "not by cudaGetDeviceCount.\n");
}

void explain_unfinished(Text *text, const Trial *trial) {
    if (trial_mistake(trial) && !trial_unsupported(trial))
        return explain_mistake(text, trial);
    if (add_todo(text, trial) >= 0)
        return;
    if (gravest(trial) >= SEVERITY_ERROR) {
        bool overran = first_is(trial, "time-limit") || first_is(trial, "still-waiting");
        if (overran)
            add_ending(text, trial);
        // With several ranks, where the others were waiting helps too.
        size_t shown = !overran                              ? 1
                       : trial->findings.count < SHOWN_WAITS ? trial->findings.count
                                                             : SHOWN_WAITS;
        for (size_t i = 0; i < shown; i++) {
            Finding finding = *trial->findings.items[i].finding;
            PlacedFinding placed = trial->findings.items[i];
            finding.advice = i + 1 == shown ? finding.advice : "";
            placed.finding = &finding;
            finding_describe(text, &placed);
        }
        if (first_is(trial, "early-exit"))
            add_last_words(text, trial);
    } else if (trial->damage && ended_well(&trial->ending)) {
        text_add(text, "The program may have overwritten memory: %s.\n", trial->damage);
    } else {
        add_ending(text, trial);
        add_last_words(text, trial);
    }
}
