#include "sim/runtime/graph/graph.h"

#include "sim/runtime/base/finding.h"
#include "sim/runtime/queue/callback_data.h"
#include "sim/runtime/queue/handle.h"

static Handles graphs = {.first = 0x6700000000}, nodes = {.first = 0x6d00000000};

Graph *graph_create(void) {
    Graph *graph = NEW(Graph);
    graph->handle = handle_of(&graphs, handle_add(&graphs, graph));
    return graph;
}

cudaError_t graph_named(cudaGraph_t handle, Graph **graph) {
    *graph = handle_find(&graphs, handle);
    return *graph ? cudaSuccess
                  : refuse(cudaErrorInvalidValue, "bad-handle",
                           handle ? NULL : "cudaStreamEndCapture gives no graph when it fails.",
                           "is given a graph that was never created, or no longer exists");
}

cudaError_t node_named(cudaGraphNode_t handle, Node **node) {
    *node = handle_find(&nodes, handle);
    return *node ? cudaSuccess
                 : refuse(cudaErrorInvalidValue, "bad-handle", "A graph's nodes end with it.",
                          "is given a node that was never created, or no longer exists");
}

cudaError_t node_named_in(const Graph *graph, cudaGraphNode_t handle, Node **node) {
    TRY(node_named(handle, node));
    return (*node)->graph == graph ? cudaSuccess
                                   : refuse(cudaErrorInvalidValue, "bad-graph", NULL,
                                            "is given a node of another graph");
}

cudaError_t node_of_kind(cudaGraphNode_t handle, enum cudaGraphNodeType kind, Node **node) {
    TRY(node_named(handle, node));
    if ((*node)->task.command.library && kind == cudaGraphNodeTypeKernel)
        stop_at_call(NULL, "the parameters of a kernel node that a library has made");
    return (*node)->task.command.kind == kind ? cudaSuccess
                                              : refuse(cudaErrorInvalidValue, "bad-graph", NULL,
                                                       "is given a node of another kind");
}

Node *graph_find_clone(const Graph *graph, cudaGraphNode_t original) {
    FOR_EACH (node, graph->nodes)
        if ((*node)->original == original)
            return *node;
    return NULL;
}

static int gpu_holding(const void *pointer) {
    const Allocation *allocation = allocation_at(pointer);
    return allocation && on_device(allocation->buffer.kind) ? allocation->buffer.device : HOST;
}

cudaError_t task_make(Device *device, const Command *command, Task *task) {
    TRY(command_check(device, command));
    *task = (Task){*command, device, HOST, HOST, .site = call_site()};
    memcpy(task->call, this_thread.call, sizeof task->call);
    if (command->kind == cudaGraphNodeTypeMemcpy) {
        task->from_gpu = gpu_holding(command->copy.from.start);
        task->to_gpu = gpu_holding(command->copy.to.start);
    } else if (command->kind == cudaGraphNodeTypeMemset) {
        task->to_gpu = gpu_holding(command->fill.to.start);
    } else if (command->kind == cudaGraphNodeTypeHost) {
        callback_data_lend(command->host.userData, true);
    }
    Graph *child;
    return command->kind == cudaGraphNodeTypeGraph ? graph_named(command->child, &child)
                                                   : cudaSuccess;
}

static void release_task(Node *node) {
    command_release(&node->task.command);
    if (node->child)
        graph_destroy(node->child);
}

// The task may be the node's own, so the copy comes first.
void node_set_task(Node *node, const Task *task) {
    Task kept = *task;
    kept.command = command_keep(&task->command);
    Graph *child = NULL;
    if (task->command.kind == cudaGraphNodeTypeGraph) {
        child = graph_clone(handle_find(&graphs, task->command.child));
        child->is_child = true;
        kept.command.child = child->handle;
    }
    release_task(node);
    node->task = kept;
    node->child = child;
}

static Node *append_node(Graph *graph, const Task *task) {
    Node *node = NEW(Node);
    *node = (Node){.handle = handle_of(&nodes, handle_add(&nodes, node)),
                   .graph = graph,
                   .place = graph->nodes.count};
    node_set_task(node, task);
    PUSH(graph->nodes, node);
    return node;
}

