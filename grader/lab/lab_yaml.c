// Reads lab.yml. lab.h declares lab_load.
#include "grader/lab/lab.h"

#include "grader/lab/companions.h"
#include "grader/lab/expression.h"
#include "grader/lab/later_labs.h"
#include "grader/lab/limit.h"
#include "grader/system/files.h"
#include "grader/workspace/kit.h"

#include <sys/stat.h>

enum { MOST_GIVEN = 64, LARGEST_GIVEN = 16 << 20, MOST_HANDED_IN = 8 };

typedef struct {
    YamlFile file;
    Lab *lab;
    const char *folder;
    bool takes_kits_problem;
} Reader;

static const char *keep(Reader *reader, YamlNode node) {
    const char *string = yaml_string(&reader->file, node, NULL);
    return string ? arena_string(&reader->lab->strings, string, strlen(string)) : NULL;
}

static const char *required_text(Reader *reader, YamlNode mapping, const char *key) {
    const char *text = keep(reader, yaml_required(&reader->file, mapping, key));
    return text ? text : "";
}

static int points(YamlFile *file, YamlNode mapping, const char *key) {
    return yaml_integer(file, yaml_required(file, mapping, key), 0, MOST_POINTS, 0);
}

void lab_refuse_if(YamlFile *file, YamlNode node, char *error) {
    if (error)
        yaml_refuse(file, node, "%s", error);
    free(error);
}

static Settings read_size(Reader *reader, YamlNode node) {
    const ProblemKind *problem = reader->lab->problem;
    Settings size = {0};
    Text keys = {0};
    for (const Dimension *dimension = problem->judge.dimensions; dimension->name; dimension++)
        text_add(&keys, "%s%s", keys.length ? " " : "", dimension->name);
    yaml_allow_keys(&reader->file, node, text_string(&keys));
    text_free(&keys);
    for (const Dimension *dimension = problem->judge.dimensions; dimension->name; dimension++) {
        YamlNode value = yaml_optional(&reader->file, node, dimension->name);
        settings_set(&size, dimension->name,
                     yaml_integer(&reader->file, value, dimension->least, dimension->most,
                                  dimension_default(dimension)));
    }
    lab_refuse_if(&reader->file, node, lab_size_error(reader->lab, &size));
    return size;
}

