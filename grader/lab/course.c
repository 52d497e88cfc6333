#include "grader/lab/course_file.h"

#include "grader/lab/lab_files.h"
#include "grader/system/files.h"
#include "grader/system/status.h"
#include "grader/system/tree.h"

enum { SHORTEST_SECRET = 8, MOST_SLIP_DAYS = 100, MOST_DROPPED = 20 };

const CourseLab *course_lab(const Course *course, const char *lab) {
    FOR_EACH (entry, course->labs)
        if (equal(entry->lab, lab))
            return entry;
    return NULL;
}

static Deadline read_late(YamlFile *file, YamlNode parent, Deadline deadline) {
    YamlNode late = yaml_optional(file, parent, "late");
    yaml_allow_keys(file, late, "percent_a_day most_percent");
    YamlNode most = yaml_optional(file, late, "most_percent");
    deadline.percent_a_day = yaml_number(file, yaml_optional(file, late, "percent_a_day"), 0, 100,
                                         deadline.percent_a_day);
    deadline.most_percent = yaml_number(file, most, 0, 100, deadline.most_percent);
    if (most && deadline.most_percent == 0) // which a Deadline would take for 100
        deadline.percent_a_day = 0;
    return deadline;
}

// Each is a column of adjustments.csv, beside these.
static bool is_taken(const char *name, const Marks *marks) {
    static const char *const columns[] = {"",    "id",      "score", "extension", "comment",
                                          "add", "student", "note",  "submitted"};
    for (size_t i = 0; i < COUNT_OF(columns); i++)
        if (strcasecmp(name, columns[i]) == 0)
            return true;
    FOR_EACH (mark, *marks)
        if (strcasecmp(name, mark->name) == 0)
            return true;
    return false;
}

static Marks read_marks(YamlFile *file, YamlNode mapping) {
    Marks marks = {0};
    YamlPair pair;
    for (size_t i = 0; yaml_pair_at(file, mapping, i, &pair); i++) {
        if (is_taken(pair.name, &marks))
            yaml_refuse(file, pair.key, "`%s` is another column of adjustments.csv", pair.name);
        if (i == MOST_MARKS)
            yaml_refuse(file, pair.key, "a lab may have %d marks", MOST_MARKS);
        PUSH(marks, {pair.name, yaml_number(file, pair.value, 0, MOST_POINTS, 0)});
    }
    return marks;
}

static TermRules read_term(YamlFile *file, YamlNode term) {
    yaml_allow_keys(file, term, "slip_days drop_lowest");
    return (TermRules){
        yaml_integer(file, yaml_optional(file, term, "slip_days"), 0, MOST_SLIP_DAYS, 0),
        yaml_integer(file, yaml_optional(file, term, "drop_lowest"), 0, MOST_DROPPED, 0)};
}

static void read_course_lab(Course *course, YamlPair pair) {
    YamlFile *file = course->file;
    CourseLab entry = {.lab = lab_named(pair.name), .changes = pair.value};
    if (!entry.lab) {
        char *labs = lab_list();
        yaml_refuse(file, pair.key, "there is no lab `%s`. The labs are:%s", pair.name, labs);
        free(labs);
        return;
    }
    if (course_lab(course, entry.lab))
        yaml_refuse(file, pair.key, "lab %s is given twice", entry.lab);
    yaml_allow_keys(file, pair.value, "due late weight marks show_answers " LAB_CHANGE_KEYS);
    entry.deadline = read_late(file, pair.value, course->late);
    YamlNode due = yaml_optional(file, pair.value, "due");
    const char *written = yaml_string(file, due, "");
    if (due && !parse_due(written, &entry.deadline))
        yaml_refuse(file, due, "expected a date such as 2027-03-14 or 2027-03-14 17:00 +01:00: %s",
                    time_refusal(written));
    entry.weight = yaml_number(file, yaml_optional(file, pair.value, "weight"), 0, MOST_POINTS, -1);
    entry.marks = read_marks(file, yaml_optional(file, pair.value, "marks"));
    entry.shows_answers =
        yaml_boolean(file, yaml_optional(file, pair.value, "show_answers"), course->shows_answers);
    PUSH(course->labs, entry);

    Lab lab;
    lab_refuse_if(file, pair.key, lab_load(&lab, lab_folder(entry.lab)));
    if (!file->error)
        lab_change(&lab, file, entry.changes);
    lab_free(&lab);
}

