// A row's score: what the checks gave, less the penalty, unless the instructor has said otherwise.
#include "grader/gradebook/book.h"

#include "grader/system/digest.h"
#include "grader/system/json.h"

#include <math.h>

double final_points(double raw_score, double penalty_percent, double added, double marks) {
    return fmax(0, raw_score - raw_score * penalty_percent / 100 + added + marks);
}

const char *short_digest(Book *book, const Submission *submission) {
    return arena_format(&book->strings, "%." ANSWER_DIGITS "s",
                        digest_of_path(submission->folder).hex);
}

double row_marks(const Row *row) {
    double sum = 0;
    for (size_t i = 0; i < MOST_MARKS; i++)
        sum += row->adjustment.marks[i].points;
    return sum;
}

static const char *kept(Book *book, const json_t *object, const char *key) {
    const json_t *value = json_object_get(object, key);
    if (json_is_integer(value))
        return arena_format(&book->strings, "%" JSON_INTEGER_FORMAT, json_integer_value(value));
    return json_is_string(value) ? arena_format(&book->strings, "%.200s", json_string_value(value))
                                 : NULL;
}

static void read_checks(Book *book, Row *row, const json_t *check) {
    row->checked = true;
    row->raw_score = number_at(check, "score");
    row->figure = number_at(check, "leaderboard");
    row->max_score = number_at(check, "max_score") + book->mark_points;
    row->first_to_fix = kept(book, first_failure(check), "name");
    const json_t *one;
    size_t i;
    json_array_foreach (json_object_get(check, "checks"), i, one)
        for (int stage = 0; stage < STAGE_COUNT; stage++)
            if (equal(string_at(one, "stage"), stage_names[stage]))
                row->stage_points[stage] += number_at(one, "points");
}

// Returns why there is no grade, or NULL.
static const char *read_result(Book *book, Row *row, const json_t *result) {
    if (number_at(result, "format") != 1)
        return "Its result is missing or cannot be read. Grade the class again.";
    row->seed = kept(book, result, "seed");
    row->on = kept(book, result, "on");
    row->kit = kept(book, result, "kit");
    row->nvcc = kept(book, result, "nvcc");
    const json_t *check = json_object_get(result, "check");
    if (!equal(string_at(result, "status"), "graded"))
        return *string_at(result, "reason") ? string_at(result, "reason")
                                            : "It could not be graded.";
    if (!json_is_number(json_object_get(check, "score")) ||
        !json_is_number(json_object_get(check, "max_score")))
        return "Its result has no score. Grade the class again.";
    read_checks(book, row, check);
    return NULL;
}

// Whether the amount was given for another answer than the one that the student has now.
static bool is_outlived(Book *book, Row *row, const Amount *amount, const char *what) {
    if (!amount->given)
        return false;
    const char *seen = answer_last_seen(
        &book->last_run, row->handed_in ? row->handed_in->key : row->key, row->answer);
    const char *meant = amount->for_answer ? amount->for_answer
                                           : answer_tied_to(&book->last_run, amount->name, seen);
    if (!row->answer || strcasecmp(meant, row->answer) == 0)
        return false;
    Phrase points = shown_points(amount->points);
    row_flag(row,
             "The %s of %s was given before this answer came%s%s. In adjustments.csv, remove "
             "it, or write \"%s for %s\" to keep it.",
             what, points.text, row->checked ? ", and the checks now give " : "",
             row->checked ? shown_points(row->raw_score).text : "", points.text, row->answer);
    return true;
}

static const char *skipping(const Book *book) {
    return book->roster.platform == PLATFORM_MOODLE ? " Moodle skips such a grade." : "";
}

static void judge_override(const Book *book, Row *row) {
    const Amount *score = &row->adjustment.score;
    double out_of = book->roster.maximum;
    if (score->points > row->max_score)
        row_flag(row, "The override is above the maximum.%s", skipping(book));
    else if (!score->is_percent && score->points > 0 && score->points <= out_of &&
             out_of < row->max_score)
        row_flag(row,
                 "The override of %g is out of the lab's %g, so the roster gets %.2f of %g. If "
                 "you meant %g of %g, write %.4g%%.",
                 score->points, row->max_score, score->points * out_of / row->max_score, out_of,
                 score->points, out_of, 100 * score->points / out_of);
}

// Returns whether each is given.
static bool check_marks(const Book *book, Row *row) {
    bool complete = true;
    FOR_EACH (mark, book->students->marks) {
        const Amount *given = &row->adjustment.marks[mark - book->students->marks.items];
        if (!given->given)
            row_flag(row, "adjustments.csv has no mark for %s yet.", mark->name);
        else if (given->points > mark->max_points)
            row_flag(row, "The mark for %s is above its maximum.", mark->name);
        complete &= given->given;
    }
    return complete;
}

