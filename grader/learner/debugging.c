#include "grader/learner/debugging.h"

#include "grader/lab/lab_files.h"
#include "grader/run/mpirun.h"
#include "grader/run/whole_program.h"
#include "grader/system/files.h"
#include "grader/system/status.h"
#include "grader/system/terminal.h"
#include "grader/system/tree.h"

#include <errno.h>
#include <signal.h>
#include <unistd.h>

#define FLAGS_FILE "debugging.flags"
#define SCRIPT_BLANKS "environment=() launcher=() program=() results=results rank=0\n"
#define SCRIPT_MARK "Written by `halolab run --keep`"

enum { TOOL_SECONDS = 60 };

static const char script[] = {
#include "kept_run.sh.inc"
    0};

// The simulator calls that function after it has reported an error, and at no other time.
static const char stop_at_findings[] =
    "set breakpoint pending on\n"
    "pipe break linger_for_ranks | cat >/dev/null\n"
    "commands\n"
    "silent\n"
    "echo Stopped at that error. `frame N` goes to one of your own lines:\\n\n"
    "backtrace\n"
    "end\n"
    "set breakpoint pending auto\n";

static Arena paths;

static const char *inside(const char *folder, const char *name) {
    return arena_format(&paths, "%s/%s", folder, name);
}

static bool may_keep_in(const char *folder) {
    Words names = tree_names_if_any(folder);
    Text old = {0};
    bool may = names.count == 0 || (text_read_file(&old, inside(folder, "run"), 1 << 20) &&
                                    strstr(text_string(&old), SCRIPT_MARK));
    text_free(&old);
    words_free(&names);
    return may;
}

static bool has_gdb(void) {
    Command command = {.limits = {.wall_seconds = TOOL_SECONDS}};
    ADD_WORDS(&command.arguments, "gdb", "--version");
    return job_run(&command).how != ENDED_UNSTARTED;
}

void debugging_check(const Debugging *debugging, const Trial *trial) {
    // Whether a whole program has ranks shows only once it is built.
    bool may_have_ranks = trial_is_whole_program(trial) && !trial->program;
    int ranks = (int)setting(&trial->settings, may_have_ranks ? "gpus" : "ranks");
    if (debugging->rank != NO_RANK && !debugging->in_gdb && !debugging->keep_in)
        give_up("--rank goes with --gdb or --keep");
    if (debugging->rank != NO_RANK && ranks == 0)
        give_up("--rank is for labs that use MPI");
    if (debugging->rank >= ranks)
        give_up("--rank takes a rank from 0 to %d", ranks - 1);
    if (debugging->keep_in && (!*debugging->keep_in || !may_keep_in(debugging->keep_in)))
        give_up("--keep needs a folder that is new, empty, or from an earlier --keep");
    if (debugging->in_gdb && !has_gdb())
        give_up("gdb is not installed. Its package is called gdb, in apt and in conda-forge.");
}

// gcc reads a backslash in a file of options as the shell would.
static void add_path_map(Text *flags, const char *from, const char *to) {
    char *flag = format_string("-fdebug-prefix-map=%s=%s", from, to);
    for (const char *c = flag; *c; c++)
        text_add(flags, "\\%c", *c);
    text_add(flags, "\n");
    free(flag);
}

// The flags reach gcc in a file, since nvcc would split a path at its spaces and commas.
char *build_for_debugging(const Build *build, const Hardware *hardware, Text *message) {
    Text flags = {0};
    text_add(&flags, "-g3 -U_FORTIFY_SOURCE\n");
    add_path_map(&flags, build->copy_folder, build->answer_folder);
    add_path_map(&flags, "../../common/include", kit_path("common/include"));
    tree_write(inside(build->copy_folder, FLAGS_FILE), &flags, false);
    text_free(&flags);
    const char *users = getenv("NVCC_APPEND_FLAGS");
    setenv("NVCC_APPEND_FLAGS",
           arena_format(&paths, "%s -g -O0 -Xcompiler=@" FLAGS_FILE "%s", users ? users : "",
                        hardware && !build->lab->on_cpu ? " -G" : ""),
           1);
    char *program = build_program(build, hardware, message);
    text_replace(message,
                 "  nvcc warning : incompatible redefinition for option 'optimize', the last "
                 "value of this option was used\n",
                 "");
    if (equal(text_string(message), "The compiler warns:\n"))
        text_free(message);
    return program;
}

static void add_array(Text *text, const char *name, const Words *words) {
    text_add(text, "%s=(", name);
    FOR_EACH (word, *words) {
        text_add(text, "\n    ");
        add_shell_word(text, *word);
    }
    text_add(text, "%s)\n", words->count ? "\n" : "");
}

// There is no trace, so the simulator prints each error as it finds it, and a debugger can run the
// program again.
static void add_environment(Command *command, const Trial *trial, const char *folder) {
    Words *environment = &command->environment;
    if (trial->on_hardware)
        return words_add(environment, "HALOLAB_GPUS=%.0f", setting(&trial->settings, "gpus"));
    const char *machine = inside(folder, "machine.yml");
    if (!machine_save(&trial->machine, machine))
        give_up("cannot write %s: %s", machine, strerror(errno));
    words_add(environment, MACHINE_VARIABLE "=%s", machine);
    fix_threads(command);
}

