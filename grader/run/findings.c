#include "grader/run/findings.h"

#include "grader/system/files.h"
#include "grader/system/json.h"

static bool same_line(SourceLine a, SourceLine b) {
    return a.line == b.line && equal(a.file ? a.file : "", b.file ? b.file : "");
}

static bool is_repeat(const Findings *findings, const PlacedFinding *placed) {
    if (placed->finding->distinct)
        return false;
    // Which rank gave up first, over an error that is shown already, is luck.
    if (equal(placed->finding->kind, "early-exit") && findings->count > 0)
        return true;
    FOR_EACH (earlier, *findings)
        if (equal(earlier->finding->kind, placed->finding->kind) &&
            same_line(earlier->lines[0], placed->lines[0]) &&
            (placed->lines[0].file || equal(earlier->finding->message, placed->finding->message)))
            return true;
    return false;
}

// Thrust waits for its copies at once, and a program has no say in how it makes them.
static bool is_thrusts_own(const PlacedFinding *placed) {
    return placed->lines[0].by_thrust && equal(placed->finding->kind, "pageable-async-copy");
}

// When one rank crashes or hangs, the others end or wait because of it.
static int importance(const Finding *finding) {
    bool follows = equal(finding->kind, "still-waiting") || equal(finding->kind, "early-exit");
    return 3 * (int)finding->severity + !follows + finding->is_cause;
}

Findings findings_of(const Trace *trace) {
    Findings findings = {0};
    for (int level = 3 * SEVERITIES - 1; level >= 0; level--) {
        FOR_EACH (finding, trace->findings) {
            if (importance(finding) != level)
                continue;
            PlacedFinding placed = {.finding = finding};
            for (int i = 0; i < finding->location_count; i++)
                placed.lines[i] = source_line(trace, &finding->locations[i].site);
            if (!is_repeat(&findings, &placed) && !is_thrusts_own(&placed))
                PUSH(findings, placed);
        }
    }
    return findings;
}

const char *quoted_todo(const Finding *finding) {
    return strstr(finding->message, "`TODO ");
}

bool is_mistake(const Finding *finding) {
    return finding->severity == SEVERITY_ERROR && !equal(finding->kind, "time-limit") &&
           !equal(finding->kind, "still-waiting") && !equal(finding->kind, "early-exit") &&
           !quoted_todo(finding);
}

// Shared memory on a full disk crashes a rank, or fails an MPI call.
bool prove_a_mistake(const Findings *findings) {
    FOR_EACH (placed, *findings)
        if (is_mistake(placed->finding) && !equal(placed->finding->kind, "crash") &&
            !equal(placed->finding->kind, "mpi-error"))
            return true;
    return false;
}

void add_place(Text *text, SourceLine line, const char *note) {
    if (line.file && *line.file)
        text_add(text, "  %s:%d  %s\n", shown_path(line.file), line.line, note);
}

static const char *opening(const Finding *finding) {
    return finding->severity == SEVERITY_UNSUPPORTED ? "the simulator does not support " : "";
}

void finding_describe(Text *text, const PlacedFinding *placed) {
    const Finding *finding = placed->finding;
    text_add(text, "%s%s\n", opening(finding), finding->message);
    for (int i = 0; i < finding->location_count; i++)
        add_place(text, placed->lines[i], finding->locations[i].note);
    if (*finding->advice)
        text_add(text, "%s\n", finding->advice);
}

json_t *finding_json(const PlacedFinding *placed) {
    const Finding *finding = placed->finding;
    json_t *locations = json_array();
    for (int i = 0; i < finding->location_count; i++)
        if (placed->lines[i].file)
            json_array_append_new(locations,
                                  json_pack("{so si}", "file", json_text(placed->lines[i].file),
                                            "line", placed->lines[i].line));
    char *message = format_string("%s%s", opening(finding), finding->message);
    json_t *json = json_pack("{so ss so so}", "kind", json_text(finding->kind), "severity",
                             finding->severity < SEVERITY_ERROR ? "warning" : "error", "message",
                             json_text(message), "locations", locations);
    free(message);
    return json;
}
