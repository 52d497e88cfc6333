// `halolab bench`: a lab's experiment, or the course's ladder.
#include "grader/cli/answer_options.h"

#include "grader/bench/report.h"
#include "grader/bench/runner.h"
#include "grader/run/hardware.h"
#include "grader/system/files.h"
#include "grader/system/terminal.h"

#include <errno.h>
#include <unistd.h>

typedef struct {
    Answer answer;
    const char *lab, *experiment, *csv, *plot;
} BenchOptions;

static BenchOptions read_options(int count, char **arguments) {
    static const struct option options[] = {ANSWER_OPTIONS,
                                            {"experiment", required_argument, NULL, 'e'},
                                            {"csv", required_argument, NULL, 'c'},
                                            {"plot", required_argument, NULL, 'p'},
                                            {0}};
    BenchOptions given = {.answer.seed = 1};
    for (int option; (option = next_option(count, arguments, options, false)) != -1;) {
        if (option == 'e')
            given.experiment = optarg;
        else if (!answer_option(&given.answer, option))
            check_output(*(option == 'c' ? &given.csv : &given.plot) = optarg,
                         option == 'c' ? AS_CSV : AS_SVG);
    }
    if (count - optind > 1)
        give_up("bench takes one lab, not '%s' too. See `halolab bench --help`.",
                arguments[optind + 1]);
    if (given.plot && !ends_with(given.plot, ".svg"))
        give_up("--plot writes SVG, so give a name that ends in .svg");
    if (given.csv && given.plot && equal(given.csv, given.plot))
        give_up("--csv and --plot need a file each");
    given.answer.seeded = true; // so that a bench can be repeated
    answer_settle_options(&given.answer);
    answer_require_trust(&given.answer);
    if (optind < count) {
        answer_open(&given.answer, arguments[optind]);
        given.lab = given.answer.lab.name;
    }
    return given;
}

static void load(Experiment *experiment, const BenchOptions *given) {
    char *path = given->experiment ? copy_string(given->experiment)
                 : given->lab      ? format_string("%s/experiment.yml", lab_folder(given->lab))
                                   : copy_string(workspace_path("labs/bench/ladder.yml"));
    Course *course = course_open_quietly(given->answer.course);
    char *error = NULL;
    if (given->lab && !given->experiment && access(path, F_OK) != 0)
        *experiment = (Experiment){.instead = "It has no experiment.yml."};
    else
        error = experiment_load_under(course, experiment, path, given->lab);
    if (error)
        give_up("%s", shown_path(error));
    course_free(course);
    free(path);
}

// NULL for the solutions.
static char *answers_folder(const Answer *answer) {
    if (answer->solution)
        return NULL;
    if (!answer->from) {
        workspace_require();
        return copy_string(workspace_path("labs"));
    }
    char *folder = realpath(answer->from, NULL);
    if (!folder)
        give_up("--from %s: %s", answer->from, strerror(errno));
    return folder;
}

// Better now than after the CPU's runs.
static void need_gpu(const Experiment *experiment) {
    FOR_EACH (lab, experiment->labs)
        if (hardware_probe(&(*lab)->run_size).gpus > 0)
            return;
}

static void run_sweep(Runner *runner, Sweep *sweep) {
    bool watched = isatty(STDERR_FILENO);
    for (size_t i = 0; i < sweep->points.count; i++) {
        if (watched)
            fprintf(stderr, "\rRun %zu of %zu", i + 1, sweep->points.count);
        run_point(runner, sweep, &sweep->points.items[i]);
    }
    if (watched)
        fprintf(stderr, "\r%20s\r", "");
    Text table = {0};
    add_table(&table, sweep);
    if (runner->on_hardware && sweep->compares_machines)
        text_add(&table, "\nOnly the simulator can compare machines.\n");
    print_message(stdout, text_string(&table), 0, 0);
    fflush(stdout);
    text_free(&table);
}

