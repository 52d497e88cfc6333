#include "grader/cli/answer_options.h"

#include "grader/judge/build.h"
#include "grader/judge/lock_order.h"
#include "grader/judge/timing.h"
#include "grader/learner/debugging.h"
#include "grader/report/page.h"
#include "grader/report/template.h"
#include "grader/run/whole_program.h"
#include "grader/system/files.h"
#include "grader/system/terminal.h"
#include "grader/timeline/text_timeline.h"

#include <limits.h>

// A whole program's `gpus` are those of all nodes together.
static int gpus_of(const Machine *machine, const Lab *lab) {
    int all = machine->nodes * machine->gpu_count;
    return lab->is_whole_program && all <= MOST_GPUS ? all : machine->gpu_count;
}

static Settings read_size(const Lab *lab, char **assignments, int default_gpus) {
    Settings size = lab->run_size;
    if (default_gpus)
        settings_set(&size, "gpus", default_gpus);
    if (!lab->is_whole_program)
        settings_set(&size, "variant", 0);
    size_t names = size.count;
    for (; *assignments; assignments++) {
        if (settings_parse(&size, *assignments) && size.count == names)
            continue;
        Text defaults = {0};
        add_size(&defaults, lab->problem, &lab->run_size);
        give_up("'%s' is not one of this lab's sizes: %s%s", *assignments, text_string(&defaults),
                lab->is_whole_program ? "" : " variant=0");
    }
    char *error = lab_size_error(lab, &size);
    if (error)
        give_up("%s", error);
    return size;
}

static void add_measures(Text *text, const ProblemKind *problem, const Trial *trial) {
    if (trial_is_whole_program(trial))
        text_add(text, "Over the whole run:\n");
    else
        text_add(text, "Over all %ss together:\n", problem->judge.unit);
    const Measure *measure;
    for (size_t i = 0; (measure = measure_at(i)); i++) {
        double value =
            measure->descriptive ? measure->take(&(Scope){trial, problem, "work"}).value : 0;
        if (value != 0)
            text_add(text, "  %s: %s\n", measure->description, in_unit(measure->unit, value).text);
    }
}

static int add_verdict(Text *text, const ProblemKind *problem, const Trial *trial) {
    if (trial_is_sampled(trial) && !trial_mistake(trial)) {
        text_add(text, "Nothing overflowed, as far as it ran. A sampled run has no result.\n");
        return STATUS_TROUBLE;
    }
    if (!trial_completed(trial)) {
        explain_unfinished(text, trial);
        return trial_unsupported(trial) ? STATUS_TROUBLE : STATUS_FAILED;
    }
    FOR_EACH (warning, trial->findings) {
        text_add(text, "Warning: ");
        finding_describe(text, warning);
    }
    if (right_share(problem, trial) < 1) {
        explain_wrong_output(text, problem, trial);
        return STATUS_FAILED;
    }
    if (trial_trespass(trial)) {
        explain_trespass(text, trial);
        return STATUS_FAILED;
    }
    if (trial_doubt(trial)) {
        text_add(text,
                 "The result is right, but the run was checked only in part, and not timed.\n");
        return STATUS_TROUBLE;
    }
    text_add(text, "The result is right.\n");
    add_timing(text, problem, trial);
    if (problem->judge.unit && !trial->on_hardware)
        add_timeline(text, &trial->trace, trial_timed_phase(trial), trial->spare);
    if (problem->judge.unit && setting(&trial->settings, "threads") == 0 && !trial->on_hardware)
        add_measures(text, problem, trial);
    return STATUS_PASSED;
}

static void add_setting(Text *text, const Answer *answer, const Trial *trial, const char *machine,
                        const Hardware *hardware) {
    text_add(text, " ");
    add_size(text, answer->lab.problem, &trial->settings);
    text_add(text, ", seed %u, on ", answer->seed);
    if (hardware)
        add_hardware(text, hardware, (int)setting(&trial->settings, "gpus"));
    else
        text_add(text, "the simulated %s", machine);
    if (!hardware && trial->machine.scale > 1)
        text_add(text, ", slowed down %d times", trial->machine.scale);
    text_add(text, "\n");
    if (trial_is_whole_program(trial))
        add_how_started(text, trial, answer->lab.problem->name);
}

static void write_page(const Lab *lab, const Trial *trial, const Text *printed, const char *path) {
    json_t *data = run_page_data(lab, trial, text_string(printed));
    Text html = render("run.html", data);
    write_text(path, &html);
    text_free(&html);
    json_decref(data);
}

static int build_and_run(const Answer *answer, Trial *trial, const char *machine,
                         const Debugging *debugging, const char *page) {
    Hardware found = answer->on_hardware ? hardware_probe(&answer->lab.run_size) : (Hardware){0};
    const Hardware *hardware = answer->on_hardware ? &found : NULL;
    Text text = {0};
    Build build;
    bool debugged = debugging->in_gdb || debugging->keep_in;
    char *program = NULL;
    if (build_prepare(&build, &answer->lab, answer->folder, &text))
        program = (debugged ? build_for_debugging : build_program)(&build, hardware, &text);
    int status = STATUS_FAILED;
    trial->program = program;
    if (program && debugged && trial_is_whole_program(trial)) {
        place_program(trial);
        debugging_check(debugging, trial);
    }
    if (program && !debugged) {
        trial_run(trial);
        try_other_lock_order(trial, answer->lab.problem);
        add_setting(&text, answer, trial, machine, hardware);
        status = add_verdict(&text, answer->lab.problem, trial);
    }
    restore_paths(&build, &text);
    print_message(stdout, text_string(&text), 0, 0);
    if (page)
        write_page(&answer->lab, trial, &text, page);
    if (program && debugged)
        status = debug(debugging, &answer->lab, trial);
    text_free(&text);
    build_free(&build);
    free(program);
    return status;
}

