#include "grader/cli/commands.h"

#include "grader/cli/attended_run.h"
#include "grader/cli/second_run.h"
#include "grader/process/explanations.h"
#include "grader/run/mpirun.h"
#include "grader/run/simulation.h"
#include "grader/system/files.h"
#include "grader/system/json.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

// The second is what the loader and the shell exit with when something is not found.
enum { LARGEST_PROGRAM_READ = 64 << 20, STATUS_NOT_FOUND = 127 };

typedef struct {
    const char *machine, *json, *timeline;
    int ranks, scale; // 0 if not given
    double seconds;
    bool once;
    char **program;
} SimOptions;

static SimOptions read_options(int count, char **arguments) {
    static const struct option options[] = {{"machine", required_argument, NULL, 'm'},
                                            {"ranks", required_argument, NULL, 'r'},
                                            {"json", required_argument, NULL, 'j'},
                                            {"trace", required_argument, NULL, 't'},
                                            {"time-limit", required_argument, NULL, 'l'},
                                            {"scale", required_argument, NULL, 's'},
                                            {"once", no_argument, NULL, 'o'},
                                            {0}};
    SimOptions given = {.machine = DEFAULT_MACHINE, .seconds = DEFAULT_TIME_LIMIT};
    for (int option; (option = next_option(count, arguments, options, true)) != -1;) {
        if (option == 'm')
            given.machine = optarg;
        else if (option == 'r')
            given.ranks = (int)whole_number("--ranks", optarg, 1, MOST_RANKS);
        else if (option == 's')
            given.scale = (int)whole_number("--scale", optarg, 1, LARGEST_SCALE);
        else if (option == 'o')
            given.once = true;
        else if (option == 'l')
            given.seconds = (double)whole_number("--time-limit", optarg, 0, 1000000);
        else
            check_output(*(option == 'j' ? &given.json : &given.timeline) = optarg, AS_JSON);
    }
    if (optind == count)
        give_up("sim needs a program to run: halolab sim -- ./program");
    given.program = arguments + optind;
    if (given.ranks > 0 && is_launcher(given.program[0]))
        give_up("--ranks starts the ranks itself, so leave %s out: halolab sim --ranks %d -- "
                "./program",
                given.program[0], given.ranks);
    return given;
}

static void write_report(const char *path, double seconds, const Findings *findings) {
    json_t *list = json_array();
    FOR_EACH (finding, *findings)
        json_array_append_new(list, finding_json(finding));
    write_json(json_pack("{si sf so}", "format", 1, "simulated_seconds", seconds, "findings", list),
               path);
}

// `ending` is NULL after Ctrl-C.
static void print_summary(const SimOptions *given, const Ending *ending, double seconds,
                          const Findings *findings) {
    size_t warnings = 0;
    FOR_EACH (placed, *findings)
        warnings += placed->finding->severity < SEVERITY_ERROR;
    Text text = {0};
    if (ending)
        describe_ending(&text, ending);
    else
        text_add(&text, "was interrupted");
    fprintf(stderr, "halolab: %s %s. Simulated time on %s: %s. %s, %s.\n",
            file_name(given->program[0]), text_string(&text), given->machine,
            human_seconds(seconds).text, counted(findings->count - warnings, "error").text,
            counted(warnings, "warning").text);
    text_free(&text);
}

static bool mentions(const Text *file, const char *name) {
    return memmem(text_string(file), file->length, name, strlen(name) + 1) != NULL;
}

// Goes by the names of the libraries and functions that the program's file asks for.
static void explain_program(const SimOptions *given) {
    const char *path = given->program[0];
    Text file = {0};
    struct stat status;
    if (strchr(path, '/') && stat(path, &status) == 0 && S_ISREG(status.st_mode) &&
        text_read_file(&file, path, LARGEST_PROGRAM_READ)) {
        bool simulated = mentions(&file, "libhalolab-sim.so");
        if (!simulated && (mentions(&file, "libcuda.so.1") || mentions(&file, ".nv_fatbin")))
            print_explanation(TRAP_PLAIN_NVCC);
        if (simulated && given->ranks == 0 &&
            (mentions(&file, "MPI_Init") || mentions(&file, "MPI_Init_thread")))
            print_explanation(TRAP_ONE_RANK);
    }
    text_free(&file);
}

static _Noreturn void give_up_unsimulated(const SimOptions *given, const Ending *ending) {
    const char *program = given->program[0];
    if (strchr(program, '/') && access(program, X_OK) != 0) // mpirun keeps quiet about it
        give_up("cannot run %s: %s", program, strerror(errno));
    if (is_launcher(program))
        give_up("%s started no program that was compiled with `halolab cc`.", program);
    if (ending->how == ENDED_BY_EXIT && ending->code == STATUS_NOT_FOUND) {
        print_explanation(TRAP_MISSING_LIBRARY);
        give_up("%s, or something that it runs, could not be started.", program);
    }
    give_up("%s did not load the simulator. Compile it with `halolab cc`.", program);
}

