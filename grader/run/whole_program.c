#include "grader/run/whole_program.h"

#include "grader/run/imports.h"
#include "grader/system/files.h"

static bool needs_launcher(const char *symbol) {
    return equal(symbol, "MPI_Init") || equal(symbol, "MPI_Init_thread") ||
           strstr(symbol, "nvshmem");
}

int ranks_for_program(const char *program, const Settings *size) {
    return imports_any(program, needs_launcher) ? (int)setting(size, "gpus") : 0;
}

// GPUs that stand for different nodes' have no peer access, or one process would have it easier.
static void join_nodes(Machine *machine, int in_node) {
    for (int a = 0; a < machine->gpu_count; a++)
        for (int b = 0; b < machine->gpu_count; b++)
            if (a / in_node != b / in_node)
                machine->link_rate[a][b] = 0;
    machine->nodes = 1;
}

void place_program(Trial *trial) {
    Machine *machine = &trial->machine;
    int gpus = (int)setting(&trial->settings, "gpus");
    int ranks = ranks_for_program(trial->program, &trial->settings);
    settings_set(&trial->settings, "ranks", ranks);
    if (trial->on_hardware || machine->nodes == 1 || machine->gpu_count != gpus)
        return;
    if (gpus % machine->nodes != 0)
        machine->nodes = 1;
    else if (ranks > 0)
        *machine = machine_resized(machine, gpus / machine->nodes);
    else
        join_nodes(machine, gpus / machine->nodes);
}

void add_program_arguments(Words *arguments, const Trial *trial, const char *input_folder,
                           const char *output_folder) {
    words_add(arguments, "%s/" INPUT_FILE, input_folder);
    FILE *file = open_to_write(LAST(*arguments));
    trial->judge->write_input(file, &trial->settings);
    close_written(file, LAST(*arguments));
    words_add(arguments, "%s/" OUTPUT_FILE, output_folder);
}

Settings report_for_program(const Trial *trial) {
    Settings report = {0};
    settings_set(&report, "started", 1);
    settings_set(&report, "finished", 1); // how it ended says the rest
    if (trial->judge->timed_units)
        settings_set(&report, "work_units", trial->judge->timed_units(&trial->settings));
    return report;
}

Text todo_printed(const Trial *trial) {
    Text last = {0}, note = {0};
    if (!ended_well(&trial->ending))
        add_last_output(&last, &trial->ending, 1);
    const char *file = text_string(&last), *todo = strstr(file, ": TODO ");
    const char *colon = todo ? memrchr(file, ':', (size_t)(todo - file)) : NULL;
    if (colon)
        text_add(&note, "%ld\n%.*s\n%s", strtol(colon + 1, NULL, 10), (int)(colon - file), file,
                 todo + strlen(": "));
    text_free(&last);
    return note;
}

void add_how_started(Text *text, const Trial *trial, const char *name) {
    int ranks = (int)setting(&trial->settings, "ranks");
    text_add(text, "It was started as `%s./%s " INPUT_FILE " " OUTPUT_FILE "`",
             ranks > 0 ? phrase("mpirun -n %d ", ranks).text : "", name);
    if (!trial->on_hardware)
        text_add(text, ", on %s of %s", counted((size_t)trial->machine.nodes, "node").text,
                 counted((size_t)trial->machine.gpu_count, "GPU").text);
    text_add(text, ".\n");
}
