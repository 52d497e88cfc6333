#include "sim/runtime/base/process.h"

#include "sim/runtime/base/finding.h"
#include "sim/trace/trace.h"
#include "support/text.h"

#include <ctype.h>
#include <stdlib.h>

static Machine the_node, the_machine;
static char *visible_list;
static int physical_numbers[MOST_GPUS];
static bool started, forked;

char *process_load_machine(const char *name) {
    char *error = machine_load(&the_machine, name);
    if (!error)
        the_node = the_machine =
            machine_of_node(&the_machine, node_of_rank(&the_machine, this_rank(), rank_count()));
    return error;
}

bool is_sampled_run(void) {
    static int answer = -1; // a kernel may ask for each of its threads
    return answer < 0 ? (answer = getenv(SAMPLE_VARIABLE) != NULL) : answer;
}

const Machine *machine(void) {
    return &the_machine;
}

// Among the first `count`; or else `count`.
static int position_of(int physical, int count) {
    int position = 0;
    while (position < count && physical_numbers[position] != physical)
        position++;
    return position;
}

// CUDA ignores an entry that names no GPU, and all after it. A repeated one spoils the whole list.
static int read_list(const char *list) {
    int count = 0;
    for (char *end; isdigit((unsigned char)*(list += strspn(list, " "))); list = end + 1) {
        long number = strtol(list, &end, 10);
        if (number >= the_node.gpu_count)
            break;
        if (position_of((int)number, count) < count)
            return 0;
        physical_numbers[count++] = (int)number;
        if (*end != ',')
            break;
    }
    return count;
}

static void keep_only(const char *list) {
    the_machine.gpu_count = read_list(list);
    int count = the_machine.gpu_count;
    for (int gpu = 0; gpu < the_node.gpu_count; gpu++)
        if (position_of(gpu, count) == count)
            physical_numbers[count++] = gpu;
    for (int i = 0; i < count; i++) {
        // NOLINTBEGIN(clang-analyzer-security.ArrayBound): read_list has checked the numbers
        the_machine.gpus[i] = the_node.gpus[physical_numbers[i]];
        for (int peer = 0; peer < count; peer++)
            the_machine.link_rate[i][peer] =
                the_node.link_rate[physical_numbers[i]][physical_numbers[peer]];
        // NOLINTEND(clang-analyzer-security.ArrayBound)
    }
    visible_list = copy_string(list);
}

// A program may well ask, and then do without.
static void report_no_gpu(void) {
    Finding finding = {.kind = "no-visible-gpu",
                       .severity = SEVERITY_WARNING,
                       .advice =
                           "The variable numbers the simulated GPUs from 0. Unset it to see all."};
    report(&finding, "CUDA_VISIBLE_DEVICES is \"%.100s\", which leaves none of this node's %s",
           visible_list, counted((size_t)the_node.gpu_count, "GPU").text);
}

bool find_visible_gpus(const char *call, bool uses_context) {
    static bool found;
    if (found && the_machine.gpu_count > 0)
        return true;
    bool of_cuda = starts_with(call, "cuda") || starts_with(call, "nccl");
    if (!uses_context && (!of_cuda || strstr(call, "GetVersion")))
        return true;
    const char *list = getenv("CUDA_VISIBLE_DEVICES");
    if (!found && list)
        keep_only(list);
    found = true;
    if (the_machine.gpu_count == 0)
        report_no_gpu();
    return the_machine.gpu_count > 0;
}

const char *visible_gpus_variable(void) {
    return visible_list;
}

int physical_gpu(int visible) {
    return visible_list && visible >= 0 ? physical_numbers[visible] : visible;
}

int own_number_of_gpu(int physical) {
    return visible_list && physical >= 0 ? position_of(physical, the_node.gpu_count - 1) : physical;
}

const Machine *whole_node(void) {
    return &the_node;
}

bool is_rank(void) {
    return getenv("OMPI_COMM_WORLD_RANK") != NULL;
}

static int number_in(const char *variable, int otherwise) {
    const char *number = getenv(variable);
    return number ? (int)strtol(number, NULL, 10) : otherwise;
}

int this_rank(void) {
    static int rank = -1;
    return rank < 0 ? (rank = number_in("OMPI_COMM_WORLD_RANK", 0)) : rank;
}

int rank_count(void) {
    static int ranks = -1;
    return ranks < 0 ? (ranks = number_in("OMPI_COMM_WORLD_SIZE", 1)) : ranks;
}

void process_start(void) {
    started = true;
}

bool process_has_started(void) {
    return started;
}

void process_note_fork(void) {
    forked = started;
}

bool forked_after_start(void) {
    return forked;
}
