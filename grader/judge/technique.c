#include "grader/judge/technique.h"

#include "grader/lab/expression.h"

#include <math.h>

// The lab was checked when it was loaded, so the expression is sound.
static double bound(const char *expression, const Settings *variables, double absent) {
    double value = absent;
    if (expression)
        free(evaluate(expression, variables, &value));
    return value;
}

static bool judge_requirement(Text *message, const Lab *lab, const Requirement *requirement,
                              const Case *test, const Trial *trial) {
    Settings variables = case_variables(lab, test);
    double least = bound(requirement->at_least, &variables, -INFINITY);
    double most = bound(requirement->at_most, &variables, INFINITY);
    const Measure *measure = requirement->measure;
    Measurement found = measure->take(&(Scope){trial, lab->problem, requirement->phase});
    if (found.value >= least && found.value <= most)
        return true;
    text_add(message, "%s%s: %s. ", measure->description, found.subject.text,
             in_unit(measure->unit, found.value).text);
    if (most == 0 && found.value > 0)
        text_add(message, "There must be none.\n");
    else
        text_add(message, "It must be at %s %s.\n", found.value < least ? "least" : "most",
                 in_unit(measure->unit, found.value < least ? least : most).text);
    add_place(message, source_line(&trial->trace, &found.culprit), found.note);
    return false;
}

static void add_advice(Text *message, const Lab *lab, const Technique *technique,
                       const Requirement *broken, const Case *run) {
    if (broken->hint || technique->hint)
        text_add(message, "%s\n", broken->hint ? broken->hint : technique->hint);
    text_add(message, "The problem: ");
    add_size(message, lab->problem, &run->size);
    text_add(message, "\n");
}

// NULL if all hold.
static const Requirement *first_broken(Text *message, const Lab *lab, const Technique *technique,
                                       const Case *run, const Trial *trial) {
    FOR_EACH (requirement, technique->requirements)
        if (!judge_requirement(message, lab, requirement, run, trial)) {
            add_advice(message, lab, technique, requirement, run);
            return requirement;
        }
    return NULL;
}

static bool has_essentials(const Lab *lab, const Technique *technique, const Requirement *broken,
                           const Case *run, const Trial *trial) {
    Text unused = {0};
    bool holds = !broken->essential;
    FOR_EACH (later, technique->requirements)
        if (holds && later > broken && later->essential)
            holds = judge_requirement(&unused, lab, later, run, trial);
    text_free(&unused);
    return holds;
}

void judge_techniques(Grade *grade, const Case *run, const Trial *trial) {
    FOR_EACH (technique, grade->lab->techniques) {
        Check *check = technique_check(grade, technique);
        Text repeated = {0};
        bool failed_before = check->status == CHECK_FAILED;
        const Requirement *broken = first_broken(failed_before ? &repeated : &check->message,
                                                 grade->lab, technique, run, trial);
        text_free(&repeated);
        check->runs_held += !broken;
        check->runs_with_method +=
            !broken || has_essentials(grade->lab, technique, broken, run, trial);
        if (broken && !failed_before) {
            check->status = CHECK_FAILED;
            check->cause.finding = phrase("%s", broken->measure->name);
        }
        if (broken && technique->blocks)
            return;
    }
}

void settle_techniques(Grade *grade) {
    size_t runs = runs_showing_technique(grade->lab);
    const Technique *blocker = NULL;
    FOR_EACH (technique, grade->lab->techniques) {
        Check *check = technique_check(grade, technique);
        if (check->runs_held == runs) {
            settle(check, true);
            continue;
        }
        check->points = (int)((size_t)check->max_points * check->runs_held / (2 * runs));
        if (blocker) {
            text_free(&check->message);
            text_add(&check->message, "Not judged until this holds: %s.\n", blocker->name);
            check->status = CHECK_BLOCKED;
        } else if (check->status == CHECK_BLOCKED) {
            text_add(&check->message, "Not judged until the larger cases run to their end.\n");
        } else if (technique->blocks) {
            blocker = technique;
        }
    }
}

bool keeps_to_method(Text *message, const Grade *grade, const Case *run, const Trial *trial) {
    FOR_EACH (technique, grade->lab->techniques) {
        // What has failed in the cases has cost its own points already.
        if (!(technique->blocks || run->shows_technique) ||
            technique_check(grade, technique)->status != CHECK_PASSED)
            continue;
        Text why = {0};
        bool broken = first_broken(&why, grade->lab, technique, run, trial);
        if (broken)
            text_add(message, "The check `%s` passed in the cases, but fails in the timed run.\n%s",
                     technique->name, text_string(&why));
        text_free(&why);
        if (broken)
            return false;
    }
    return true;
}
