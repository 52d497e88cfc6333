#include "grader/commands/commands.h"

#include "grader/mpirun.h"
#include "grader/simulation.h"
#include "grader/system/files.h"

typedef struct {
    const char *machine, *json, *timeline;
    int ranks;
    double seconds;
    char **program;
} Request;

static Request read_request(int count, char **arguments) {
    static const struct option options[] = {
        {"machine", required_argument, NULL, 'm'},    {"ranks", required_argument, NULL, 'r'},
        {"json", required_argument, NULL, 'j'},       {"trace", required_argument, NULL, 't'},
        {"time-limit", required_argument, NULL, 'l'}, {0}};
    Request request = {.machine = DEFAULT_MACHINE, .seconds = DEFAULT_TIME_LIMIT};
    for (int option; (option = next_option(count, arguments, options, true)) != -1;) {
        if (option == 'm')
            request.machine = optarg;
        else if (option == 'r')
            request.ranks = (int)whole_number("--ranks", optarg, 1, MOST_RANKS);
        else if (option == 'l')
            request.seconds = (double)whole_number("--time-limit", optarg, 0, 1000000);
        else
            check_writable(*(option == 'j' ? &request.json : &request.timeline) = optarg);
    }
    if (optind == count)
        give_up("sim needs a program to run: halolab sim -- ./program");
    request.program = arguments + optind;
    return request;
}

static void write_report(const char *path, double seconds, const Findings *findings) {
    json_t *list = json_array();
    FOR_EACH (finding, *findings)
        json_array_append_new(list, finding_json(finding));
    write_json(json_pack("{si sf so}", "format", 1, "simulated_seconds", seconds, "findings", list),
               path);
}

static void print_summary(const Request *request, const Ending *ending, double seconds,
                          const Findings *findings) {
    size_t warnings = 0;
    FOR_EACH (placed, *findings)
        warnings += placed->finding->severity == SEVERITY_WARNING;
    Text text = {0};
    describe_ending(&text, ending);
    fprintf(stderr, "halolab: %s %s. Simulated time on %s: %s. %s, %s.\n",
            file_name(request->program[0]), text_string(&text), request->machine,
            human_seconds(seconds).text, counted(findings->count - warnings, "error").text,
            counted(warnings, "warning").text);
    text_free(&text);
}

static Ending run_program(const Request *request, const Machine *machine, const char *folder) {
    Command command = {.interactive = true, .limits = interactive_limits(request->seconds)};
    if (request->ranks > 0)
        add_local_mpirun(&command, request->ranks, folder);
    words_add_list(&command.arguments, (const char *const *)request->program);
    simulate_in(&command, machine, folder);
    Ending ending = job_run(&command);
    const char *program = request->program[0];
    if (ending.how == ENDED_UNSTARTED)
        give_up("cannot run %s: %s%s", program, strerror(ending.code),
                strchr(program, '/') ? "" : ". A program in this folder needs ./ before its name.");
    return ending;
}

int command_sim(int count, char **arguments) {
    Request request = read_request(count, arguments);
    char *folder = scratch_folder("sim");
    Machine machine = machine_named(request.machine);
    Ending ending = run_program(&request, &machine, folder);
    Trace trace;
    char *damage = trace_of_run(&trace, folder, &machine);
    if (trace.processes == 0)
        give_up("%s did not load the simulator. Compile it with `halolab cc`.", request.program[0]);

    Findings findings = findings_of(&trace);
    int status = print_findings(&findings);
    if (damage)
        fprintf(stderr, "halolab: %s. The program may have overwritten memory.\n", damage);
    double seconds = trace.seconds;
    if (status != STATUS_TROUBLE)
        print_summary(&request, &ending, seconds, &findings);
    if (status == STATUS_PASSED && (damage || !ended_well(&ending)))
        status = STATUS_FAILED;
    if (request.json)
        write_report(request.json, seconds, &findings);
    if (request.timeline)
        write_timeline(&trace, request.timeline);
    LIST_FREE(findings);
    trace_free(&trace);
    free(damage);
    free(folder);
    return status;
}
