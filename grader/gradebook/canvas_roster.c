// Reads a Canvas gradebook. Its headers are English in every language, and an assignment's is its
// title and its id: "Lab 7 (40123)".
#include "grader/gradebook/roster.h"

#include <ctype.h>
#include <limits.h>

static const char *const alias_headers[] = {"SIS User ID", "SIS Login ID", "Integration ID"};

typedef struct {
    size_t column;
    const char *header, *title, *id;
} Assignment;

typedef LIST(Assignment) Assignments;

static size_t name_column(const Record *header) {
    size_t column = column_named(header, "Student");
    return column != NO_COLUMN ? column : column_named(header, "LastName");
}

Record *canvas_header(const Sheet *sheet) {
    FOR_EACH (record, sheet->records)
        if (name_column(record) != NO_COLUMN && column_named(record, "ID") != NO_COLUMN)
            return record;
    return NULL;
}

static const Record *points_possible(const Sheet *sheet) {
    FOR_EACH (record, sheet->records)
        if (record > sheet->header && column_named(record, "Points Possible") != NO_COLUMN)
            return record;
    // If its label has been edited, it is still the row of numbers above the first student.
    size_t ids = column_named(sheet->header, "ID");
    for (const Record *record = sheet->header + 1;
         record < &LAST(sheet->records) && !*cell_at(record, ids); record++) {
        double points;
        size_t sections = column_named(sheet->header, "Section");
        for (size_t column = sections; column < record->cells.count && !*cell_at(record, sections);
             column++)
            if (read_decimal(cell_at(record, column), &points))
                return record;
    }
    return NULL;
}

static bool has_words(const char *cell) {
    return *cell && *cell != '#' && !isdigit((unsigned char)*cell); // #DIV/0! has none
}

// A student has a section or a login, even one whose whole name is Max.
static bool is_summary(const Sheet *sheet, const Record *record, const char *name) {
    return is_summary_word(name) &&
           !has_words(cell_at(record, column_named(sheet->header, "Section"))) &&
           !has_words(cell_at(record, column_named(sheet->header, "SIS Login ID")));
}

static void read_students(Roster *roster, const Record *points) {
    Sheet *sheet = &roster->sheet;
    size_t names = name_column(sheet->header),
           first_names = column_named(sheet->header, "FirstName");
    FOR_EACH (record, sheet->records) {
        const char *name = cell_at(record, names), *id = cell_at(record, roster->id_column);
        if (record <= sheet->header || record == points || (!*name && !*id) || equal(id, "ID"))
            continue;
        if (*cell_at(record, first_names))
            name = arena_format(&sheet->strings, "%s, %s", name, cell_at(record, first_names));
        if ((record->is_aside = is_summary(sheet, record, name)))
            continue;
        Enrolled student = {record, .who = {name, plain_id(&sheet->strings, id),
                                            .issuer = issuer_of(PLATFORM_CANVAS)}};
        for (size_t i = 0; i < COUNT_OF(alias_headers); i++)
            identity_add_alias(&student.who,
                               cell_at(record, column_named(sheet->header, alias_headers[i])),
                               &sheet->strings);
        student.is_placeholder =
            equal(name, "Student, Test") || (!*id && !student.who.aliases.count);
        PUSH(roster->students, student);
    }
}

static bool is_about_student(const Roster *roster, size_t column) {
    const Record *header = roster->sheet.header;
    for (size_t i = 0; i < COUNT_OF(alias_headers); i++)
        if (column == column_named(header, alias_headers[i]))
            return true;
    return column == roster->id_column || column == name_column(header);
}

// One that was added by hand has points, but no id yet.
static Assignments list_assignments(Roster *roster, const Record *points) {
    Sheet *sheet = &roster->sheet;
    Assignments all = {0};
    for (size_t column = 0; column < sheet->header->cells.count; column++) {
        const char *header = cell_at(sheet->header, column), *open = strrchr(header, '(');
        const char *worth = points ? cell_at(points, column) : "";
        size_t digits = open ? strspn(open + 1, "0123456789") : 0;
        Assignment assignment = {column, header, header, ""};
        if (digits > 0 && open > header && equal(open + 1 + digits, ")")) {
            assignment.title =
                arena_string(&sheet->strings, header, (size_t)(open - header) - (open[-1] == ' '));
            assignment.id = arena_string(&sheet->strings, open + 1, digits);
        }
        bool is_total = *worth == '('; // "(read only)", in the instructor's language
        if (*header && !is_total && !is_about_student(roster, column) &&
            (*assignment.id || isdigit((unsigned char)*worth)))
            PUSH(all, assignment);
    }
    return all;
}