// Takes the words after `--` off the command line.
static char **gdb_arguments(int *count, char **arguments) {
    for (int i = 1; i < *count; i++) {
        if (starts_with(arguments[i], "--g")) { // getopt takes an option's first letters too
            while (i < *count && !equal(arguments[i], "--"))
                i++;
            char **rest = arguments + i + (i < *count);
            arguments[ *count = i] = NULL;
            return rest;
        }
    }
    return arguments + *count;
}

static int command_run(int count, char **arguments) {
    static const struct option options[] = {ANSWER_OPTIONS,
                                            {"machine", required_argument, NULL, 'm'},
                                            {"scale", required_argument, NULL, 'x'},
                                            {"trace", required_argument, NULL, 't'},
                                            {"html", required_argument, NULL, 'w'},
                                            {"gdb", no_argument, NULL, 'g'},
                                            {"keep", required_argument, NULL, 'k'},
                                            {"rank", required_argument, NULL, 'r'},
                                            {0}};
    Answer answer = {0};
    const char *machine_name = NULL, *timeline = NULL, *page = NULL;
    int scale = 0;
    Debugging debugging = {.rank = NO_RANK, .gdb_arguments = gdb_arguments(&count, arguments)};
    for (int option; (option = next_option(count, arguments, options, false)) != -1;) {
        if (option == 'm')
            machine_name = optarg;
        else if (option == 'x')
            scale = (int)whole_number("--scale", optarg, 1, LARGEST_SCALE);
        else if (option == 'w')
            check_output(page = optarg, AS_HTML);
        else if (option == 'g')
            debugging.in_gdb = true;
        else if (option == 'k')
            debugging.keep_in = optarg;
        else if (option == 'r')
            debugging.rank = (int)whole_number("--rank", optarg, 0, INT_MAX);
        else if (!answer_option(&answer, option))
            check_output(timeline = optarg, AS_JSON);
    }
    if (answer.on_hardware && (machine_name || timeline || page))
        give_up("--machine, --trace and --html are for the simulator, not for --on gpu");
    if (answer.on_hardware && scale)
        give_up("--scale is for the simulator, not for --on gpu");
    if ((timeline || page) && (debugging.in_gdb || debugging.keep_in))
        give_up("%s needs a plain run, without --gdb or --keep", page ? "--html" : "--trace");
    answer_open(&answer, arguments[optind]);
    answer_require_trust(&answer);
    // The simulator has no clock for host code, and everyone has a CPU.
    answer.on_hardware |=
        answer.lab.on_cpu && !answer.placed && !machine_name && !timeline && !page && !scale;

    Machine machine = machine_named(machine_name ? machine_name : answer.lab.machine);
    Trial trial = {.judge = &answer.lab.problem->judge,
                   .on_hardware = answer.on_hardware,
                   .interactive = true,
                   .given = &answer.lab.given};
    trial.settings = read_size(&answer.lab, arguments + optind + 1,
                               machine_name ? gpus_of(&machine, &answer.lab) : 0);
    trial.machine = machine_for_size(&machine, &trial.settings);
    if (scale)
        trial.machine.scale = scale;
    settings_set(&trial.settings, "seed", answer.seed);
    settings_set(&trial.settings, "timed", answer.on_hardware);
    settings_set(&trial.settings, "print", 1);
    debugging_check(&debugging, &trial);
    int status = build_and_run(&answer, &trial, machine_name ? machine_name : answer.lab.machine,
                               &debugging, page);
    if (timeline && trial.folder)
        write_timeline(&trial.trace, timeline);
    trial_free(&trial);
    answer_free(&answer);
    return status;
}

const Subcommand run_command = {
    "run", command_run,
    "NN [--solution | --from DIR] [--on sim|gpu] [--machine NAME|FILE] [--trace FILE]\n"
    "            [--seed S] [--course FILE] [NAME=VALUE...] [--keep DIR] [--rank R]\n"
    "            [--scale N] [--html FILE] [--gdb [-- GDB-ARGUMENTS...]]",
    "Runs your answer once, on a problem of your choice, or under gdb.",
    "  NAME=VALUE     a size of the problem, such as gpus=2 or steps=10; see docs/commands.md\n"
    "  --solution     run the reference solution instead\n"
    "  --from DIR     run the file of the same name in DIR\n"
    "  --on gpu       run on this computer's GPUs, and not on the simulator\n"
    "  --machine M    the simulated machine; the default is the lab's\n"
    "  --scale N      slow it down N times, so that a small problem stands for a large one\n"
    "  --trace FILE   write the simulated timeline, for ui.perfetto.dev\n"
    "  --html FILE    write a page with pictures of the run, such as heat spreading\n"
    "  --seed S       draw the same data as an earlier run or check\n"
    "  --course FILE  a course file, in place of the workspace's course.yml\n"
    "  --gdb          build without optimising, and start gdb; there is no time limit\n"
    "  --keep DIR     leave that build in DIR, with a script that runs it under any other tool\n"
    "  --rank R       in a lab with MPI, the rank to debug; the default is 0\n"
    "\nIt shows what you print, from host code and from kernels, the verdict and the time.\n"};
