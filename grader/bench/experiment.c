#include "grader/bench/experiment.h"

#include "grader/bench/figures.h"
#include "grader/lab/expression.h"
#include "grader/lab/lab_files.h"
#include "support/encoding.h"
#include "support/yaml_file.h"

#include <math.h>
#include <unistd.h>

#define RUN_KEYS "lab machine size shrink hardware_size header variant"

enum { LONGEST_NAME = 40, LONGEST_TITLE = 80, LONGEST_SENTENCE = 400, LAYERS = 3 };

typedef struct {
    YamlFile file;
    Experiment *experiment;
    const Course *course;
    const char *own_lab;
    YamlNode layers[LAYERS]; // the sweep, the series and the choice; each overrides those before
    Settings variables;      // for sizes
} Reader;

static const char *read_words(Reader *reader, YamlNode node, size_t longest) {
    const char *words = yaml_string(&reader->file, node, "");
    Text printable = {0};
    text_append_printable(&printable, words, strlen(words));
    if (node && (!*words || strpbrk(words, "\n\t") || !equal(words, text_string(&printable)) ||
                 columns_of(words) > longest))
        yaml_refuse(&reader->file, node, "expected one line of 1 to %zu characters", longest);
    text_free(&printable);
    return arena_format(&reader->experiment->strings, "%s", words);
}

static const char *required_words(Reader *reader, YamlNode node, const char *key, size_t longest) {
    return read_words(reader, yaml_required(&reader->file, node, key), longest);
}

static double read_value(Reader *reader, YamlNode node, const Settings *variables) {
    double value = 0;
    lab_refuse_if(&reader->file, node,
                  evaluate(yaml_string(&reader->file, node, "0"), variables, &value));
    return value;
}

static YamlNode inherited(Reader *reader, const char *key) {
    YamlNode found = NULL;
    for (int layer = LAYERS - 1; layer >= 0 && !found; layer--)
        found = yaml_optional(&reader->file, reader->layers[layer], key);
    return found;
}

static const Lab *read_lab(Reader *reader) {
    YamlNode node = inherited(reader, "lab");
    const char *name = yaml_string(&reader->file, node, reader->own_lab);
    if (!name) {
        yaml_refuse(&reader->file, reader->layers[0], "`lab` is missing");
        return NULL;
    }
    FOR_EACH (lab, reader->experiment->labs)
        if (equal((*lab)->name, name))
            return *lab;
    Lab *lab = NEW(Lab);
    const char *folder = lab_folder(name);
    if (strchr(name, '/') || access(folder, F_OK) != 0)
        yaml_refuse(&reader->file, node, "`%s` is not the name of a folder in labs/", name);
    lab_refuse_if(&reader->file, node, lab_load(lab, folder));
    if (reader->course && !reader->file.error)
        course_apply(reader->course, lab);
    PUSH(reader->experiment->labs, lab);
    if (!reader->file.error && !lab->problem->judge.unit)
        yaml_refuse(&reader->file, node ? node : reader->layers[0], "lab %s has nothing to time",
                    lab->number);
    return lab;
}

// `size`, with what each layer gives under `key`.
static Settings read_size(Reader *reader, const Lab *lab, const char *key, Settings size) {
    Text keys = {0};
    for (const Dimension *dimension = lab->problem->judge.dimensions; dimension->name;
         dimension++) {
        text_add(&keys, "%s%s", keys.length ? " " : "", dimension->name);
        if (!settings_find(&size, dimension->name))
            settings_set(&size, dimension->name, dimension_default(dimension));
    }
    for (int layer = 0; layer < LAYERS; layer++) {
        YamlNode given = yaml_optional(&reader->file, reader->layers[layer], key);
        yaml_allow_keys(&reader->file, given, text_string(&keys));
        for (size_t i = 0; i < size.count; i++) {
            YamlNode value = yaml_optional(&reader->file, given, size.items[i].name);
            if (value)
                size.items[i].value = read_value(reader, value, &reader->variables);
        }
    }
    text_free(&keys);
    YamlNode last = inherited(reader, key);
    lab_refuse_if(&reader->file, last ? last : reader->layers[0], lab_size_error(lab, &size));
    return size;
}

