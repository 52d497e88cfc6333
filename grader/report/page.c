#include "grader/report/page.h"

#include "config.h"
#include "grader/report/figures.h"
#include "grader/report/grade_json.h"
#include "grader/report/verdicts.h"
#include "grader/system/json.h"
#include "grader/system/status.h"
#include "grader/timeline/steps.h"

#include <float.h>
#include <math.h>

#define TIMED_PHASE "work"

// Of the run that is most worth seeing so far.
typedef struct {
    json_t *json;
    double worth;
} Picture;

struct Page {
    Picture timeline, topology, output;
};

Page *page_create(void) {
    return NEW(Page);
}

// The first that fails is worth most, and after it the largest.
static double worth_of(const Grade *grade, const Check *check, const Trial *trial) {
    if (check->status == CHECK_FAILED)
        return DBL_MAX;
    Settings size = size_variables(grade->lab->problem, &trial->settings);
    return (1 + setting(&size, "data_bytes")) * (1 + setting(&size, "steps")) *
           fmax(1, setting(&size, "gpus"));
}

static bool uses_network(const Trial *trial) {
    FOR_EACH (operation, trial->trace.operations)
        if (operation->node > 0)
            return true;
    return false;
}

// Takes the figure, which may be NULL.
static void offer(Picture *picture, json_t *figure, double worth, json_t *heading) {
    if (figure && worth > picture->worth) {
        json_decref(picture->json);
        *picture = (Picture){json_copy(heading), worth};
        json_object_set(picture->json, "figure", figure);
    }
    json_decref(figure);
}

static json_t *heading_of(const Grade *grade, const Check *check, const Trial *trial) {
    Text size = {0};
    add_size(&size, grade->lab->problem, &trial->settings);
    json_t *heading = json_pack("{so so si sb}", "check", json_text(check->name), "size",
                                json_text(text_string(&size)), "scale",
                                trial->machine.scale > 1 ? trial->machine.scale : 0, "ended_early",
                                !trial_finished(trial));
    text_free(&size);
    return heading;
}

// Drawing takes a reference solution, so a large right output gives way to a smaller one.
static void offer_output(Picture *picture, const ProblemKind *problem, const Trial *trial,
                         double worth, json_t *heading) {
    const double too_large = 2e8;
    bool wanted = worth == DBL_MAX
                      ? picture->worth < INFINITY
                      : worth > picture->worth && (worth < too_large || !picture->worth);
    if (!wanted || !trial_finished(trial) || trial->without_kernels)
        return;
    Figure figure = {0};
    bool wrong = draw_output(&figure, problem, trial);
    offer(picture, figure_json(&figure), wrong ? INFINITY : worth, heading);
}

// NULL, for the whole run, if it has no timed work.
static const char *phase_to_draw(const Lab *lab, const Trial *trial) {
    Operations timed = last_phase(&trial->trace, TIMED_PHASE);
    const char *phase = timed.count > 0 && lab->problem->judge.unit ? TIMED_PHASE : NULL;
    LIST_FREE(timed);
    return phase;
}

void page_note_trial(void *context, const Grade *grade, const Check *check, const Trial *trial) {
    Page *page = context;
    const Lab *lab = grade->lab;
    double worth = worth_of(grade, check, trial);
    json_t *heading = heading_of(grade, check, trial);
    const char *phase = phase_to_draw(lab, trial);
    if (worth > page->timeline.worth && !trial_reached_todo(trial))
        offer(&page->timeline, timeline_figure(&trial->trace, phase, trial->spare, lab->source),
              worth, heading);
    // Only a run on several nodes can show the network.
    double links_worth = uses_network(trial) ? fmax(worth, DBL_MAX / 2) : worth;
    if (links_worth > page->topology.worth && !trial_reached_todo(trial))
        offer(&page->topology, topology_figure(trial, phase), links_worth, heading);
    offer_output(&page->output, lab->problem, trial, worth, heading);
    json_decref(heading);
}

static json_t *full_report(const Page *page, const Grade *grade, Listing *listing) {
    json_t *report = json_pack("{so* so* so*}", "timeline", page->timeline.json, "links",
                               page->topology.json, "output", page->output.json);
    json_t *json = grade_json(grade);
    const Check *first = first_to_fix(grade);
    const json_t *checks = json_object_get(json, "checks");
    add_findings(report, listing, grade);
    add_checks(report, listing, json,
               first ? json_array_get(checks, (size_t)(first - grade->checks.items)) : NULL);
    json_object_set_new(report, "has_source", json_boolean(listing->count > 0));
    json_object_set_new(report, "files", files_json(listing));
    json_decref(json);
    return report;
}

json_t *page_data(Page *page, const Grade *grade, const char *answer_folder) {
    const Lab *lab = grade->lab;
    Listing listing = listing_open(lab, answer_folder);
    char *title = format_string("Lab %s: %s", lab->number, lab->title);
    char *file = format_string("%s%s", listing.folder, lab->source);
    json_t *data = page_frame(title, NULL);
    json_t *fields = json_pack("{so sI sb ss si si so}", "file", json_text(file), "seed",
                               (json_int_t)grade->seed, "graded", !grade->trouble, "verdict",
                               grade_exit_status(grade) == STATUS_PASSED ? "passed" : "failed",
                               "score", grade_score(grade), "max_score", grade_max_score(grade),
                               "report", full_report(page, grade, &listing));
    json_object_update(data, fields);
    json_decref(fields);
    listing_free(&listing);
    free(file);
    free(title);
    free(page);
    return data;
}

json_t *run_page_data(const Lab *lab, const Trial *trial, const char *printed) {
    char *title = format_string("Lab %s: %s", lab->number, lab->title);
    json_t *data = page_frame(title, NULL);
    free(title);
    set_text(data, "printed", printed);
    if (!trial->folder || !trial_finished(trial) || trial_is_sampled(trial))
        return data;
    const char *phase = phase_to_draw(lab, trial);
    Figure illustration = {0}, output = {0};
    draw_illustration(&illustration, lab->problem, trial);
    if (illustration.panels.count == 0 || right_share(lab->problem, trial) < 1)
        draw_output(&output, lab->problem, trial);
    // The page has no listing, so no source's lines are links.
    json_t *figures = json_pack("{so* so* so* so*}", "illustration", figure_json(&illustration),
                                "output", figure_json(&output), "timeline",
                                timeline_figure(&trial->trace, phase, trial->spare, ""), "links",
                                topology_figure(trial, phase));
    json_object_update(data, figures);
    json_decref(figures);
    return data;
}

json_t *plain_report(const json_t *grade) {
    json_t *report = json_object();
    add_checks(report, &(Listing){0}, grade, first_failure(grade));
    return report;
}

json_t *page_frame(const char *title, const char *generator) {
    json_t *frame = json_pack("{ss}", "version", KIT_VERSION);
    set_text(frame, "title", title);
    set_text(frame, "generator", generator);
    return frame;
}
