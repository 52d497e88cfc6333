// `halolab grade`: from a platform's download to a gradebook.
#include "grader/cli/grade_options.h"

#include "grader/classroom/plan.h"
#include "grader/classroom/results.h"
#include "grader/classroom/slurm.h"
#include "grader/classroom/submissions.h"
#include "grader/classroom/workers.h"
#include "grader/gradebook/last_run.h"
#include "grader/gradebook/stored_gradebook.h"
#include "grader/system/files.h"
#include "grader/system/tree.h"
#include "support/table.h"

// Without the options of the run that gave them, penalties would vanish.
static void refuse_to_lift_penalties(const GradeOptions *given, const Class *students) {
    char *path = format_string("%s/gradebook.csv", students->folder);
    bool has_rule = students->deadline.percent_a_day > 0;
    if (!given->remembered.was_stored && !given->lifts_penalties && tree_has(path)) {
        Sheet gradebook = stored_gradebook(path);
        FOR_EACH (record, gradebook.records)
            if (!record->is_aside && stored_number(&gradebook, record, "penalty") > 0 &&
                !(has_rule && (students->deadline.due || !*stored_text(&gradebook, record, "due"))))
                give_up("%s has late penalties, and this run would lift them. Give --due and "
                        "--late-penalty once more, or --due " NO_VALUE ".",
                        shown_path(path));
        sheet_free(&gradebook);
    }
    free(path);
}

// Nothing is stored unless the roster and the adjustments can place it.
static void add_one(const GradeOptions *given, const Class *students, Intake *intake) {
    if (students->deadline.due && !given->addition_time)
        give_up("this lab has a deadline, so --add needs --submitted, with the time that the work "
                "came");
    Submission addition = read_addition(intake, students->lab, given->addition, given->addition_id,
                                        time_of_addition(given));
    PUSH(intake->submissions, addition);
    reports_check_inputs(students);
    intake->submissions.count--;
    keep_addition(students->folder, &addition);
}

static void take_in(GradeOptions *given, const Class *students, Intake *intake) {
    const char *folder = students->folder;
    refuse_to_lift_penalties(given, students);
    last_run_adopt(folder);
    *intake = given->download ? take_in_download(folder, students->lab, given->download)
                              : stored_download(folder);
    if (given->addition)
        add_one(given, students, intake);
    take_in_additions(folder, intake);
    reports_check_inputs(students);
    if (given->download)
        recall_path(&given->remembered, "clones",
                    intake->platform == PLATFORM_CLONES ? given->download : NO_VALUE);
    remembered_store(&given->remembered, folder);
    take_in_histories(students, intake);
}

// A task for each submission that has files, in the intake's order.
static Tasks tasks_of(const Grading *grading, const Intake *intake, const char *secret) {
    Digest conditions = conditions_of(grading);
    Tasks tasks = {0};
    FOR_EACH (submission, intake->submissions)
        if (submission->folder)
            PUSH(tasks, task_for(grading, &conditions, secret, submission->folder));
    return tasks;
}

static Tasks distinct(const Tasks *tasks) {
    Tasks once = {0};
    Table seen = {0};
    FOR_EACH (task, *tasks) {
        bool *listed = TABLE_AT(&seen, task->name, bool);
        if (!*listed)
            PUSH(once, *task);
        *listed = true;
    }
    table_free(&seen);
    return once;
}

static void mark_what_changed(const GradeOptions *given, const Grading *grading,
                              const Intake *intake, const Tasks *all) {
    Tasks tasks = distinct(all);
    size_t different = tasks.count;
    drop_graded(grading, &tasks);
    size_t handed_in = 0;
    FOR_EACH (submission, intake->submissions)
        handed_in += !submission->version_of;
    printf("Lab %s: %s, with %s.\n", grading->lab->number, intake->recognised,
           counted(handed_in, "submission").text);
    printf("%s: %zu graded before, %zu to check.\n", counted(different, "different answer").text,
           different - tasks.count, tasks.count);
    fflush(stdout);
    if (tasks.count > 0 && given->slurm)
        mark_on_slurm(grading, &tasks, &given->sbatch_options);
    else if (tasks.count > 0)
        mark_here(grading, &tasks);
    LIST_FREE(tasks);
}