// The scale model: the simulator runs a fraction of the problem on that fraction of the machine.
static void shrink(Reader *reader, Point *point) {
    point->shrunk_size = read_size(reader, point->lab, "shrink", point->size);
    int shrunk = 0;
    for (size_t i = 0; i < point->size.count && !reader->file.error; i++) {
        double whole = point->size.items[i].value, *part = &point->shrunk_size.items[i].value;
        *part = fmin(*part, whole);
        if (*part == whole)
            continue;
        if (shrunk++ || fmod(whole, *part) != 0 || point->machine.scale * whole / *part > 1 << 16)
            yaml_refuse(&reader->file, inherited(reader, "shrink"),
                        "`shrink` divides one dimension by a whole number up to 65536, and cannot "
                        "take %s from %.0f to %.0f",
                        point->size.items[i].name, whole, *part);
        else
            point->machine.scale *= (int)(whole / *part);
    }
}

static const char *read_header(Reader *reader) {
    YamlNode node = inherited(reader, "header");
    const char *name = yaml_string(&reader->file, node, NULL), *beside = reader->file.path;
    if (!name)
        return NULL;
    int folder = *name == '/' ? 0 : (int)(file_name(beside) - beside);
    const char *path = arena_format(&reader->experiment->strings, "%.*s%s", folder, beside, name);
    if (!ends_with(path, ".h") || access(path, R_OK) != 0)
        yaml_refuse(&reader->file, node, "%s is not a .h file that can be read", path);
    return path;
}

static void read_point(Reader *reader, Sweep *sweep, Point point) {
    if (lab_is_left_out(yaml_string(&reader->file, inherited(reader, "lab"), "?")))
        return;
    point.lab = read_lab(reader);
    if (reader->file.error)
        return;
    YamlNode machine = inherited(reader, "machine");
    point.machine_name = machine ? read_words(reader, machine, LONGEST_TITLE) : point.lab->machine;
    sweep->compares_machines |=
        machine != yaml_optional(&reader->file, reader->layers[0], "machine");
    lab_refuse_if(&reader->file, machine, machine_load(&point.machine, point.machine_name));
    if (!machine)
        point.machine_name = file_name(point.machine_name);
    point.size = read_size(reader, point.lab, "size", (Settings){0});
    point.hardware_size = read_size(reader, point.lab, "hardware_size", point.size);
    point.header = read_header(reader);
    point.variant = yaml_integer(&reader->file, inherited(reader, "variant"), 0, 1000, 0);
    const double *steps[] = {settings_find(&point.size, "steps"),
                             settings_find(&point.hardware_size, "steps")};
    if (steps[0] && fmin(*steps[0], *steps[1]) < 2)
        yaml_refuse(&reader->file, reader->layers[0], "the first step warms up: give 2 or more");
    if (reader->file.error)
        return;
    point.machine = machine_for_size(&point.machine, &point.size);
    shrink(reader, &point);
    point.name = arena_format(&reader->experiment->strings, "%s%s%s%s%s",
                              sweep->numeric ? sweep->axis : "", sweep->numeric ? " = " : "",
                              point.place, *point.series ? "; " : "", point.series);
    PUSH(sweep->points, point);
}

static const char *enter_layer(Reader *reader, int layer, YamlNode node) {
    yaml_allow_keys(&reader->file, node, "name " RUN_KEYS);
    reader->layers[layer] = node;
    return required_words(reader, node, "name", LONGEST_NAME);
}

static void read_series(Reader *reader, Sweep *sweep, YamlNode series, YamlNode places) {
    YamlFile *file = &reader->file;
    reader->variables = (Settings){0};
    settings_set(&reader->variables, "cores", fmin(processor_count(), MOST_RANKS));
    YamlNode limit = yaml_optional(file, reader->layers[0], "up_to");
    double most = limit ? read_value(reader, limit, &reader->variables) : INFINITY;
    Point point = {.series = enter_layer(reader, 1, series)};
    reader->layers[2] = NULL;
    size_t before = sweep->points.count;
    for (size_t i = 0; i < yaml_length(file, places); i++) {
        YamlNode place = yaml_item(file, places, i);
        if (sweep->numeric) {
            double x = yaml_integer(file, place, 1, 1 << 30, 1);
            if (x <= point.x)
                yaml_refuse(file, place, "the values must rise");
            settings_set(&reader->variables, "x", point.x = x);
            point.place = arena_format(&reader->experiment->strings, "%.0f", x);
        } else {
            point.place = enter_layer(reader, 2, place);
        }
        if (i == 0 || point.x <= most)
            read_point(reader, sweep, point);
    }
    if (sweep->points.count > before)
        sweep->places = sweep->points.count - before;
}

