// Host code that may run late: OpenMP tasks, and a stream's host functions. See scenario.h.
#include "scenario.h"

#include <errno.h>
#include <mutex>
#include <omp.h>
#include <signal.h>
#include <stdint.h>
#include <unistd.h>

#define IN_A_TEAM _Pragma("omp parallel num_threads(2)") _Pragma("omp single")

enum { N = 100 };

static int cells[N], first, second;
static __thread int scratch;

__global__ void fill(int *to) {
    to[threadIdx.x] = 1; // @store
}

static __attribute__((noinline)) void add_through(int *own, int value) {
    *own += value;
}

static void CUDART_CB fulfil(void *event) {
    omp_fulfill_event((omp_event_handle_t)(uintptr_t)event);
}

static void detach_a_copy(bool fulfils_first) {
    int *memory, *pinned;
    cudaStream_t stream;
    MUST(cudaMalloc(&memory, sizeof(int)));
    MUST(cudaMallocHost(&pinned, sizeof(int))); // @detached_buffer
    MUST(cudaStreamCreate(&stream));
    IN_A_TEAM {
        omp_event_handle_t event;
        memset(&event, 0, sizeof event); // nvcc does not know that `detach` sets it
#pragma omp task detach(event)
        {
            MUST(cudaSetDevice(0));
            MUST(cudaMemsetAsync(memory, 1, sizeof(int), stream));
            if (fulfils_first)
                MUST(cudaLaunchHostFunc(stream, fulfil, (void *)event));
            MUST(cudaMemcpyAsync(pinned, memory, 4, cudaMemcpyDefault, stream)); // @detached_copy
            if (!fulfils_first)
                MUST(cudaLaunchHostFunc(stream, fulfil, (void *)event));
        }
#pragma omp taskwait
        first = *pinned; // @after_detached
    }
}

static int fibonacci(int n) {
    int a = 0, b = 0;
    if (n < 2)
        return n;
#pragma omp task shared(a)
    a = fibonacci(n - 1);
#pragma omp task shared(b)
    b = fibonacci(n - 2);
#pragma omp taskwait
    return a + b;
}

static void prepare(void *to) {
    *(int *)to = 1; // @prepare
}

static cudaError_t upload_after_host_function(int *from, bool waits) {
    int *memory;
    MUST(cudaMalloc(&memory, sizeof *memory));
    MUST(cudaLaunchHostFunc(0, prepare, from)); // @enqueue
    if (waits)
        MUST(cudaDeviceSynchronize());
    MUST(cudaMemcpyAsync(memory, from, sizeof *from, cudaMemcpyDefault)); // @upload
    return cudaDeviceSynchronize();
}

static cudaError_t fetch_as_thrust_does(const int *memory);

static void CUDART_CB wait_for_gpu(void *error) {
    *(cudaError_t *)error = cudaDeviceSynchronize(); // @forbidden
}

// => 1 cudaSuccess: error race @write @read
SCENARIO(two_tasks) {
    IN_A_TEAM {
#pragma omp task
        first = 1; // @write
#pragma omp task
        second = first; // @read
    }
    return cudaSuccess;
}

// => 1 cudaSuccess: error race @cell @cell
SCENARIO(the_last_two_of_many) {
    IN_A_TEAM {
        for (int i = 0; i <= 50; i++) {
#pragma omp task
            cells[i - i / 50] = i; // @cell
        }
    }
    return cudaSuccess;
}

// => 1 cudaSuccess: error race @write @read
SCENARIO(a_task_and_its_maker) {
    IN_A_TEAM {
#pragma omp task
        first = 1;      // @write
        second = first; // @read
    }
    return cudaSuccess;
}

// => 1 cudaSuccess: error race @write @read
SCENARIO(both_say_that_they_only_read) {
    IN_A_TEAM {
#pragma omp task depend(in : first)
        first = 1; // @write
#pragma omp task depend(in : first)
        second = first; // @read
    }
    return cudaSuccess;
}

// => 1 cudaSuccess: error race @write @read
SCENARIO(taskwait_leaves_grandchildren) {
    IN_A_TEAM {
#pragma omp task
        {
#pragma omp task
            first = 1; // @write
        }
#pragma omp taskwait
        second = first; // @read
    }
    return cudaSuccess;
}

// => 1 cudaSuccess: error race @sum @sum
SCENARIO(a_task_loop_without_a_reduction) {
    IN_A_TEAM {
#pragma omp taskloop num_tasks(4)
        for (int i = 0; i < N; i++)
            first += cells[i] + 1; // @sum
    }
    return cudaSuccess;
}

