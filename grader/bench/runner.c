#include "grader/bench/runner.h"

#include "grader/bench/figures.h"
#include "grader/judge/build.h"
#include "grader/judge/timing.h"
#include "grader/lab/lab_files.h"
#include "grader/system/computer.h"
#include "grader/system/files.h"
#include "grader/system/status.h"

#include <errno.h>
#include <unistd.h>

#define HEADER_COPY "halolab-experiment.h"
#define HOST_COPIES 5.0 // of the data, in the answer and its harness together

enum { LARGEST_FILE = 8 << 20 };

// One lab's answer behind one header.
typedef struct Program {
    const Lab *lab;
    const char *header;
    Build build;
    Hardware hardware;
    char *simulated, *real;
    bool has_variants;
    PointStatus outcome;       // of building it
    LIST(const Point *) stops; // its points that have no figure
} Program;

static void add_message(Runner *runner, const Program *program, const Point *point, Text *cause) {
    if (program->build.folder)
        restore_paths(&program->build, cause);
    bool own = runner->own_lab && equal(runner->own_lab, point->lab->name);
    if ((own || point->outcome != POINT_NOT_DONE) &&
        !strstr(text_string(&runner->messages), text_string(cause)))
        text_add(&runner->messages, "\nNo figure from lab %s (%s):\n%s", point->lab->number,
                 point->name, text_string(cause));
    text_free(cause);
}

static Text read_whole(const char *path) {
    Text text = {0};
    if (!text_read_file(&text, path, LARGEST_FILE))
        give_up("cannot read %s: %s", shown_path(path), strerror(errno));
    return text;
}

// Changes the compiler's copy only, and keeps its line numbers.
static void adapt_source(Runner *runner, Program *program) {
    const char *folder = program->build.copy_folder;
    const char *path = arena_format(&runner->strings, "%s/%s", folder, program->lab->source);
    Text source = read_whole(path);
    program->has_variants = strstr(text_string(&source), "lab_variant") != NULL;
    if (program->header) {
        Text header = read_whole(program->header), adapted = {0};
        write_text(arena_format(&runner->strings, "%s/" HEADER_COPY, folder), &header);
        text_add(&adapted, "#include \"" HEADER_COPY "\"\n#line 1\n");
        text_append(&adapted, text_string(&source), source.length);
        write_text(path, &adapted);
        text_free(&adapted);
        text_free(&header);
    }
    text_free(&source);
}

static bool is_missing(const char *folder, const char *name, Text *cause) {
    char *path = format_string("%s/%s", folder, name);
    bool missing = access(path, F_OK) != 0;
    if (missing)
        text_add(cause, "There is no %s.\n", shown_path(path));
    free(path);
    return missing;
}

static PointStatus build_answer(Runner *runner, Program *program, Text *cause) {
    const Lab *lab = program->lab;
    const char *folder = runner->folder
                             ? arena_format(&runner->strings, "%s/%s", runner->folder, lab->name)
                             : solution_required(lab->name);
    folder = access(folder, F_OK) == 0 ? folder : runner->folder;
    if (is_missing(folder, lab->source, cause) ||
        (lab->has_makefile && is_missing(folder, "Makefile", cause)))
        return POINT_NOT_DONE;
    if (lab->uses_mpi && !*kit_toolchain()->mpicxx) {
        text_add(cause, "Open MPI is not installed. See docs/install.md.\n");
        return POINT_NO_MPI;
    }
    if (!build_prepare(&program->build, lab, folder, cause))
        return POINT_FAILED;
    adapt_source(runner, program);
    program->simulated = build_program(&program->build, NULL, cause);
    if (program->simulated)
        return POINT_TIMED;
    return strstr(text_string(cause), "TODO ") ? POINT_NOT_DONE : POINT_FAILED;
}

static Program *program_for(Runner *runner, Point *point) {
    FOR_EACH (known, runner->programs)
        if ((*known)->lab == point->lab &&
            equal((*known)->header ? (*known)->header : "", point->header ? point->header : ""))
            return *known;
    Program *program = NEW(Program);
    *program = (Program){.lab = point->lab, .header = point->header};
    PUSH(runner->programs, program);
    if (runner->on_hardware)
        program->hardware = hardware_probe(&point->lab->run_size);
    Text cause = {0};
    point->outcome = program->outcome = build_answer(runner, program, &cause);
    if (program->outcome != POINT_TIMED)
        add_message(runner, program, point, &cause);
    text_free(&cause);
    return program;
}

static PointStatus judge(const ProblemKind *problem, const Trial *trial, Text *cause) {
    if (!trial_completed(trial)) {
        explain_unfinished(cause, trial);
        return trial_unsupported(trial)                             ? POINT_UNSUPPORTED
               : trial_reached_todo(trial) && !trial_mistake(trial) ? POINT_NOT_DONE
                                                                    : POINT_FAILED;
    }
    if (right_share(problem, trial) < 1) {
        explain_wrong_output(cause, problem, trial);
        return POINT_FAILED;
    }
    if (!trial_doubt(trial))
        return POINT_TIMED;
    finding_describe(cause, trial_doubt(trial));
    return POINT_UNSUPPORTED;
}