static void read_course(Course *course) {
    YamlFile *file = course->file = NEW(YamlFile);
    YamlNode top = yaml_open(file, course->path, 1);
    yaml_allow_keys(file, top, "format seed late term show_answers leaderboard_names labs");
    YamlNode seed = yaml_optional(file, top, "seed"), labs = yaml_optional(file, top, "labs");
    course->secret = yaml_string(file, seed, NULL);
    course->late = read_late(file, top, (Deadline){0});
    course->term = read_term(file, yaml_optional(file, top, "term"));
    course->shows_answers = yaml_boolean(file, yaml_optional(file, top, "show_answers"), true);
    course->shows_names = yaml_boolean(file, yaml_optional(file, top, "leaderboard_names"), false);
    YamlPair pair;
    for (size_t i = 0; yaml_pair_at(file, labs, i, &pair); i++)
        read_course_lab(course, pair);
}

Course *course_read(const char *path, char **error) {
    Course *course = NEW(Course);
    course->shows_answers = true;
    const char *own = workspace_path(COURSE_FILE);
    if (path || tree_has(own)) {
        course->path = copy_string(path ? path : own);
        read_course(course);
    }
    *error = course->file && course->file->error ? copy_string(course->file->error) : NULL;
    return course;
}

Course *course_open_quietly(const char *path) {
    char *error;
    Course *course = course_read(path, &error);
    if (error)
        give_up("%s", shown_path(error));
    return course;
}

// Its points and deadlines would otherwise be left out in silence.
static void warn_of_unread_file(const Course *course) {
    char *here = realpath(COURSE_FILE, NULL);
    char *read = course->path ? realpath(course->path, NULL) : NULL;
    if (here && !(read && equal(here, read)))
        fprintf(stderr, "halolab: warning: this folder's " COURSE_FILE " is not beside the kit's "
                        "labs/, so it is not used.\n  To use it, add: --course " COURSE_FILE "\n");
    free(here);
    free(read);
}

Course *course_open(const char *path) {
    Course *course = course_open_quietly(path);
    if (!path)
        warn_of_unread_file(course);
    if (course->secret && strlen(course->secret) < SHORTEST_SECRET)
        fprintf(stderr, "halolab: warning: students could guess the short `seed` of %s.\n",
                shown_path(course->path));
    course_ask_for_proof(course);
    return course;
}

void course_free(Course *course) {
    if (course->file)
        free(yaml_close(course->file));
    free(course->file);
    free(course->path);
    FOR_EACH (entry, course->labs)
        LIST_FREE(entry->marks);
    LIST_FREE(course->labs);
    free(course);
}

const char *course_path(const Course *course) {
    return course->path;
}

const char *course_secret(const Course *course) {
    return course->secret;
}

Deadline course_deadline(const Course *course, const Lab *lab) {
    const CourseLab *entry = course_lab(course, lab->name);
    return entry ? entry->deadline : course->late;
}

Marks course_marks(const Course *course, const Lab *lab) {
    const CourseLab *entry = course_lab(course, lab->name);
    return entry ? entry->marks : (Marks){0};
}

Words course_weighted_labs(const Course *course) {
    Words labs = {0};
    FOR_EACH (entry, course->labs)
        if (entry->weight >= 0)
            ADD_WORDS(&labs, entry->lab);
    return labs;
}

double course_weight(const Course *course, const char *lab) {
    const CourseLab *entry = course_lab(course, lab);
    return entry ? entry->weight : -1;
}

TermRules course_term_rules(const Course *course) {
    return course->term;
}

bool course_shows_answers(const Course *course, const char *lab) {
    const CourseLab *entry = course_lab(course, lab);
    return entry ? entry->shows_answers : course->shows_answers;
}

bool course_shows_names(const Course *course) {
    return course->shows_names;
}

void course_apply(const Course *course, Lab *lab) {
    const CourseLab *entry = course_lab(course, lab->name);
    if (entry)
        lab_change(lab, course->file, entry->changes);
    if (entry && course->file->error) // a machine file has changed since
        give_up("%s", shown_path(course->file->error));
}