Graph *graph_clone(const Graph *graph) {
    Graph *clone = graph_create();
    FOR_EACH (node, graph->nodes)
        append_node(clone, &(*node)->task)->original = (*node)->handle;
    FOR_EACH (node, graph->nodes) {
        Node *copy = clone->nodes.items[(*node)->place];
        FOR_EACH (dependency, (*node)->dependencies)
            PUSH(copy->dependencies, clone->nodes.items[(*dependency)->place]);
    }
    return clone;
}

static void free_node(Node *node) {
    release_task(node);
    handle_remove(&nodes, handle_id(&nodes, node->handle));
    LIST_FREE(node->dependencies);
    free(node);
}

void graph_destroy(Graph *graph) {
    FOR_EACH (node, graph->nodes)
        free_node(*node);
    handle_remove(&graphs, handle_id(&graphs, graph->handle));
    LIST_FREE(graph->nodes);
    LIST_FREE(graph->sorted);
    free(graph);
}

static void remove_from(Nodes *list, const Node *gone) {
    size_t kept = 0;
    FOR_EACH (node, *list)
        if (*node != gone)
            list->items[kept++] = *node;
    list->count = kept;
}

void node_destroy(Node *node) {
    Nodes *all = &node->graph->nodes;
    remove_from(all, node);
    for (size_t place = 0; place < all->count; place++) {
        all->items[place]->place = place;
        remove_from(&all->items[place]->dependencies, node);
    }
    free_node(node);
}

bool node_depends_on(const Node *node, const Node *other) {
    FOR_EACH (dependency, node->dependencies)
        if (*dependency == other)
            return true;
    return false;
}

cudaError_t graph_add_edge(const Graph *graph, cudaGraphNode_t from, cudaGraphNode_t to) {
    Node *first, *second;
    TRY(node_named_in(graph, from, &first));
    TRY(node_named_in(graph, to, &second));
    if (first == second || node_depends_on(second, first))
        return refuse(cudaErrorInvalidValue, "bad-graph", NULL, "is given an edge %s",
                      first == second ? "from a node to itself" : "that is there already");
    PUSH(second->dependencies, first);
    return cudaSuccess;
}

cudaError_t graph_remove_edge(const Graph *graph, cudaGraphNode_t from, cudaGraphNode_t to) {
    Node *first, *second;
    TRY(node_named_in(graph, from, &first));
    TRY(node_named_in(graph, to, &second));
    VALID(node_depends_on(second, first));
    remove_from(&second->dependencies, first);
    return cudaSuccess;
}

cudaError_t graph_add_node(Graph *graph, const Task *task, const cudaGraphNode_t *dependencies,
                           size_t count, Node **added) {
    VALID(dependencies || count == 0);
    *added = append_node(graph, task);
    for (size_t i = 0; i < count; i++) {
        cudaError_t error = graph_add_edge(graph, dependencies[i], (*added)->handle);
        if (error != cudaSuccess) {
            node_destroy(*added);
            return error;
        }
    }
    return cudaSuccess;
}

static cudaError_t refuse_cycle(const Node *node) {
    Finding finding = {.kind = "bad-graph", .severity = SEVERITY_ERROR};
    locate(&finding, call_site(), "called here");
    locate(&finding, node->task.site, "this node waits for itself");
    report(&finding, "%s is given a graph whose edges make a cycle", this_thread.call);
    return fail_quietly(cudaErrorInvalidValue);
}

// Depth first, with a stack of its own, since a chain may be longer than a thread's.
cudaError_t graph_sort(const Graph *graph, Nodes *sorted) {
    struct Visit {
        bool open, sorted;
        size_t next; // of its dependencies
    } *visits = allocate(graph->nodes.count + 1, sizeof *visits);
    Nodes path = {0};
    const Node *in_cycle = NULL;
    FOR_EACH (start, graph->nodes) {
        if (!visits[(*start)->place].sorted)
            PUSH(path, *start);
        while (path.count > 0 && !in_cycle) {
            Node *node = LAST(path);
            struct Visit *visit = &visits[node->place];
            visit->open = visit->next < node->dependencies.count;
            if (!visit->open) {
                visit->sorted = true;
                PUSH(*sorted, node);
                path.count--;
                continue;
            }
            Node *dependency = node->dependencies.items[visit->next++];
            if (visits[dependency->place].open)
                in_cycle = dependency;
            else if (!visits[dependency->place].sorted)
                PUSH(path, dependency);
        }
    }
    free(visits);
    LIST_FREE(path);
    return in_cycle ? refuse_cycle(in_cycle) : cudaSuccess;
}
