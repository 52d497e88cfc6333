// A run's traces, and all that the grader makes of them: order, findings, time, measures, pictures.
#include "grader/judge/lost_time.h"
#include "grader/judge/timed_work.h"
#include "grader/report/figures.h"
#include "grader/run/owners.h"
#include "grader/run/tests/kit_problem.h"
#include "grader/system/files.h"
#include "grader/timeline/text_timeline.h"
#include "sim/analysis/merge.h"
#include "sim/analysis/tests/joined_traces.h"
#include "sim/analysis/timeline.h"
#include "support/tests/fuzzing.h"

#include <math.h>

#define PHASE "work"

// The input alone decides, so that it can be replayed.
static Trial trial_for(const Text *input) {
    static const char *const names[] = {"nvlink4", "cluster", "pcie4",         "single",
                                        "summit",  "mixed",   "cluster-staged"};
    static Machine machines[COUNT_OF(names)];
    size_t choice = input->length % COUNT_OF(names);
    if (machines[choice].nodes == 0)
        machines[choice] = machine_named(names[choice]);
    Trial trial = {.machine = machines[choice]};
    static const char *const size[] = {"nx=8", "ny=8", "nz=8", "steps=3", "gpus=4"};
    for (size_t i = 0; i < COUNT_OF(size); i++)
        settings_parse(&trial.settings, size[i]);
    if (input->length % 4 == 0)
        settings_parse(&trial.settings, "threads=4");
    return trial;
}

static void check_times(const Trace *trace) {
    REQUIRE(isfinite(trace->seconds) && trace->seconds >= 0);
    FOR_EACH (operation, trace->operations)
        REQUIRE(isfinite(operation->start) && isfinite(operation->end));
}

static void describe_findings(Text *text, const Trial *trial) {
    FOR_EACH (placed, trial->findings) {
        finding_describe(text, placed);
        json_t *json = finding_json(placed);
        REQUIRE(json);
        json_decref(json);
    }
}

static void take_measures(const Trial *trial) {
    const Measure *measure;
    for (size_t i = 0; (measure = measure_at(i)); i++) {
        if (equal(measure->name, "right_without_kernels")) // which runs the program again
            continue;
        Measurement found = measure->take(&(Scope){trial, kit_problem("diffusion"), PHASE});
        REQUIRE(isfinite(found.value));
        source_line(&trial->trace, &found.culprit);
    }
}

static void export_timeline(const Trace *trace, bool read_back) {
    char *bytes;
    size_t length;
    FILE *file = open_memstream(&bytes, &length);
    REQUIRE(file);
    timeline_write(trace, file);
    fclose(file);
    json_t *json =
        read_back ? json_loadb(bytes, length, JSON_DECODE_INT_AS_REAL, NULL) : json_null();
    REQUIRE(json);
    json_decref(json);
    free(bytes);
}

static void draw_pictures(Text *text, const Trial *trial, const char *phase) {
    add_timeline(text, &trial->trace, phase, NULL);
    json_decref(timeline_figure(&trial->trace, phase, NULL, "answer.cu"));
    json_decref(topology_figure(trial, phase));
}

static void judge_time(Text *text, Trial *trial) {
    units_done_elsewhere(kit_problem("diffusion"), trial);
    add_lost_time(text, kit_problem("diffusion"), trial, true);
    time_with_standard_kernels(trial);
    check_times(&trial->trace);
    REQUIRE(isfinite(timed_seconds(trial, 1e9)));
}

// What comes before the damage in a trace is used too.
static bool try_traces(const Text *input) {
    static char *folder;
    folder = folder ? folder : scratch_folder("traces");
    traces_put(input->bytes, input->length, folder);
    Trial trial = trial_for(input);
    trial.damage = trace_of_run(&trial.trace, folder, &trial.machine);
    bool accepted = !trial.damage && trial.trace.operations.count > 0;
    check_times(&trial.trace);
    trial.findings = findings_of(&trial.trace);
    Text text = {0};
    describe_findings(&text, &trial);
    take_measures(&trial);
    owners_of_output(&trial, "fetch", 4096);
    export_timeline(&trial.trace, input->length % 16 == 0); // reading JSON is slow
    draw_pictures(&text, &trial, input->length % 3 ? PHASE : NULL);
    judge_time(&text, &trial);
    text_free(&text);
    trial_free(&trial);
    return accepted;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    return try_bytes(bytes, length, try_traces);
}
