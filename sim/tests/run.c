#include "sim/tests/run.h"

#include "paths.h"
#include "sim/analysis/merge.h"

#include <jansson.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

Run run(const char *format, ...) {
    Text command = {0};
    text_add(&command, "halolab() { \"$0\" \"$@\"; }; built=$1 sources=$2; { ");
    va_list list;
    va_start(list, format);
    text_add_list(&command, format, list);
    va_end(list);
    text_add(&command, "; } </dev/null >output 2>errors");
    char *arguments[] = {"bash", "-c", command.bytes, HALOLAB, BUILT_FOLDER, SOURCE_FOLDER, NULL};
    pid_t child;
    int status;
    ck_assert_int_eq(posix_spawnp(&child, "bash", NULL, NULL, arguments, environ), 0);
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    text_free(&command);
    Run result = {.status = WIFEXITED(status) ? WEXITSTATUS(status) : -1};
    ck_assert(text_read_file(&result.output, "output", 1 << 20));
    ck_assert(text_read_file(&result.errors, "errors", 1 << 20));
    return result;
}

Trace trace_of_program(const char *program, const char *word) {
    Run result =
        run("mkdir %s && %s=%s \"$built/%s\" %s", word, TRACE_FOLDER_VARIABLE, word, program, word);
    ck_assert_msg(result.status == 0, "%s: status %d", word, result.status);
    Traces traces = {0};
    ck_assert_pstr_eq(traces_read(&traces, word), NULL);
    return traces_merge(&traces, &(Machine){.nodes = 1});
}

Trace trace_of_seed(const char *program, int seed) {
    return trace_of_program(program, phrase("%d", seed).text);
}

Trace trace_of_ranks(const char *command, int ranks) {
    Run result = run("rm -rf kept && mkdir kept && OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader "
                     "%s=$PWD/kept \"%s\" --allow-run-as-root --oversubscribe -n %d %s",
                     TRACE_FOLDER_VARIABLE, MPIRUN, ranks, command);
    ck_assert_msg(result.status == 0, "%.1000s", text_string(&result.errors));
    Traces traces = {0};
    ck_assert_pstr_eq(traces_read(&traces, "kept"), NULL);
    return traces_merge(&traces, &(Machine){.nodes = 1});
}

Lines read_lines(const char *path) {
    Text text = {0};
    Lines lines = {0};
    text_read_file(&text, path, 1 << 20);
    for (char *rest = text.bytes; rest;)
        PUSH(lines, strsep(&rest, "\n"));
    return lines;
}

static void add_location(Text *text, json_t *location, const char *source,
                         bool (*may_be)(size_t line)) {
    const char *file;
    int line;
    ck_assert_int_eq(json_unpack(location, "{ss si}", "file", &file, "line", &line), 0);
    Lines lines = read_lines(file);
    bool here = ends_with(file, source) && line >= 1 && (size_t)line <= lines.count &&
                (!may_be || may_be((size_t)line));
    const char *mark = here ? strstr(lines.items[line - 1], "// @") : NULL;
    if (mark)
        text_add(text, " %s", mark + strlen("// "));
    else
        text_add(text, " %s:%d", file, line);
    LIST_FREE(lines);
}

char *reported_findings(const char *source, bool (*may_be)(size_t line)) {
    json_t *report = json_load_file("report.json", 0, NULL), *findings, *finding, *location;
    int format;
    double seconds;
    ck_assert_int_eq(json_unpack(report, "{si sF so}", "format", &format, "simulated_seconds",
                                 &seconds, "findings", &findings),
                     0);
    ck_assert_int_eq(format, 1);
    Text text = {0};
    size_t i, j;
    json_array_foreach (findings, i, finding) {
        const char *kind, *severity, *message;
        json_t *locations;
        ck_assert_int_eq(json_unpack(finding, "{ss ss ss so}", "kind", &kind, "severity", &severity,
                                     "message", &message, "locations", &locations),
                         0);
        Text places = {0};
        json_array_foreach (locations, j, location)
            add_location(&places, location, source, may_be);
        if (!equal(kind, "leak") || equal(text_string(&places), " @leak"))
            text_add(&text, "%s %s %s%s", text.length ? ";" : "", severity, kind,
                     text_string(&places));
        text_free(&places);
    }
    json_decref(report);
    return text_take(&text);
}