// Points by hand count even where there is no answer to check.
static bool has_points_by_hand(const Row *row) {
    bool has = row->adjustment.add.given;
    for (size_t i = 0; i < MOST_MARKS; i++)
        has |= row->adjustment.marks[i].given;
    return has && row->status != ROW_NEEDS_REVIEW;
}

static void add_up(Book *book, Row *row) {
    const Amount *add = &row->adjustment.add;
    // The points may have gone to the choice of files, and not to a mistake.
    row->needs_attention |= !row->checked || (row->handed_in->is_guess &&
                                              row->raw_score < row->max_score - book->mark_points);
    bool complete = check_marks(book, row) && !row->lacks_time;
    row->status =
        is_outlived(book, row, add, "change") || !complete ? ROW_NEEDS_REVIEW : ROW_GRADED;
    row->added = row->status == ROW_GRADED ? add->points : 0;
    row->penalty = row->raw_score * row->penalty_percent / 100;
    row->score = final_points(row->raw_score, row->penalty_percent, row->added, row_marks(row));
    if (row->status == ROW_GRADED && row->score > row->max_score)
        row_flag(row, "The score is above the maximum.%s", skipping(book));
}

static void settle_score(Book *book, Row *row) {
    const Adjustment *adjustment = &row->adjustment;
    if (is_outlived(book, row, &adjustment->score, "override")) {
        row->status = ROW_NEEDS_REVIEW;
    } else if (adjustment->score.given) {
        row->status = ROW_GRADED;
        row->overridden = true;
        row->score = adjustment->score.points;
        judge_override(book, row);
    } else if (adjustment->excused || (row->enrolled && row->enrolled->excused)) {
        row->status = ROW_EXCUSED;
    } else if (row->checked || has_points_by_hand(row)) {
        return add_up(book, row);
    } else {
        row->needs_attention = true;
    }
    row->penalty_percent = 0;
}

static void note_judged_part(Row *row, const json_t *check) {
    if (!json_is_number(json_object_get(check, "score")))
        return;
    const json_t *failed = first_failure(check);
    words_add(&row->notes, "What could be judged earns %g of %g.", number_at(check, "score"),
              number_at(check, "max_score"));
    if (failed)
        words_add(&row->notes, "It fails \"%.200s\".", string_at(failed, "name"));
}

// A checker's message is laid out for a terminal, with places on indented lines.
static void add_as_one_line(Words *notes, const char *message) {
    Text note = {0};
    for (const char *line = message; *line; line += strspn(line, "\n")) {
        bool is_aside = *line == ' ' && note.length > 0;
        if (!is_aside && note.length > 0 && !strchr(".:", note.bytes[note.length - 1]))
            text_add(&note, ".");
        line += strspn(line, " ");
        int length = (int)strcspn(line, "\n");
        text_add(&note, is_aside ? " (%.*s)" : note.length ? " %.*s" : "%.*s", length, line);
        line += length;
    }
    text_replace(&note, "  ", " ");
    if (starts_with(text_string(&note), "the "))
        note.bytes[0] = 'T';
    if (note.length > 0 && !ends_with(note.bytes, "."))
        text_add(&note, ".");
    words_add(notes, "%.1000s", text_string(&note));
    text_free(&note);
}

json_t *row_score(Book *book, Row *row) {
    json_t *result = NULL;
    const char *obstacle = NULL;
    row->max_score = book->max_score;
    if (row->handed_in) {
        settle_time(book, row);
        choose_version(book, row);
    }
    if (!row->submission) {
        row->status = ROW_NOT_SUBMITTED;
        obstacle = book->has_roster ? "On the roster, but not in the download."
                                    : "In the teams file, but not in the download.";
    } else if (!row->submission->folder) {
        row->status = ROW_UNUSABLE;
        obstacle = row->submission->problem;
    } else {
        row->status = ROW_NEEDS_REVIEW;
        row->answer = short_digest(book, row->submission);
        result = row->graded->result ? json_load_file(row->graded->result, 0, NULL) : NULL;
        obstacle = read_result(book, row, result);
    }
    if (obstacle && row->status != ROW_NEEDS_REVIEW)
        words_add(&row->notes, "%.1000s", obstacle);
    else if (obstacle)
        add_as_one_line(&row->notes, obstacle);
    if (obstacle)
        note_judged_part(row, json_object_get(result, "check"));
    judge_lateness(book, row);
    settle_score(book, row);
    return result;
}