static bool is_file(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

// One of the kit's names, or else the path of a file: beside lab.yml, or in the workspace.
static const char *machine_at(Reader *reader, YamlNode node) {
    const char *name = keep(reader, node);
    if (!name)
        return "";
    if (is_shipped_machine(name) || equal(name, "random"))
        return name;
    Arena *strings = &reader->lab->strings;
    const char *beside = *name == '/' ? name : arena_format(strings, "%s/%s", reader->folder, name);
    const char *path = is_file(beside) || *name == '/' ? beside : workspace_path(name);
    if (!is_file(path))
        return name;
    ADD_WORDS(&reader->lab->machine_files, path);
    return path;
}

static void read_given(Reader *reader, YamlNode list) {
    YamlFile *file = &reader->file;
    Lab *lab = reader->lab;
    const char *const taken[] = {lab->source,    "Makefile",  "lab.yml",     lab->problem->name,
                                 OUTPUT_FILE,    REPORT_FILE, EXPECTED_FILE, TODO_FILE,
                                 STOPWATCH_FILE, MACHINE_FILE};
    for (size_t i = 0; i < yaml_length(file, list) && !file->error; i++) {
        YamlNode node = yaml_item(file, list, i);
        const char *name = yaml_string(file, node, "");
        words_add(&lab->given, "%s/%s", reader->folder, name);
        struct stat status;
        for (size_t k = 0; k < COUNT_OF(taken); k++)
            if (equal(name, taken[k]) || (lab->is_whole_program && equal(name, INPUT_FILE)))
                yaml_refuse(file, node, "`%s` cannot be given: the answer or a run has that name",
                            name);
        if (strchr(name, '/') || !is_file(LAST(lab->given)))
            yaml_refuse(file, node, "`%s` is not a file beside lab.yml", name);
        else if (i == MOST_GIVEN ||
                 (stat(LAST(lab->given), &status) == 0 && status.st_size > LARGEST_GIVEN))
            yaml_refuse(file, node, "a lab may give %d files, of %s each", MOST_GIVEN,
                        human_bytes(LARGEST_GIVEN).text);
    }
}

// Returns the machine that it names, or else `usual`.
static const char *read_case_machine(Reader *reader, YamlNode node, Case *test, const char *usual) {
    YamlFile *file = &reader->file;
    YamlNode name = yaml_optional(file, node, "machine");
    YamlNode memory = yaml_optional(file, node, "gpu_memory");
    test->has_own_machine = name != NULL;
    test->placement =
        yaml_choice(file, yaml_optional(file, node, "placement"), "block round-robin", -1);
    test->scale = yaml_integer(file, yaml_optional(file, node, "scale"), 1, LARGEST_SCALE, -1);
    const char *machine = name ? machine_at(reader, name) : usual;
    if (!file->error)
        lab_refuse_if(file, name ? name : node, case_set_machine(reader->lab, test, machine));
    test->gpu_memory = keep(reader, memory);
    if (memory && !file->error)
        lab_refuse_if(file, memory, case_set_gpu_memory(reader->lab, test));
    return machine;
}

static void read_further_run(Reader *reader, YamlNode node, Case *test, const char *machine) {
    YamlFile *file = &reader->file;
    yaml_allow_keys(file, node, "size machine placement scale gpu_memory shows_technique hint");
    Case run = {.name = test->name,
                .hint = keep(reader, yaml_optional(file, node, "hint")),
                .stage = test->stage,
                .size = read_size(reader, yaml_required(file, node, "size")),
                .shows_technique =
                    yaml_boolean(file, yaml_optional(file, node, "shows_technique"), false)};
    read_case_machine(reader, node, &run, machine);
    PUSH(test->also, run);
}

static Case read_run(Reader *reader, YamlNode node) {
    YamlFile *file = &reader->file;
    YamlNode hardware_size = yaml_optional(file, node, "hardware_size");
    int stage = yaml_choice(file, yaml_optional(file, node, "stage"), "result technique", 0);
    Case test = {.name = required_text(reader, node, "name"),
                 .hint = keep(reader, yaml_optional(file, node, "hint")),
                 .stage = stage == 0 ? STAGE_RESULT : STAGE_TECHNIQUE,
                 .points = points(file, node, "points"),
                 .size = read_size(reader, yaml_required(file, node, "size")),
                 .has_hardware_size = hardware_size != NULL,
                 .shows_technique =
                     yaml_boolean(file, yaml_optional(file, node, "shows_technique"), false)};
    test.hardware_size = hardware_size ? read_size(reader, hardware_size) : test.size;
    const char *machine = read_case_machine(reader, node, &test, reader->lab->machine);
    YamlNode also = yaml_optional(file, node, "also");
    for (size_t i = 0; i < yaml_length(file, also); i++)
        read_further_run(reader, yaml_item(file, also, i), &test, machine);
    if (setting(&test.size, "sampled") != 0)
        yaml_refuse(file, node, "a sampled run shows no result, so it belongs under `also`");
    return test;
}

static void read_case(Reader *reader, YamlNode node) {
    yaml_allow_keys(&reader->file, node,
                    "name points stage size hardware_size machine placement scale gpu_memory "
                    "shows_technique hint also");
    PUSH(reader->lab->cases, read_run(reader, node));
}

static void read_speed(Reader *reader, YamlNode node) {
    YamlFile *file = &reader->file;
    yaml_allow_keys(
        file, node,
        "name points size hardware_size machine placement scale limit limit_is floor full hint "
        "shows_technique");
    YamlNode full = yaml_required(file, node, "full");
    Speed speed = {.run = read_run(reader, node),
                   .limit = required_text(reader, node, "limit"),
                   .limit_is = required_text(reader, node, "limit_is"),
                   .floor =
                       yaml_number(file, yaml_required(file, node, "floor"), 0, MOST_FRACTION, 0),
                   .full = yaml_number(file, full, 0, MOST_FRACTION, 1)};
    speed.run.stage = STAGE_SPEED;
    if (speed.full <= speed.floor)
        yaml_refuse(file, full, "`full` must be above `floor`");
    if (!file->error)
        lab_refuse_if(file, node, speed_error(reader->lab, &speed));
    PUSH(reader->lab->speeds, speed);
}

static const char *read_bound(Reader *reader, YamlNode requirement, const char *key) {
    YamlNode node = yaml_optional(&reader->file, requirement, key);
    const char *bound = keep(reader, node);
    if (bound && !reader->file.error)
        lab_refuse_if(&reader->file, node, bound_error(reader->lab, bound));
    return bound;
}

static Requirement read_requirement(Reader *reader, YamlNode node) {
    static const char *const phases[] = {"create", "work", "fetch", "destroy", "residual"};
    YamlFile *file = &reader->file;
    yaml_allow_keys(file, node, "measure phase at_least at_most essential hint");
    Text names = {0};
    for (size_t i = 0; measure_at(i); i++)
        text_add(&names, "%s%s", i ? " " : "", measure_at(i)->name);
    int measure = yaml_choice(file, yaml_required(file, node, "measure"), text_string(&names), 0);
    text_free(&names);
    int phase = yaml_choice(file, yaml_optional(file, node, "phase"),
                            "create work fetch destroy residual", 1);
    Requirement requirement = {measure_at((size_t)measure),
                               phases[phase],
                               read_bound(reader, node, "at_least"),
                               read_bound(reader, node, "at_most"),
                               keep(reader, yaml_optional(file, node, "hint")),
                               yaml_boolean(file, yaml_optional(file, node, "essential"), false)};
    const char *name = requirement.measure->name;
    if (reader->lab->is_whole_program && (!equal(requirement.phase, "work") ||
                                          equal(name, "host_waits") || equal(name, "unawaited")))
        yaml_refuse(file, node,
                    "a whole program is one phase, so it has no other `phase`, and neither "
                    "host_waits nor unawaited");
    if (!requirement.at_least && !requirement.at_most)
        yaml_refuse(file, node, "give `at_least`, `at_most` or both");
    return requirement;
}

static void read_technique(Reader *reader, YamlNode node) {
    YamlFile *file = &reader->file;
    yaml_allow_keys(file, node, "name points blocks require hint");
    Technique technique = {.name = required_text(reader, node, "name"),
                           .hint = keep(reader, yaml_optional(file, node, "hint")),
                           .points = points(file, node, "points"),
                           .blocks =
                               yaml_boolean(file, yaml_optional(file, node, "blocks"), false)};
    YamlNode list = yaml_required(file, node, "require");
    for (size_t i = 0; i < yaml_length(file, list); i++)
        PUSH(technique.requirements, read_requirement(reader, yaml_item(file, list, i)));
    FOR_EACH (requirement, technique.requirements)
        requirement->essential |= technique.blocks;
    if (technique.requirements.count == 0 || runs_showing_technique(reader->lab) == 0)
        yaml_refuse(file, node,
                    "a technique needs a requirement, and a case with `shows_technique`");
    PUSH(reader->lab->techniques, technique);
}

static bool is_plain_name(const char *name) {
    static const char allowed[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.";
    return name[strspn(name, allowed)] == '\0';
}

static void read_also_hand_in(Reader *reader, YamlNode list) {
    YamlFile *file = &reader->file;
    for (size_t i = 0; i < yaml_length(file, list); i++) {
        YamlNode node = yaml_item(file, list, i);
        const char *name = yaml_string(file, node, "");
        if (i == MOST_HANDED_IN || !*name || *name == '.' || !is_plain_name(name) ||
            is_included_kind(name) || is_compiled_kind(name) || equal(name, "Makefile"))
            yaml_refuse(file, node,
                        "`also_hand_in` takes up to %d files that are no code, named with letters, "
                        "digits and _",
                        MOST_HANDED_IN);
        ADD_WORDS(&reader->lab->also_hand_in, name);
    }
}

static void read_leaderboard(Reader *reader, YamlNode node) {
    Lab *lab = reader->lab;
    lab->has_leaderboard = yaml_boolean(&reader->file, node, false);
    bool is_simulated = lab->speeds.count > 0;
    FOR_EACH (speed, lab->speeds)
        is_simulated &= !speed->run.has_hardware_size;
    if (lab->has_leaderboard && !is_simulated)
        yaml_refuse(&reader->file, node,
                    "a leaderboard needs speed checks, and none may have a `hardware_size`");
}

static void read_lab(Reader *reader, YamlNode top) {
    YamlFile *file = &reader->file;
    Lab *lab = reader->lab;
    yaml_allow_keys(
        file, top,
        "format title source given makefile problem machine build_points run_size cases "
        "technique speed also_hand_in leaderboard");
    lab->title = required_text(reader, top, "title");
    lab->source = required_text(reader, top, "source");
    if (!is_plain_name(lab->source) || !ends_with(lab->source, ".cu"))
        yaml_refuse(file, yaml_optional(file, top, "source"),
                    "the source is a .cu file named with letters, digits and _");
    lab->machine = machine_at(reader, yaml_required(file, top, "machine"));
    const char *problem = required_text(reader, top, "problem");
    char *error = NULL;
    if (!file->error)
        lab->problem =
            (reader->takes_kits_problem ? shipped_problem_named : problem_named)(problem, &error);
    lab_refuse_if(file, yaml_optional(file, top, "problem"), error);
    if (!lab->problem)
        return;
    lab->is_whole_program = judges_whole_programs(&lab->problem->judge);
    read_given(reader, yaml_optional(file, top, "given"));
    read_also_hand_in(reader, yaml_optional(file, top, "also_hand_in"));
    lab->build_points = points(file, top, "build_points");
    lab->has_makefile = yaml_boolean(file, yaml_optional(file, top, "makefile"), false);
    YamlNode run_size = yaml_required(file, top, "run_size");
    lab->on_cpu = yaml_optional(file, run_size, "threads") != NULL;
    lab->uses_mpi = yaml_optional(file, run_size, "ranks") != NULL;
    if (lab->uses_mpi && !lab->has_makefile)
        yaml_refuse(file, run_size, "a lab with `ranks` needs `makefile: true`");
    if (lab->is_whole_program && (!lab->has_makefile || lab->uses_mpi || lab->on_cpu))
        yaml_refuse(file, run_size,
                    "a whole program needs `makefile: true`, and has no `ranks` or `threads`");
    lab->may_use_mpi = lab->uses_mpi || lab->is_whole_program;
    lab->run_size = read_size(reader, run_size);
    YamlNode cases = yaml_required(file, top, "cases");
    for (size_t i = 0; i < yaml_length(file, cases); i++)
        read_case(reader, yaml_item(file, cases, i));
    if (lab->cases.count == 0)
        yaml_refuse(file, cases, "a lab needs a case");
    YamlNode techniques = yaml_optional(file, top, "technique");
    for (size_t i = 0; i < yaml_length(file, techniques); i++)
        read_technique(reader, yaml_item(file, techniques, i));
    YamlNode speeds = yaml_optional(file, top, "speed");
    for (size_t i = 0; i < yaml_length(file, speeds); i++)
        read_speed(reader, yaml_item(file, speeds, i));
    read_leaderboard(reader, yaml_optional(file, top, "leaderboard"));
}

static char *load(Lab *lab, const char *folder, bool takes_kits_problem) {
    *lab = (Lab){0};
    const char *name = file_name(folder);
    lab->name = arena_string(&lab->strings, name, strlen(name));
    lab->number =
        arena_string(&lab->strings, name, lab_gives_way(name) ? strlen(name) : strcspn(name, "-"));
    char *path = format_string("%s/lab.yml", folder);
    Reader reader = {.lab = lab, .folder = folder, .takes_kits_problem = takes_kits_problem};
    read_lab(&reader, yaml_open(&reader.file, path, 1));
    char *error = yaml_close(&reader.file);
    free(path);
    return error;
}

// A workspace may have had a problem before the kit had one of that name, and a lab on it.
char *lab_load(Lab *lab, const char *folder) {
    char *error = load(lab, folder, false);
    if (!error || !is_later_lab(lab->name) || !lab->problem || !lab->problem->built_folder)
        return error;
    lab_free(lab);
    char *second = load(lab, folder, true);
    if (second) {
        free(second);
        return error;
    }
    free(error);
    return NULL;
}
