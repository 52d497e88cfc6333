#include "grader/lab/limit.h"

#include "grader/lab/expression.h"

#include <math.h>

#define KERNEL_SECONDS "kernel_seconds"

Rates simulated_rates(const Lab *lab, const Case *run) {
    const Machine *machine = &run->machine;
    int workers = workers_in(&run->size);
    Rates rates = {INFINITY, INFINITY, INFINITY, machine->within_node.rate};
    for (int gpu = 0; gpu < machine->gpu_count; gpu++) {
        rates.memory = fmin(rates.memory, machine->gpus[gpu].memory_rate);
        rates.host = fmin(rates.host, machine->gpus[gpu].host_rate);
    }
    for (int gpu = 1; gpu < machine->gpu_count; gpu++) {
        double link = machine->link_rate[gpu - 1][gpu];
        rates.peer = fmin(rates.peer, link > 0 ? link : rates.host / 2);
    }
    if (machine->nodes > 1)
        rates.message = fmin(rates.message, machine->between_nodes.rate);
    if (lab->on_cpu)
        rates.memory = fmin(machine->host.thread, machine->host.memory / workers);
    return (Rates){rates.memory / machine->scale, rates.host / machine->scale,
                   rates.peer / machine->scale, rates.message / machine->scale};
}

double standard_seconds(double bytes, double memory_rate) {
    return 2 * bytes / (STANDARD_PACE * memory_rate);
}

static char *evaluate_limit(const Lab *lab, const Speed *speed, const Settings *size, Rates rates,
                            double *seconds) {
    Settings variables = size_variables(lab->problem, size);
    double share = setting(&variables, "output_bytes") / workers_in(size);
    settings_set(&variables, "memory_rate", rates.memory);
    settings_set(&variables, "host_rate", rates.host);
    settings_set(&variables, "peer_rate", rates.peer);
    settings_set(&variables, "message_rate", rates.message);
    settings_set(&variables, KERNEL_SECONDS, standard_seconds(share, rates.memory));
    return evaluate(speed->limit, &variables, seconds);
}

double limit_seconds(const Lab *lab, const Speed *speed, const Settings *size, Rates rates) {
    double seconds;
    free(evaluate_limit(lab, speed, size, rates, &seconds));
    return seconds;
}

bool has_standard_kernels(const Speed *speed) {
    return strstr(speed->limit, KERNEL_SECONDS) != NULL;
}

char *speed_error(const Lab *lab, const Speed *speed) {
    const Case *run = &speed->run;
    const ProblemKind *problem = lab->problem;
    if (!problem->judge.timed_units)
        return format_string("the %s is not timed", problem->name);
    if (problem->judge.timed_units(&run->size) < 1 ||
        problem->judge.timed_units(&run->hardware_size) < 1)
        return format_string("the first %s is not timed, so there must be more",
                             problem->judge.unit);
    if (run->random_machine)
        return copy_string("speed needs a named machine");
    if (lab->on_cpu && run->has_hardware_size)
        return copy_string("speed on the CPU is only simulated, so it has no `hardware_size`");
    if (has_rank_per_node(&run->hardware_size) && run->has_hardware_size)
        return copy_string(
            "speed with `rank_per_node` is only simulated, so it has no `hardware_size`");
    if (lab->is_whole_program && run->has_hardware_size)
        return copy_string(
            "a whole program's speed is only simulated, so it has no `hardware_size`");
    double seconds;
    char *error = evaluate_limit(lab, speed, &run->size, simulated_rates(lab, run), &seconds);
    return error || seconds > 0 ? error : copy_string("the limit must be above 0");
}