static size_t report(Class *students, const Grading *grading, const Tasks *tasks) {
    const Task *task = tasks->items;
    FOR_EACH (submission, students->intake->submissions) {
        Graded graded = {.submission = submission};
        if (submission->folder) {
            graded.result = result_path(grading, task);
            graded.page = result_page_path(grading, task++);
        }
        PUSH(students->graded, graded);
    }
    size_t held = reports_write(students);
    FOR_EACH (graded, students->graded) {
        free((void *)graded->result);
        free((void *)graded->page);
    }
    LIST_FREE(students->graded);
    return held;
}

static size_t grade_class(GradeOptions *given, const Course *course) {
    const Lab *lab = &given->answer.lab;
    char *folder = folder_claim(given->out, lab, given->download);
    slurm_await_earlier(folder);
    Intake intake = {0};
    Class students = {.lab = lab,
                      .folder = folder,
                      .roster = given->roster,
                      .roster_column = given->column,
                      .teams = given->teams,
                      .deadline = deadline_with(given, course_deadline(course, lab)),
                      .marks = course_marks(course, lab),
                      .leaderboard_names = course_shows_names(course),
                      .intake = &intake};
    adopt_zone_of(&students.deadline);
    take_in(given, &students, &intake);

    char *course_folder = folder_fresh(folder, COURSE_FOLDER);
    course_write_for_checking(course, lab, course_folder);
    char *secret =
        folder_secret(folder, lab, given->secret ? given->secret : course_secret(course));
    char *download = realpath(given->download ? given->download : folder, NULL);
    Grading grading = {lab,        folder, download, given->answer.on_hardware, given->unconfined,
                       given->jobs};
    Tasks tasks = tasks_of(&grading, &intake, secret);
    mark_what_changed(given, &grading, &intake, &tasks);
    size_t held = report(&students, &grading, &tasks);

    LIST_FREE(tasks);
    intake_free(&intake);
    free(download);
    free(secret);
    free(course_folder);
    free(folder);
    return held;
}

static int command_grade(int count, char **arguments) {
    GradeOptions given = grade_options(count, arguments);
    if (given.slurm_part) {
        plan_mark_part(given.slurm_part);
        return STATUS_PASSED;
    }
    answer_open_lab(&given.answer, given.lab);
    Course *course = course_open(given.answer.course);
    if (course_path(course)) // the default one too, which depends on the current folder
        recall_path(&given.remembered, "course", course_path(course));
    size_t held = grade_class(&given, course);
    course_free(course);
    answer_free(&given.answer);
    words_free(&given.sbatch_options);
    remembered_free(&given.remembered);
    return held > 0 ? STATUS_FAILED : STATUS_PASSED;
}

const Subcommand grade_command = {
    "grade", command_grade,
    "[ZIP|DIR --lab NN] --out DIR [--roster FILE [--column NAME]] [--teams FILE]\n"
    "            [--course FILE] [--due TIME] [--late-penalty PERCENT] [--seed SECRET]\n"
    "            [--add FILE --for ID [--submitted TIME]] [--jobs N] [--on sim|gpu]\n"
    "            [--slurm [--sbatch=OPTION]...] [--no-sandbox]",
    "Grades a class, from a platform's download or a folder of submissions.",
    "  --lab NN          the lab that was handed in\n"
    "  --out DIR         for the gradebook and the feedback; run again to resume or to regrade\n"
    "  --roster FILE     from Canvas, Moodle or GitHub Classroom, to fill in a copy of\n"
    "  --column NAME     its column for this lab\n"
    "  --teams FILE      a CSV file with the columns team and id\n"
    "  --course FILE     points, thresholds, machines and deadlines; the default is course.yml\n"
    "  --due TIME        mark work after this time as late\n"
    "  --late-penalty P  take P% of the score for each day begun\n"
    "  --seed SECRET     any word, from which the problems are drawn\n"
    "  --add FILE        one more submission, without the whole download\n"
    "  --for ID          whose it is: a student's id, or a team's name\n"
    "  --submitted TIME  when it came\n"
    "  --jobs N          answers at once; the default is one for each core\n"
    "  --on gpu          also run on real GPUs, which no two answers share\n"
    "  --slurm           spread the class over a Slurm cluster, as a job array\n"
    "  --sbatch=OPTION   an option for sbatch, such as --sbatch=--partition=gpu\n"
    "  --no-sandbox      run students' code with your own rights\n"
    "\nDIR remembers the download, the lab, and the options that decide grades. To end one, give\n"
    "it the value none.\n"
    "\nExit status: 0 all graded, 1 some rows need review, 2 could not grade.\n"};
