// Runs every scenario of one program, and compares the outcome with what its comments promise.
// programs/scenario.h describes the comments.
#include "sim/tests/run.h"

#include "paths.h"

typedef struct {
    char *name;
    const char *options, *outcome;
    size_t first_line, last_line;
} Scenario;

static const char *program;
static LIST(Scenario) scenarios;
static const Scenario *current;

static void read_scenarios(void) {
    Lines lines = read_lines(format_string("%s/%s.cu", SOURCE_FOLDER, program));
    const Scenario plain = {.options = "", .outcome = "0 cudaSuccess:"};
    Scenario next = plain;
    for (size_t i = 0; i < lines.count; i++) {
        char *line = lines.items[i];
        if (starts_with(line, "// sim: ")) {
            next.options = line + strlen("// sim: ");
        } else if (starts_with(line, "// => ")) {
            next.outcome = line + strlen("// => ");
        } else if (starts_with(line, "SCENARIO(")) {
            next.name = strtok(line + strlen("SCENARIO("), ")");
            next.first_line = i + 1;
        } else if (next.name && equal(line, "}")) {
            next.last_line = i + 1;
            PUSH(scenarios, next);
            next = plain;
        }
    }
    LIST_FREE(lines);
}

// Scenarios use the same marks, so another scenario's line must not pass for this one's.
static bool is_shared_or_own(size_t line) {
    return line < scenarios.items[0].first_line ||
           (line >= current->first_line && line <= current->last_line);
}

static void check_documented(const char *findings) {
    Text page = {0};
    ck_assert(text_read_file(&page, FINDINGS_PAGE, 1 << 20));
    char severity[32], kind[32];
    if (sscanf(findings, "%31s %31[^ ;]", severity, kind) == 2)
        ck_assert_msg(strstr(page.bytes, format_string("| `%s` | %s |", kind, severity)),
                      "findings.md lacks the %s `%s`", severity, kind);
}

START_TEST(scenario_ends_as_promised) {
    current = &scenarios.items[_i];
    Run result = run("halolab sim %s --json report.json -- \"$built/%s\" %s", current->options,
                     program, current->name);
    char *findings = reported_findings(format_string("/%s.cu", program), is_shared_or_own);
    char *outcome = format_string("%d %s:%s", result.status, text_string(&result.output), findings);
    ck_assert_msg(equal(outcome, current->outcome), "%s\nexpected %s\n     got %s\n%.1000s",
                  current->name, current->outcome, outcome, text_string(&result.errors));
    check_documented(findings);
}
END_TEST

Suite *test_suite(void) {
    program = getenv("PROGRAM");
    if (program)
        read_scenarios();
    TCase *tests = scratch_case();
    tcase_add_loop_test(tests, scenario_ends_as_promised, 0, (int)scenarios.count);
    return suite_of("findings", tests);
}