// Of one lab, or of any.
static bool has_outcome(const Experiment *experiment, const char *lab, PointStatus outcome) {
    FOR_EACH (sweep, experiment->sweeps)
        FOR_EACH (point, sweep->points)
            if (point->outcome == outcome && (!lab || equal(lab, point->lab->name)))
                return true;
    return false;
}

static void add_undone_labs(Text *text, const Experiment *experiment) {
    size_t count = 0;
    FOR_EACH (lab, experiment->labs)
        if (has_outcome(experiment, (*lab)->name, POINT_NOT_DONE))
            text_add(text, "%s%s", count++ ? ", " : "\nNot done yet: ", (*lab)->name);
    if (count > 0)
        text_add(text, ". With --solution, the solutions run instead.\n");
}

static int status_of(const Experiment *experiment, const char *lab) {
    if (has_outcome(experiment, NULL, POINT_UNSUPPORTED))
        return STATUS_TROUBLE;
    if (has_outcome(experiment, NULL, POINT_FAILED) ||
        (lab && has_outcome(experiment, lab, POINT_NOT_DONE)))
        return STATUS_FAILED;
    return has_outcome(experiment, NULL, POINT_TIMED)      ? STATUS_PASSED
           : has_outcome(experiment, NULL, POINT_NOT_DONE) ? STATUS_FAILED
                                                           : STATUS_TROUBLE;
}

static void write_report(const char *path, void (*add)(Text *, const Experiment *),
                         const Experiment *experiment) {
    Text text = {0};
    add(&text, experiment);
    write_text(path, &text);
    text_free(&text);
}

static int run_experiment(Experiment *experiment, const BenchOptions *given) {
    char *folder = answers_folder(&given->answer);
    Runner runner = {.folder = folder,
                     .own_lab = given->lab,
                     .on_hardware = given->answer.on_hardware,
                     .seed = given->answer.seed};
    if (runner.on_hardware)
        need_gpu(experiment);
    FOR_EACH (sweep, experiment->sweeps) {
        if (sweep > experiment->sweeps.items)
            putchar('\n');
        run_sweep(&runner, sweep);
    }
    add_undone_labs(&runner.messages, experiment);
    print_message(stdout, text_string(&runner.messages), 0, 0);
    if (given->csv)
        write_report(given->csv, add_csv, experiment);
    if (given->plot)
        write_report(given->plot, add_plot, experiment);
    runner_free(&runner);
    free(folder);
    return status_of(experiment, given->lab);
}

static int command_bench(int count, char **arguments) {
    BenchOptions given = read_options(count, arguments);
    Experiment experiment;
    load(&experiment, &given);
    int status = STATUS_PASSED;
    if (experiment.instead) {
        char *message = format_string("This lab has no experiment to sweep%s. %s\n",
                                      given.csv || given.plot ? ", so no file is written" : "",
                                      experiment.instead);
        print_message(stdout, message, 0, 0);
        free(message);
    } else {
        status = run_experiment(&experiment, &given);
    }
    experiment_free(&experiment);
    answer_free(&given.answer);
    return status;
}

const Subcommand bench_command = {
    "bench", command_bench,
    "[NN] [--solution | --from DIR] [--on sim|gpu] [--csv FILE] [--plot FILE.svg]",
    "Runs a lab's experiment on your answer, or with no lab the course's ladder.",
    "  --solution         run the solutions\n"
    "  --from DIR         take answers from DIR/NN-name/, or from DIR\n"
    "  --on gpu           measure, where the default is to simulate; lab 01 is always measured\n"
    "  --csv FILE         write a row for each point\n"
    "  --plot FILE.svg    draw the tables\n"
    "  --experiment FILE  run a sweep of your own: see docs/bench.md\n"
    "  --course FILE      take the labs' machines from this course file\n"
    "  --seed S           the input's seed; the default is 1\n"};