static Text script_for(const Debugging *debugging, const Trial *trial, const char *folder) {
    const char *results = inside(folder, "results");
    int ranks = (int)setting(&trial->settings, "ranks");
    Command launcher = {0};
    if (ranks > 0)
        add_local_mpirun(&launcher, ranks, results);
    if (ranks > 0 && trial->on_hardware)
        add_cuda_awareness(&launcher);
    Words environment = {0}, program = {0};
    Text values = {0}, text = {0};
    add_environment(&launcher, trial, folder);
    if (!trial->on_hardware) // fix_threads knows only those that are set now
        text_add(&values, "unset \"${!OMP_@}\" \"${!GOMP_@}\"\n");
    FOR_EACH (change, launcher.environment) {
        if (strchr(*change, '='))
            words_add(&environment, "%s", *change);
        else
            text_add(&values, "unset %s\n", *change);
    }
    ADD_WORDS(&program, inside(folder, "program"));
    if (trial_is_whole_program(trial))
        add_program_arguments(&program, trial, folder, results);
    else
        add_harness_arguments(&program, trial, results);
    add_array(&values, "environment", &environment);
    add_array(&values, "launcher", &launcher.arguments);
    add_array(&values, "program", &program);
    text_add(&values, "results=");
    add_shell_word(&values, results);
    text_add(&values, "\nrank=%d\n", debugging->rank == NO_RANK ? 0 : debugging->rank);
    text_add(&text, "%s", script);
    text_replace(&text, SCRIPT_BLANKS, text_string(&values));
    text_free(&values);
    words_free(&program);
    words_free(&environment);
    words_free(&launcher.arguments);
    words_free(&launcher.environment);
    return text;
}

static void keep(const Debugging *debugging, const Trial *trial, const char *folder) {
    Text program = tree_read(trial->program), run = script_for(debugging, trial, folder);
    tree_write(inside(folder, "run"), &run, true);
    unlink(inside(folder, "program")); // a debugger may have the old one open
    tree_write(inside(folder, "program"), &program, true);
    text_free(&program);
    text_free(&run);
}

static void print_commands(const Trial *trial, const char *folder) {
    Text run = {0};
    add_shell_word(&run, shown_path(inside(folder, "run")));
    const char *command = text_string(&run);
    printf("The program is kept, not optimised. This script holds its command, and runs it:\n\n"
           "  %s\n  %s gdb --args\n",
           command, command);
    if (trial->on_hardware && setting(&trial->settings, "threads") == 0)
        printf("  %s cuda-gdb --args\n  %s compute-sanitizer\n", command, command);
    else
        printf("  %s lldb --\n", command);
    text_free(&run);
}

static void print_advice(const Debugging *debugging, const Lab *lab, const Trial *trial) {
    printf("In gdb: `break %s:LINE` or `break FUNCTION`, then `run`, `next` and `print`.\n"
           "Ctrl-C stops the program, and `quit` ends. The result is not judged here.\n",
           lab->source);
    if (!lab->on_cpu)
        printf("gdb stops in host code only. In a kernel use printf or assert%s.\n",
               trial->on_hardware ? ", or --keep and cuda-gdb" : ": the simulator interprets it");
    if (setting(&trial->settings, "ranks") > 0)
        printf("gdb has rank %d, and the others wait for it. MPI lets you `run` only once.\n",
               debugging->rank == NO_RANK ? 0 : debugging->rank);
    printf("\n");
}

static void leave_to_gdb(int number) {
    (void)number;
}

static int start_gdb(const Debugging *debugging, const Trial *trial, const char *folder) {
    Command command = {.interactive = true};
    ADD_WORDS(&command.arguments, "bash", inside(folder, "run"), "gdb", "--quiet");
    if (!trial->on_hardware) {
        tree_write_in(folder, "commands.gdb", stop_at_findings);
        ADD_WORDS(&command.arguments, "-x", inside(folder, "commands.gdb"));
    }
    words_add_list(&command.arguments, (const char *const *)debugging->gdb_arguments);
    ADD_WORDS(&command.arguments, "--args");
    signal(SIGINT, leave_to_gdb); // gdb would inherit SIG_IGN
    Ending ending = job_run(&command);
    return ended_well(&ending) ? STATUS_PASSED : STATUS_FAILED;
}

int debug(const Debugging *debugging, const Lab *lab, const Trial *trial) {
    if (debugging->keep_in)
        tree_make_folder(debugging->keep_in);
    char *folder =
        debugging->keep_in ? realpath(debugging->keep_in, NULL) : scratch_folder("debug");
    if (!folder)
        give_up("--keep %s: %s", debugging->keep_in, strerror(errno));
    keep(debugging, trial, folder);
    int status = STATUS_PASSED;
    if (debugging->in_gdb) {
        print_advice(debugging, lab, trial);
        status = start_gdb(debugging, trial, folder);
    } else {
        print_commands(trial, folder);
    }
    free(folder);
    return status;
}
