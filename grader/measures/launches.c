// How much the host had to ask for, and how much graphs did for it.
#include "grader/measures/scope.h"

typedef bool Test(const Operation *operation);

// On the rank that has the most. The culprit is the last of them.
static Measurement most_on_a_rank(const Operations *operations, Test *counts) {
    Measurement most = {.note = "the last of them"};
    double so_far[MOST_RANKS] = {0};
    FOR_EACH (each, *operations)
        if (counts(*each) && ++so_far[(*each)->rank] > most.value) {
            most.value = so_far[(*each)->rank];
            most.culprit = (*each)->site;
        }
    return most;
}

// Of the parts of a graph's launch, only the first takes any of the thread's time.
static bool is_launch(const Operation *operation) {
    if (operation->in_graph)
        return operation->kind == OPERATION_ORDER && operation->busy > 0;
    return operation->kind == OPERATION_KERNEL || operation->kind == OPERATION_COPY ||
           operation->kind == OPERATION_FILL || operation->kind == OPERATION_CALLBACK;
}

static Measurement launches(const Scope *scope) {
    Operations operations = operations_in(scope);
    Measurement most = most_on_a_rank(&operations, is_launch);
    LIST_FREE(operations);
    return most;
}

static bool builds_a_graph(const Operation *operation) {
    return operation->kind == OPERATION_NOTE && equal(operation->name, GRAPH_BUILT);
}

// By the program's end, whatever the phase.
static Measurement graphs_built(const Scope *scope) {
    Operations operations = {0};
    FOR_EACH (operation, scope->trial->trace.operations)
        PUSH(operations, operation);
    Measurement most = most_on_a_rank(&operations, builds_a_graph);
    LIST_FREE(operations);
    return most;
}

static double written_outside_graphs(const Operation *operation, const Footprint *footprint,
                                     const Buffer *buffer) {
    return operation->in_graph ? 0 : written_by_kernels(operation, footprint, buffer);
}

static Measurement graph_share(const Scope *scope) {
    double all = add_up(scope, written_by_kernels).value;
    Measurement result = add_up(scope, written_outside_graphs);
    result.value = all > 0 ? 1 - result.value / all : 0;
    result.note = "the host launches this kernel itself";
    return result;
}

const Measure launch_measures[] = {
    {"launches", "Kernels, copies, library calls and graphs that one rank launches", UNIT_COUNT,
     launches, false},
    {"graphs_built", "Graphs that one rank instantiates or updates", UNIT_COUNT, graphs_built,
     false},
    {"graph_share", "Share of the kernels' work that graphs launch", UNIT_SHARE, graph_share,
     false},
    {0}};