// => 1 cudaSuccess: error race @launch @store @copy @allocate
SCENARIO(a_task_ends_before_its_kernel) {
    int *memory;
    cudaStream_t stream;
    MUST(cudaMalloc(&memory, sizeof cells)); // @allocate
    MUST(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    IN_A_TEAM {
#pragma omp task depend(out : memory)
        fill<<<1, N, 0, stream>>>(memory); // @launch
#pragma omp task depend(in : memory)
        MUST(cudaMemcpy(cells, memory, sizeof cells, cudaMemcpyDefault)); // @copy
    }
    return cudaSuccess;
}

SCENARIO(dependences) {
    __attribute__((unused)) omp_depend_t writes_second; // nvcc does not read the pragmas
#pragma omp depobj(writes_second) depend(inout : second)
    IN_A_TEAM {
        for (int i = 0; i < N; i++) {
#pragma omp task depend(inout : first)
            first++;
#pragma omp task depend(in : first) depend(out : cells[i])
            cells[i] = first;
#pragma omp task depend(in : cells[i]) depend(mutexinoutset : second)
            second += cells[i];
        }
#pragma omp task depend(depobj : writes_second)
        second *= 2;
#pragma omp task depend(in : first) if (0)
        EXPECT(first == N);
#pragma omp taskwait depend(in : second)
        EXPECT(second == N * (N + 1));
    }
    return cudaSuccess;
}

SCENARIO(groups_loops_and_barriers) {
#pragma omp parallel num_threads(3)
    {
#pragma omp master
        {
#pragma omp taskgroup
            {
#pragma omp task
                {
#pragma omp task
                    first = 1;
                }
            }
#pragma omp taskloop grainsize(1)
            for (int i = 0; i < N; i++)
                cells[i] = first;
#pragma omp taskloop reduction(+ : second)
            for (int i = 0; i < N; i++)
                second += cells[i];
#pragma omp taskgroup task_reduction(+ : second)
            for (int i = 0; i < N; i++) {
#pragma omp task in_reduction(+ : second)
                second += cells[i];
            }
#pragma omp task
            first = second;
        }
#pragma omp barrier
        EXPECT(first == 2 * N);
    }
    return cudaSuccess;
}

SCENARIO(what_each_thread_has_for_itself) {
    IN_A_TEAM {
        for (int i = 0; i < N; i++) {
#pragma omp task
            {
                int own = i;
                add_through(&own, i);
                add_through(&scratch, own);
#pragma omp critical
                first += own;
            }
#pragma omp task
            cells[omp_get_thread_num()] += i;
        }
    }
    EXPECT(first == N * (N - 1) && cells[0] + cells[1] == first / 2);
    return cudaSuccess;
}

// => 1 cudaSuccess: error race @far @far
SCENARIO(two_that_are_far_apart_and_late) {
    IN_A_TEAM {
        for (int i = 0; i < 17000; i++) {
#pragma omp task depend(inout : first)
            first++;
        }
        for (int i = 0; i <= 61; i++) {
#pragma omp task
            cells[i % 61] = i; // @far
        }
    }
    return cudaSuccess;
}

// => 2 cudaSuccess: warning unchecked
SCENARIO(more_than_are_kept_apart) {
    IN_A_TEAM {
        for (int i = 0; i < 2100; i++) {
#pragma omp task
            scratch = first;
        }
    }
    return cudaSuccess;
}

SCENARIO(any_number_that_follow_each_other) {
    IN_A_TEAM {
        first = fibonacci(11);
        for (int i = 0; i < 2100; i++) {
#pragma omp task depend(inout : first)
            first++;
#pragma omp task depend(in : first)
            cells[0] = first;
#pragma omp task depend(in : first)
            cells[1] = first;
        }
    }
    EXPECT(first == 89 + 2100);
    return cudaSuccess;
}

// Thread 1 is later in simulated time, so the first run gives it the lock last.
// => 1 cudaSuccess: error race @write @read
SCENARIO(a_lock_for_a_barrier) {
    EXPECT(!getenv("READS") || getchar() == '5');
#pragma omp parallel num_threads(2)
    {
        if (omp_get_thread_num() == 0)
            first = 1; // @write
        else
            usleep(1000);
#pragma omp critical
        cells[0]++;
        if (omp_get_thread_num() == 1)
            second = first; // @read
    }
    return cudaSuccess;
}

// => 1 cudaSuccess: error race @prepare @upload @enqueue; warning pageable-async-copy @upload
SCENARIO(a_pageable_copy_overtakes_a_host_function) {
    return upload_after_host_function(&first, false);
}

// => 0 cudaSuccess: warning pageable-async-copy @upload
SCENARIO(a_pinned_copy_or_a_wait_does_not) {
    int *pinned;
    MUST(cudaMallocHost(&pinned, sizeof *pinned));
    MUST(upload_after_host_function(pinned, false));
    return upload_after_host_function(&first, true);
}

SCENARIO(thrusts_own_copy_is_no_mistake) {
    int *memory;
    MUST(cudaMalloc(&memory, sizeof *memory));
    return fetch_as_thrust_does(memory);
}

static int *own_cell;
#pragma omp threadprivate(own_cell)

SCENARIO(tasks_may_use_what_a_threads_own_pointer_leads_to) {
#pragma omp parallel num_threads(2)
    {
        own_cell = (int *)malloc(sizeof(int));
#pragma omp single
        for (int i = 0; i < 4; i++) {
#pragma omp task
            cells[i] = *own_cell = i;
        }
        free(own_cell);
    }
    return cudaSuccess;
}

// => 1 cudaSuccess: error race @one_single @next_single
SCENARIO(two_singles_may_run_at_once) {
#pragma omp parallel num_threads(2)
    {
#pragma omp single nowait
        first = 1; // @one_single
#pragma omp single
        second = first; // @next_single
    }
    return cudaSuccess;
}

// => 1 cudaErrorNotPermitted: error call-in-host-function @forbidden
SCENARIO(a_host_function_may_not_call_cuda) {
    cudaError_t error = cudaSuccess;
    MUST(cudaLaunchHostFunc(0, wait_for_gpu, &error));
    MUST(cudaStreamSynchronize(0));
    return error;
}

static int own_place;
#pragma omp threadprivate(own_place)

SCENARIO(or_what_a_threads_own_index_leads_to) {
#pragma omp parallel num_threads(2)
    {
        own_place = omp_get_thread_num();
#pragma omp single
        for (int i = 0; i < 4; i++) {
#pragma omp task
            cells[own_place]++;
        }
    }
    return cudaSuccess;
}

SCENARIO(a_librarys_variables_are_the_threads_too) {
    std::once_flag once;
#pragma omp parallel num_threads(2)
#pragma omp single
    for (int i = 1; i < 4; i++) {
#pragma omp task
        {
            errno = 0;
            std::call_once(once, [] { cells[0] = 1; });
            cells[i] = cells[0] + errno;
        }
    }
    return cudaSuccess;
}

SCENARIO(a_host_function_may_wait_for_its_enqueuers_critical) {
    cudaHostFn_t count = [](void *) {
#pragma omp critical
        first++;
    };
#pragma omp critical
    {
        MUST(cudaLaunchHostFunc(0, count, NULL));
        first++;
    }
    MUST(cudaDeviceSynchronize());
    EXPECT(first == 2);
    return cudaSuccess;
}

SCENARIO(a_host_function_completes_a_detached_task) {
    detach_a_copy(false);
    EXPECT(first == 0x01010101);
    return cudaSuccess;
}

// => 1 cudaSuccess: error race @detached_copy @after_detached @detached_buffer
SCENARIO(a_detached_task_is_completed_too_soon) {
    detach_a_copy(true);
    return cudaSuccess;
}

// => 1 cudaSuccess: error race @write @read
SCENARIO(even_one_thread_may_run_them_in_any_order) {
#pragma omp parallel num_threads(1)
    {
#pragma omp task
        first = 1; // @write
#pragma omp task
        second = first; // @read
    }
    return cudaSuccess;
}

// => 1 : error deadlock @wait
SCENARIO(a_task_needs_its_makers_lock) {
    static omp_lock_t lock;
    omp_init_lock(&lock);
    IN_A_TEAM {
        omp_set_lock(&lock);
#pragma omp task
        omp_set_lock(&lock); // @wait
        omp_unset_lock(&lock);
    }
    return cudaSuccess;
}

// => 1 : error deadlock @wait
SCENARIO(or_its_mutex_unless_that_is_recursive) {
    static std::recursive_mutex recursive;
    static std::mutex plain;
    IN_A_TEAM {
        std::lock_guard<std::recursive_mutex> outer(recursive);
        plain.lock();
#pragma omp task
        {
            std::lock_guard<std::recursive_mutex> inner(recursive);
            plain.lock(); // @wait
        }
    }
    return cudaSuccess;
}

int main(int count, char **arguments) {
    int status = run_scenario(count, arguments);
    const char *grader = getenv("GRADER"); // test_projects.c wants a Ctrl-C
    if (grader && kill((pid_t)strtol(grader, NULL, 10), SIGINT) == 0)
        pause();
    return status;
}

#line 1 "/usr/include/thrust/fetch.h"
static cudaError_t fetch_as_thrust_does(const int *memory) {
    MUST(cudaMemcpyAsync(&first, memory, sizeof first, cudaMemcpyDefault));
    return cudaStreamSynchronize(0);
}