static void read_ideal(Reader *reader, Sweep *sweep, YamlNode node) {
    yaml_allow_keys(&reader->file, node, "name seconds efficiency");
    sweep->shows_efficiency =
        yaml_boolean(&reader->file, yaml_optional(&reader->file, node, "efficiency"), false);
    YamlNode seconds = yaml_required(&reader->file, node, "seconds");
    sweep->ideal_name = required_words(reader, node, "name", LONGEST_NAME);
    sweep->ideal = read_words(reader, seconds, LONGEST_SENTENCE);
    FOR_EACH (point, sweep->points) {
        Settings variables = ideal_variables(point, 1, 1);
        read_value(reader, seconds, &variables);
    }
}

static void read_sweep(Reader *reader, YamlNode node) {
    YamlFile *file = &reader->file;
    yaml_allow_keys(file, node, "title axis values up_to choices series show ideal " RUN_KEYS);
    YamlNode values = yaml_optional(file, node, "values"),
             choices = yaml_optional(file, node, "choices"),
             series = yaml_optional(file, node, "series"), places = values ? values : choices;
    Sweep sweep = {.title = required_words(reader, node, "title", LONGEST_TITLE),
                   .axis = required_words(reader, node, "axis", LONGEST_NAME),
                   .numeric = values != NULL,
                   .show = (Show)yaml_choice(file, yaml_optional(file, node, "show"),
                                             "time speed-up bandwidth", SHOW_TIME)};
    size_t place_count = yaml_length(file, places), series_count = yaml_length(file, series);
    if ((values && choices) || place_count < 1 || place_count > MOST_PLACES)
        yaml_refuse(file, places ? places : node, "give 1 to %d `values`, or as many `choices`",
                    MOST_PLACES);
    if (series && (series_count < 1 || series_count > MOST_SERIES))
        yaml_refuse(file, series, "give 1 to %d series", MOST_SERIES);
    if (choices && yaml_optional(file, node, "up_to"))
        yaml_refuse(file, yaml_optional(file, node, "up_to"), "`up_to` goes with `values`");
    reader->layers[0] = node;
    for (size_t i = 0; i < (series ? series_count : 1) && !file->error; i++)
        read_series(reader, &sweep, yaml_item(file, series, i), places);
    FOR_EACH (point, sweep.points)
        if (point->lab->problem != sweep.points.items[0].lab->problem)
            yaml_refuse(file, node, "the labs of one sweep must be set on the same problem");
    if (yaml_optional(file, node, "ideal"))
        read_ideal(reader, &sweep, yaml_optional(file, node, "ideal"));
    if (sweep.points.count > 0)
        PUSH(reader->experiment->sweeps, sweep);
}

char *experiment_load(Experiment *experiment, const char *path, const char *lab) {
    return experiment_load_under(NULL, experiment, path, lab);
}

char *experiment_load_under(const Course *course, Experiment *experiment, const char *path,
                            const char *lab) {
    *experiment = (Experiment){0};
    Reader reader = {.experiment = experiment, .own_lab = lab, .course = course};
    YamlFile *file = &reader.file;
    YamlNode top = yaml_open(file, path, 1);
    yaml_allow_keys(file, top, "format sweeps instead");
    YamlNode sweeps = yaml_optional(file, top, "sweeps"),
             instead = yaml_optional(file, top, "instead");
    if ((yaml_length(file, sweeps) > 0) == (instead != NULL))
        yaml_refuse(file, top, "give either `sweeps` or `instead`");
    experiment->instead = instead ? read_words(&reader, instead, LONGEST_SENTENCE) : NULL;
    for (size_t i = 0; i < yaml_length(file, sweeps) && !file->error; i++)
        read_sweep(&reader, yaml_item(file, sweeps, i));
    if (!instead && experiment->sweeps.count == 0)
        yaml_refuse(file, sweeps, "this copy of the kit has none of the labs that it runs");
    return yaml_close(file);
}

void experiment_free(Experiment *experiment) {
    FOR_EACH (sweep, experiment->sweeps)
        LIST_FREE(sweep->points);
    FOR_EACH (lab, experiment->labs) {
        lab_free(*lab);
        free(*lab);
    }
    LIST_FREE(experiment->sweeps);
    LIST_FREE(experiment->labs);
    arena_free(&experiment->strings);
}