static void run_trial(Runner *runner, Program *program, Point *point, Trial trial) {
    bool explained = false;
    FOR_EACH (stop, program->stops)
        explained |= (*stop)->variant == point->variant;
    trial.given = &point->lab->given;
    trial.judge = &point->lab->problem->judge;
    Settings variables = size_variables(point->lab->problem, &trial.settings);
    trial.data_bytes = setting(&variables, "data_bytes");
    trial.no_reruns = explained || trial.on_hardware;
    settings_set(&trial.settings, "seed", runner->seed);
    settings_set(&trial.settings, "variant", point->variant);
    settings_set(&trial.settings, "timed", trial.on_hardware == point->measured);
    trial_run(&trial);
    Text cause = {0};
    point->outcome = judge(point->lab->problem, &trial, &cause);
    if (point->outcome == POINT_TIMED) {
        point->seconds = seconds_each(&trial, "work");
        point->copy_seconds = seconds_each(&trial, "limit");
    } else {
        PUSH(program->stops, point);
        if (!explained)
            add_message(runner, program, point, &cause);
    }
    // Each later point would wait as long.
    if (trial.ending.how == ENDED_OUT_OF_TIME)
        program->outcome = point->outcome;
    text_free(&cause);
    trial_free(&trial);
}

static PointStatus fit_on(const Hardware *hardware, const Point *point) {
    Settings size = size_variables(point->lab->problem, &point->hardware_size);
    double bytes = setting(&size, "data_bytes");
    int gpus = (int)setting(&size, "gpus"), ranks = (int)setting(&size, "ranks");
    if (hardware->elsewhere)
        return POINT_TIMED;
    if (ranks > (has_rank_per_node(&size) ? 1 : hardware->gpus))
        return POINT_SHARED_GPU;
    double host_bytes = (double)computer_memory_bytes();
    return hardware_has_room(hardware, gpus, bytes) && HOST_COPIES * bytes <= host_bytes
               ? POINT_TIMED
               : POINT_TOO_LARGE;
}

static void measure(Runner *runner, Program *program, Point *point) {
    Text cause = {0};
    if (!program->real)
        program->real = build_program(&program->build, &program->hardware, &cause);
    if (program->real) {
        run_trial(
            runner, program, point,
            (Trial){.program = program->real, .on_hardware = true, .settings = *point_size(point)});
    } else {
        point->outcome = program->outcome = POINT_FAILED;
        add_message(runner, program, point, &cause);
    }
    text_free(&cause);
}

static void name_place(Runner *runner, const Hardware *hardware, Point *point) {
    int gpus = (int)setting(&point->hardware_size, "gpus");
    Text place = {0};
    if (point->measured)
        add_hardware(&place, hardware, gpus);
    else
        text_add(&place, "%s", point->machine_name);
    point->on = arena_format(&runner->strings, "%s", text_string(&place));
    point->sliced =
        point->measured && !point->lab->on_cpu && !hardware->elsewhere && gpus > hardware->gpus;
    text_free(&place);
}

// Whether there is anything to learn from running it.
static PointStatus prospect(Runner *runner, const Program *program, Point *point) {
    if (program->outcome != POINT_TIMED)
        return program->outcome;
    FOR_EACH (stop, program->stops)
        if ((*stop)->variant == point->variant && (*stop)->outcome == POINT_NOT_DONE)
            return POINT_NOT_DONE;
    if (point->variant == 0 || program->has_variants)
        return point->measured ? fit_on(&program->hardware, point) : POINT_TIMED;
    Text cause = {0};
    text_add(&cause, "%s never calls lab_variant(), so it has no variants to compare.\n",
             point->lab->source);
    point->outcome = POINT_NOT_DONE;
    add_message(runner, program, point, &cause);
    return POINT_NOT_DONE;
}

void run_point(Runner *runner, const Sweep *sweep, Point *point) {
    // The simulator has no model of a CPU's cores and caches, and everyone has a CPU.
    // A whole program is timed by its trace, and real GPUs leave none.
    point->measured = point->lab->on_cpu || (runner->on_hardware && !sweep->compares_machines &&
                                             !point->lab->is_whole_program);
    Program *program = program_for(runner, point);
    name_place(runner, &program->hardware, point);
    point->outcome = prospect(runner, program, point);
    // Hardware hides races, so the simulator sees every point first.
    if (point->outcome == POINT_TIMED)
        run_trial(runner, program, point,
                  (Trial){.program = program->simulated,
                          .machine = point->machine,
                          .settings = point->shrunk_size});
    if (point->outcome == POINT_TIMED && point->measured)
        measure(runner, program, point);
}

void runner_free(Runner *runner) {
    FOR_EACH (program, runner->programs) {
        build_free(&(*program)->build);
        free((*program)->simulated);
        free((*program)->real);
        LIST_FREE((*program)->stops);
        free(*program);
    }
    LIST_FREE(runner->programs);
    text_free(&runner->messages);
    arena_free(&runner->strings);
}
