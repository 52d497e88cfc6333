#include "sim/trace/timeline.h"

#include "sim/machine/machine.h"
#include "sim/trace/source_lines.h"
#include "support/text.h"

#include <jansson.h>

typedef struct {
    FILE *file;
    json_t *named_rows; // a set
    size_t events;
} Timeline;

static void write_event(Timeline *timeline, json_t *event) {
    if (!event)
        return;
    fputs(timeline->events++ ? ",\n" : "\n", timeline->file);
    json_dumpf(event, timeline->file, JSON_COMPACT | JSON_REAL_PRECISION(12));
    json_decref(event);
}

static void write_name(Timeline *timeline, const char *what, int group, int row, Phrase name) {
    write_event(timeline, json_pack("{ss ss si si s{ss}}", "ph", "M", "name", what, "pid", group,
                                    "tid", row, "args", "name", name.text));
}

static json_t *details(const Trace *trace, const Operation *operation) {
    json_t *json = json_object();
    SourceLine line = source_line(trace, &operation->site);
    if (line.file)
        json_object_set_new(json, "source", json_sprintf("%s:%d", line.file, line.line));
    uint64_t bytes[2] = {0};
    FOR_EACH (footprint, operation->footprints)
        bytes[footprint->write] += footprint->bytes;
    if (operation->footprints.count > 0) {
        json_object_set_new(json, "bytes_read", json_integer((json_int_t)bytes[0]));
        json_object_set_new(json, "bytes_written", json_integer((json_int_t)bytes[1]));
    }
    if (operation->route != ROUTE_NONE)
        json_object_set_new(json, "route", json_string(route_names[operation->route]));
    return json;
}

static void write_operation(Timeline *timeline, const Trace *trace, const Operation *operation) {
    bool on_host = operation->stream == HOST;
    int group =
        operation->site.process * (MOST_GPUS + 1) + 1 + (on_host ? 0 : operation->device + 1);
    int row = on_host ? operation->thread : operation->stream;
    Phrase key = phrase("%d/%d", group, row);
    if (!json_object_get(timeline->named_rows, key.text)) {
        json_object_set_new(timeline->named_rows, key.text, json_true());
        Phrase rank = trace->ranks > 1 ? phrase("rank %d, ", operation->rank) : (Phrase){""};
        write_name(timeline, "process_name", group, row,
                   on_host ? phrase("%shost (simulated)", rank.text)
                           : phrase("%sGPU %d (simulated)", rank.text, operation->device));
        write_name(timeline, "thread_name", group, row,
                   phrase("%s %d", on_host ? "thread" : "stream", row));
    }
    write_event(timeline,
                json_pack("{ss ss ss si si sf sf so}", "ph", "X", "name", operation->name, "cat",
                          operation_kind_names[operation->kind], "pid", group, "tid", row, "ts",
                          operation->start * 1e6, "dur", (operation->end - operation->start) * 1e6,
                          "args", details(trace, operation)));
}

void timeline_write(const Trace *trace, FILE *file) {
    Timeline timeline = {.file = file, .named_rows = json_object()};
    fputs("{\"traceEvents\":[", file);

    FOR_EACH (operation, trace->operations)
        if (operation->kind != OPERATION_HOST) // it takes no time
            write_operation(&timeline, trace, operation);
    fputs("\n]}\n", file);
    json_decref(timeline.named_rows);
}
