// Instantiating graphs, launching them, and updating them as wholes.
#include "sim/runtime/api/graph_api.h"

static void note_building(void) {
    Operation note = operation_of_thread(OPERATION_NOTE, GRAPH_BUILT);
    note.site = call_site();
    operation_record(&note);
}

static cudaError_t instantiate(cudaGraphExec_t *made, cudaGraph_t handle,
                               unsigned long long flags) {
    GET_GRAPH(handle);
    VALID(made && flags < 2 * cudaGraphInstantiateFlagUseNodePriority);
    if (flags & cudaGraphInstantiateFlagDeviceLaunch)
        stop_at_call(NULL, "graphs that kernels launch");
    TRY(check_unsafe_call());
    Runnable *runnable;
    TRY(runnable_create(graph, flags & cudaGraphInstantiateFlagAutoFreeOnLaunch, &runnable));
    runnable->node_priorities = flags & cudaGraphInstantiateFlagUseNodePriority;
    note_building();
    GIVE(made, runnable->handle);
}

API cudaError_t cudaGraphInstantiate(cudaGraphExec_t *made, cudaGraph_t handle,
                                     unsigned long long flags) {
    ENTER(USES_CONTEXT);
    VALID(!(flags & cudaGraphInstantiateFlagUpload)); // it has no stream to do that in
    return instantiate(made, handle, flags);
}

API cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t *made, cudaGraph_t handle,
                                              unsigned long long flags) {
    ENTER(USES_CONTEXT);
    return cudaGraphInstantiate(made, handle, flags);
}

API cudaError_t cudaGraphInstantiateWithParams(cudaGraphExec_t *made, cudaGraph_t handle,
                                               cudaGraphInstantiateParams *how) {
    ENTER(USES_CONTEXT);
    VALID(how);
    how->errNode_out = NULL;
    how->result_out = cudaGraphInstantiateError;
    TRY(instantiate(made, handle, how->flags));
    how->result_out = cudaGraphInstantiateSuccess;
    return how->flags & cudaGraphInstantiateFlagUpload ? cudaGraphUpload(*made, how->uploadStream)
                                                       : cudaSuccess;
}

API cudaError_t cudaGraphExecGetFlags(cudaGraphExec_t handle, unsigned long long *flags) {
    ENTER(USES_CONTEXT);
    GET_RUNNABLE(handle);
    GIVE(flags, runnable->flags);
}

API cudaError_t cudaGraphExecDestroy(cudaGraphExec_t handle) {
    ENTER(USES_CONTEXT);
    GET_RUNNABLE(handle);
    TRY(check_unsafe_call());
    runnable_destroy(runnable);
    return cudaSuccess;
}

// A first launch costs no more than any other here, so there is nothing to do ahead of it.
API cudaError_t cudaGraphUpload(cudaGraphExec_t handle, cudaStream_t stream_handle) {
    ENTER(USES_CONTEXT);
    GET_RUNNABLE(handle);
    GET_STREAM(stream_handle);
    return check_not_captured(stream);
}

API cudaError_t cudaGraphLaunch(cudaGraphExec_t handle, cudaStream_t stream_handle) {
    ENTER(USES_CONTEXT);
    GET_RUNNABLE(handle);
    GET_STREAM(stream_handle);
    TRY(check_not_captured(stream));
    return runnable_launch(runnable, stream);
}

// Programs try this, and instantiate again if it fails.
API cudaError_t cudaGraphExecUpdate(cudaGraphExec_t handle, cudaGraph_t graph_handle,
                                    cudaGraphExecUpdateResultInfo *outcome) {
    ENTER(USES_CONTEXT);
    VALID(outcome);
    note_result(outcome, sizeof *outcome);
    *outcome = (cudaGraphExecUpdateResultInfo){.result = cudaGraphExecUpdateError};
    GET_RUNNABLE(handle);
    GET_GRAPH(graph_handle);
    *outcome = update_graph(runnable->graph, graph);
    note_building();
    return outcome->result ? fail_quietly(cudaErrorGraphExecUpdateFailure) : cudaSuccess;
}

static cudaError_t find_switchable(cudaGraphExec_t handle, cudaGraphNode_t original, Node **node) {
    GET_RUNNABLE(handle);
    TRY(runnable_node(runnable, original, node));
    VALID((*node)->task.command.kind <= cudaGraphNodeTypeMemset); // or a kernel, or a copy
    return cudaSuccess;
}

API cudaError_t cudaGraphNodeSetEnabled(cudaGraphExec_t handle, cudaGraphNode_t original,
                                        unsigned enabled) {
    ENTER(USES_CONTEXT);
    Node *node;
    TRY(find_switchable(handle, original, &node));
    node->disabled = !enabled;
    return cudaSuccess;
}

API cudaError_t cudaGraphNodeGetEnabled(cudaGraphExec_t handle, cudaGraphNode_t original,
                                        unsigned *enabled) {
    ENTER(USES_CONTEXT);
    Node *node;
    TRY(find_switchable(handle, original, &node));
    GIVE(enabled, !node->disabled);
}
