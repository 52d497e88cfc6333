// How long a host function's data must live, and what it may wait for. See scenario.h.
#include "scenario.h"

#include <condition_variable>
#include <future>
#include <memory>
#include <mutex>

static int seen;

static void look(void *data) {
    seen = *(int *)data; // @look
}

static void look_and_delete(void *data) {
    look(data);
    delete (int *)data; // @own_delete
}

static void enqueue(void *data, cudaHostFn_t function = look, cudaStream_t stream = 0) {
    MUST(cudaLaunchHostFunc(stream, function, data)); // @enqueue
}

static void look_at_a_local(bool waits) {
    int value = 1;
    enqueue(&value);
    MUST(waits ? cudaDeviceSynchronize() : cudaSuccess); // @return
}

static cudaGraphExec_t graph_of(void *data, cudaHostFn_t function = look) {
    cudaGraph_t graph;
    cudaGraphExec_t runnable;
    MUST(cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeGlobal));
    enqueue(data, function, cudaStreamPerThread);
    MUST(cudaStreamEndCapture(cudaStreamPerThread, &graph));
    MUST(cudaGraphInstantiate(&runnable, graph, 0));
    return runnable;
}

static cudaGraphExec_t graph_of_a_local(void) {
    int value = 1;
    return graph_of(&value); // @graph_return
}

static cudaError_t run(cudaGraphExec_t graph) {
    MUST(cudaGraphLaunch(graph, 0));
    return cudaDeviceSynchronize();
}

static std::mutex mutex;
static std::condition_variable changed;
static int pending;

static void count_down(void *) {
    std::lock_guard<std::mutex> held(mutex);
    pending--;
    changed.notify_all();
}

static void await_pending(void *) {
    std::unique_lock<std::mutex> held(mutex);
    changed.wait(held, [] { return pending > 0; });
}

static void copy_behind_a_gate(bool fills_first) {
    int *from, *to;
    MUST(cudaMallocHost(&from, sizeof(int))); // @gated_buffer
    MUST(cudaMalloc(&to, sizeof(int)));
    *from = 1;
    enqueue(NULL, await_pending);
    MUST(cudaMemcpyAsync(to, from, sizeof(int), cudaMemcpyDefault)); // @gated_copy
    EXPECT(cudaStreamQuery(0) == cudaErrorNotReady);
    if (fills_first)
        *from = 2;
    {
        std::lock_guard<std::mutex> held(mutex);
        pending = 1;
        changed.notify_all();
    }
    if (!fills_first)
        *from = 2; // @late_fill
    MUST(cudaMemcpy(&seen, to, sizeof(int), cudaMemcpyDefault));
}

// => 1 cudaSuccess: error use-after-free @look @return
SCENARIO(a_local_variable_ends_with_its_function) {
    look_at_a_local(false);
    return cudaDeviceSynchronize();
}

SCENARIO(a_function_may_wait_before_it_returns) {
    look_at_a_local(true);
    look_at_a_local(true);
    return cudaSuccess;
}

SCENARIO(a_callers_array_of_variable_length_outlives_a_helper) {
    int values[seen + 2];
    values[0] = 1;
    enqueue(values);
    return cudaDeviceSynchronize();
}

// => 1 cudaSuccess: error use-after-free @look @delete @new
SCENARIO(data_are_deleted_too_soon) {
    int *value = new int(1); // @new
    enqueue(value);
    delete value; // @delete
    return cudaDeviceSynchronize();
}

SCENARIO(a_host_function_may_delete_its_data) {
    for (int i = 0; i < 3; i++)
        enqueue(new int(i), look_and_delete);
    return cudaDeviceSynchronize();
}

SCENARIO(a_promise_says_that_it_has_finished) {
    std::promise<int> promise;
    std::future<int> future = promise.get_future();
    enqueue(new std::promise<int>(std::move(promise)), [](void *data) {
        std::unique_ptr<std::promise<int>>((std::promise<int> *)data)->set_value(1);
    });
    EXPECT(future.get() == 1);
    return cudaSuccess;
}

SCENARIO(so_does_a_condition) {
    struct Gate {
        std::mutex lock;
        std::condition_variable changed;
        bool open = false;
    } gate;

    enqueue(&gate, [](void *data) {
        Gate *gate = (Gate *)data;
        std::lock_guard<std::mutex> held(gate->lock);
        gate->open = true;
        gate->changed.notify_one();
    });
    std::unique_lock<std::mutex> held(gate.lock);
    gate.changed.wait(held, [&] { return gate.open; });
    return cudaSuccess;
}

// => 1 cudaSuccess: error use-after-free @graph_return @enqueue
SCENARIO(a_graph_outlives_a_local_variable) {
    return run(graph_of_a_local());
}

// => 1 cudaSuccess: error use-after-free @own_delete @enqueue
SCENARIO(a_host_node_deletes_what_its_next_run_needs) {
    cudaGraphExec_t graph = graph_of(new int(1), look_and_delete);
    MUST(run(graph));
    return run(graph);
}

SCENARIO(an_address_may_serve_one_graph_after_another) {
    for (int i = 0; i < 3; i++) {
        std::unique_ptr<int> value(new int(i));
        MUST(run(graph_of(value.get())));
        EXPECT(seen == i);
    }
    return cudaSuccess;
}

SCENARIO(it_may_need_a_lock_that_its_enqueuer_has) {
    for (int i = 0; i < 100; i++) {
        std::lock_guard<std::mutex> held(mutex);
        enqueue(NULL, count_down);
        pending++;
    }
    std::unique_lock<std::mutex> held(mutex);
    changed.wait(held, [] { return pending == 0; });
    return cudaSuccess;
}

SCENARIO(it_may_hold_its_stream_until_the_data_are_ready) {
    copy_behind_a_gate(true);
    EXPECT(seen == 2);
    return cudaSuccess;
}

// => 1 cudaSuccess: error race @gated_copy @late_fill @gated_buffer
SCENARIO(a_gate_opens_before_the_data_are_ready) {
    copy_behind_a_gate(false);
    return cudaSuccess;
}

// => 1 cudaSuccess: error race @next @look
SCENARIO(a_count_that_is_not_raised_again) {
    static int value;
    pending = 1;
    for (int step = 0; step < 2; step++) {
        enqueue(&value);
        enqueue(NULL, count_down);
        std::unique_lock<std::mutex> held(mutex);
        changed.wait(held, [] { return pending <= 0; });
        value++; // @next
    }
    return cudaDeviceSynchronize();
}

int main(int count, char **arguments) {
    return run_scenario(count, arguments);
}