// 7 for "Lab 07: MPI" or "lab#7"; or -1.
static long lab_number_in(const char *title) {
    for (const char *at = title; (at = strcasestr(at, "lab")); at++) {
        const char *rest = at + 3;
        while (isalpha((unsigned char)*rest))
            rest++;
        rest += strspn(rest, " #-_.:");
        bool starts_word = at == title || !isalpha((unsigned char)at[-1]) ||
                           (at >= title + 4 && strncasecmp(at - 4, "halo", 4) == 0);
        char *end;
        long number = strtol(rest, &end, 10);
        if (starts_word && isdigit((unsigned char)*rest))
            return *end == '.' && isdigit((unsigned char)end[1]) ? LONG_MAX
                                                                 : number; // "Lab 7.5" is another
    }
    return -1;
}

static bool is_unused(const Roster *roster, size_t column) {
    FOR_EACH (student, roster->students)
        if (isdigit((unsigned char)*cell_at(student->record, column)))
            return false;
    return true;
}

// 0 if it is not the one. More is a better fit.
static int fit_to_request(const Assignment *assignment, const char *wanted) {
    if (strcasecmp(assignment->header, wanted) == 0 || (*wanted && equal(assignment->id, wanted)))
        return 3;
    if (strcasecmp(assignment->title, wanted) == 0)
        return 2;
    size_t length = strlen(wanted);
    const char *title = assignment->title, *part = length ? strcasestr(title, wanted) : NULL;
    // Whole words only: "Lab 1" is no part of "Lab 10".
    return part && !isalnum((unsigned char)part[length]) &&
           (part == title || !isalnum((unsigned char)part[-1]));
}

// "Pre-lab 7" or "Lab 7 quiz"
static bool is_side_work(const char *title) {
    Arena strings = {0};
    const char *words = arena_format(&strings, "-%s-", hyphenated(title, &strings));
    static const char *const marks[] = {"-pre-",  "-post-",   "-quiz-",
                                        "-exam-", "-report-", "-attendance-"};
    bool is_one = false;
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        is_one |= strstr(words, marks[i]) != NULL;
    arena_free(&strings);
    return is_one;
}

static bool fits_lab(const Roster *roster, const Assignment *assignment, const Lab *lab,
                     bool alone) {
    long number = lab_number_in(assignment->title);
    if (is_side_work(assignment->title) && !is_side_work(lab->title))
        return false;
    if (strcasestr(assignment->title, lab->title) || strcasestr(assignment->title, lab->name))
        return true;
    return number >= 0 ? is_digits(lab->number) && number == strtol(lab->number, NULL, 10)
                       : alone && is_unused(roster, assignment->column);
}

static char *refusal_of(const char *path, const Assignments *all, ColumnWish wish, bool several) {
    if (all->count == 0)
        return format_string("%s has no assignment's column. Publish the assignment in Canvas, and "
                             "export the gradebook again.",
                             path);
    Text text = {0};
    text_add(&text, "%s has %s column for ", path, several ? "more than one" : "no");
    text_add(&text, wish.name ? "\"%s\"" : "lab %s", wish.name ? wish.name : wish.lab->number);
    text_add(&text, ". Give --column one of these, or the number in its brackets:");
    FOR_EACH (assignment, *all)
        text_add(&text, "\n  %s", assignment->header);
    return text_take(&text);
}

static void use_column(Roster *roster, const Record *points, size_t column) {
    roster->grade_column = column;
    if (points && *cell_at(points, column))
        roster_read_maximum(roster, points, column);
    FOR_EACH (student, roster->students) {
        const char *grade = cell_at(student->record, column);
        student->excused = strcasecmp(grade, "EX") == 0;
        student->closed = equal(grade, "N/A");
    }
}

char *canvas_choose_column(Roster *roster, ColumnWish wish) {
    const Record *points = points_possible(&roster->sheet);
    Assignments all = list_assignments(roster, points);
    size_t chosen = NO_COLUMN, equals = 0;
    int best = 1;
    FOR_EACH (assignment, all) {
        int fit = wish.name
                      ? fit_to_request(assignment, wish.name)
                      : fits_lab(roster, assignment, wish.lab, wish.may_guess && all.count == 1);
        if (fit < best)
            continue;
        equals = fit > best ? 1 : equals + 1;
        best = fit;
        chosen = assignment->column;
    }
    char *refusal = equals == 1 ? NULL : refusal_of(roster->sheet.path, &all, wish, equals > 1);
    if (!refusal)
        use_column(roster, points, chosen);
    LIST_FREE(all);
    return refusal;
}

void canvas_read(Roster *roster) {
    roster->platform = PLATFORM_CANVAS;
    roster->id_column = column_named(roster->sheet.header, "ID");
    read_students(roster, points_possible(&roster->sheet));
}