static Command command_for(const SimOptions *given, const Machine *machine, const char *folder) {
    Command command = {.interactive = true, .limits = interactive_limits(given->seconds)};
    // A launcher already keeps its ranks' two outputs apart, so no order is lost by reading one.
    command.launcher = command.explained = is_launcher(given->program[0]);
    if (given->ranks > 0)
        add_local_mpirun(&command, given->ranks, folder);
    words_add_list(&command.arguments, (const char *const *)given->program);
    simulate_as_given(&command, machine, folder);
    ADD_WORDS(&command.environment, LONG_TRACE_VARIABLE "=1");
    return command;
}

static Ending run_program(const SimOptions *given, const Machine *machine, const char *folder,
                          bool *interrupted) {
    Command command = command_for(given, machine, folder);
    Ending ending = run_attended(&command, folder, interrupted);
    const char *program = given->program[0];
    if (ending.how == ENDED_UNSTARTED)
        give_up("cannot run %s: %s%s", program, strerror(ending.code),
                strchr(program, '/') ? "" : ". A program in this folder needs ./ before its name.");
    return ending;
}

// If the other order of the locks shows a mistake, that run takes the place of the first. Anything
// else that goes wrong in it may come from what the first has left behind.
static void try_other_order(const SimOptions *given, const Machine *machine, off_t input,
                            Trace *trace, Findings *findings, bool *interrupted) {
    char *folder = scratch_folder("again");
    Command command = command_for(given, machine, folder);
    run_second(&command, folder, input, interrupted);
    Trace other;
    free(trace_of_run(&other, folder, machine));
    Findings found = findings_of(&other);
    bool is_cut_short = found.count > 0 && found.items[0].finding->severity == SEVERITY_UNSUPPORTED;
    if (prove_a_mistake(&found) || is_cut_short) {
        fprintf(stderr, "halolab: these findings are the second run's. %s\n",
                trace_has_note(trace, LOCK_PASSED)
                    ? "A lock keeps threads apart, but does not say which is first."
                    : "Tasks may run in any order that their dependences allow.");
        LIST_FREE(*findings);
        trace_free(trace);
        *trace = other;
        *findings = found;
    } else {
        LIST_FREE(found);
        trace_free(&other);
    }
    free(folder);
}

static int command_sim(int count, char **arguments) {
    SimOptions given = read_options(count, arguments);
    char *folder = scratch_folder("sim");
    Machine machine = machine_named(given.machine);
    if (given.scale > 0)
        machine.scale = given.scale;
    explain_program(&given);
    bool interrupted = false;
    off_t input = input_position();
    Ending ending = run_program(&given, &machine, folder, &interrupted);
    Trace trace;
    char *damage = trace_of_run(&trace, folder, &machine);
    Findings findings = findings_of(&trace);
    bool failed = !interrupted && (damage || !ended_well(&ending));
    if (*ending.trouble)
        give_up("%s", ending.trouble);
    if (trace.lost)
        give_up_for_lost_trace();
    if (failed && !prove_a_mistake(&findings))
        require_scratch_space();
    if (trace.processes == 0 && !interrupted)
        give_up_unsimulated(&given, &ending);
    if (!given.once && !failed && !interrupted && !prove_a_mistake(&findings) &&
        wants_second_run(&trace, input))
        try_other_order(&given, &machine, input, &trace, &findings, &interrupted);

    Severity gravest = findings.count ? findings.items[0].finding->severity : SEVERITY_WARNING;
    int status = print_findings(&findings);
    if (damage && !interrupted)
        fprintf(stderr, "halolab: %s. The program may have overwritten memory.\n", damage);
    double seconds = trace.seconds;
    if (gravest != SEVERITY_UNSUPPORTED)
        print_summary(&given, interrupted ? NULL : &ending, seconds, &findings);
    if (gravest < SEVERITY_ERROR && failed) {
        status = STATUS_FAILED;
    } else if (gravest == SEVERITY_DOUBT || (gravest < SEVERITY_ERROR && interrupted)) {
        fputs("halolab: the run was checked only in part, so it may not be clean.\n", stderr);
        status = STATUS_TROUBLE;
    }
    if (given.json)
        write_report(given.json, seconds, &findings);
    if (given.timeline)
        write_timeline(&trace, given.timeline);
    LIST_FREE(findings);
    trace_free(&trace);
    free(damage);
    free(folder);
    return status;
}

const Subcommand sim_command = {
    "sim", command_sim,
    "[--machine NAME|FILE] [--ranks N] [--json FILE] [--trace FILE] [--time-limit SECONDS]\n"
    "            [--scale N] [--once] -- PROGRAM [ARGUMENTS...]",
    "Runs that program on a simulated machine, and reports its mistakes.",
    "  --machine M     a file, or the name of one in sim/machines/; the default is nvlink4\n"
    "  --ranks N       start N processes with mpirun\n"
    "  --json FILE     also write the findings as JSON\n"
    "  --trace FILE    write the simulated timeline, for ui.perfetto.dev\n"
    "  --time-limit S  stop the program after S seconds; the default is 600, and 0 means never\n"
    "  --scale N       make every throughput N times less, so a small problem stands for a large\n"
    "  --once          do not run it again if its threads share a lock\n"
    "\nExit status: 0 clean, 1 it failed or has an error, 2 could not simulate.\n"};
