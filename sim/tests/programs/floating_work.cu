// Work that OpenMP may give to any thread, at any time: tasks, sections and the chunks of a dynamic
// loop. See scenario.h. There is no thread-local variable here, so a second run holds tasks back.
#include "scenario.h"

#include <omp.h>
#include <pthread.h>
#include <semaphore.h>

#define IN_A_TEAM _Pragma("omp parallel num_threads(2)") _Pragma("omp single")

enum { N = 100 };

static int cells[N], first, second, count;
static int *memory[2];

__global__ void fill(int *to) {
    to[threadIdx.x] = 1; // @store
}

__global__ void wait_until_set(const volatile int *flag) {
    while (!*flag)
        continue;
}

static void fill_on(int gpu) {
    fill<<<1, N>>>(memory[gpu]); // @launch
}

static void allocate_on_both(void) {
    for (int gpu = 0; gpu < 2; gpu++) {
        MUST(cudaSetDevice(gpu));
        MUST(cudaMalloc(&memory[gpu], sizeof cells)); // @allocate
    }
}

static int count_up(int by) {
    int now;
#pragma omp critical
    now = count += by;
    return now;
}

// => 1 cudaSuccess: error race @write @read
SCENARIO(only_a_critical_comes_between_two_tasks) {
    IN_A_TEAM {
#pragma omp task depend(in : cells) depend(out : first)
        {
            first = 1; // @write
            count_up(1);
        }
#pragma omp task depend(in : cells, count)
        {
            count_up(1);
            second = first; // @read
        }
    }
    return cudaSuccess;
}

// => 1 cudaSuccess: error race @write @read
SCENARIO(or_between_a_task_and_its_maker) {
    IN_A_TEAM {
#pragma omp task
        {
            first = 1; // @write
            count_up(1);
        }
        count_up(1);
        second = first; // @read
    }
    return cudaSuccess;
}

SCENARIO(the_last_task_to_count_may_read_all) {
    IN_A_TEAM {
#pragma omp taskloop grainsize(1)
        for (int i = 0; i < N; i++) {
            cells[i] = i;
            if (count_up(1) == N)
                for (int k = 0; k < N; k++)
                    first += cells[k];
        }
        for (int i = 0; i < N; i++) {
#pragma omp task depend(inout : second)
            EXPECT(second++ == i && count_up(1) == N + i + 1);
        }
#pragma omp taskwait depend(in : second)
        EXPECT(second == N);
        for (int i = 0; i < 8; i++) {
#pragma omp task
            {
#pragma omp task
                cells[omp_get_thread_num()]++;
            }
            cells[omp_get_thread_num()]++;
        }
    }
    EXPECT(first == N * (N - 1) / 2 && cells[0] + cells[1] == 17);
    return cudaSuccess;
}

SCENARIO(ways_to_wait_for_a_task_that_is_held_back) {
    pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    pthread_cond_t condition = PTHREAD_COND_INITIALIZER;
    sem_t semaphore;
    int *flag;
    sem_init(&semaphore, false, 0);
    MUST(cudaHostAlloc(&flag, sizeof *flag, cudaHostAllocMapped));
    *flag = 0;
    IN_A_TEAM {
#pragma omp task
        count_up(1);
#pragma omp task
        while (count_up(0) == 0)
            continue;
#pragma omp taskwait
#pragma omp task
        __atomic_store_n(&first, 1, __ATOMIC_RELEASE);
        while (!__atomic_load_n(&first, __ATOMIC_ACQUIRE))
            continue;
#pragma omp task
        sem_post(&semaphore);
        sem_wait(&semaphore);
#pragma omp task
        {
            pthread_mutex_lock(&mutex);
            second = 1;
            pthread_cond_signal(&condition);
            pthread_mutex_unlock(&mutex);
        }
        pthread_mutex_lock(&mutex);
        while (!second)
            pthread_cond_wait(&condition, &mutex);
        pthread_mutex_unlock(&mutex);
#pragma omp task
        __atomic_store_n(flag, 1, __ATOMIC_RELEASE);
        wait_until_set<<<1, 1>>>(flag);
        MUST(cudaDeviceSynchronize());
    }
    return cudaSuccess;
}

// => 1 cudaSuccess: error wrong-device @launch
SCENARIO(a_task_does_not_inherit_its_makers_gpu) {
    allocate_on_both();
    IN_A_TEAM {
        MUST(cudaSetDevice(0));
#pragma omp task
        fill_on(0);
    }
    return cudaSuccess;
}

// => 1 cudaSuccess: error wrong-device @wait
SCENARIO(nor_that_of_the_task_before) {
    allocate_on_both();
    IN_A_TEAM {
#pragma omp task depend(out : memory)
        {
            MUST(cudaSetDevice(0));
            fill_on(0);
        }
#pragma omp task depend(in : memory)
        MUST(cudaDeviceSynchronize()); // @wait
    }
    return cudaSuccess;
}

SCENARIO(tasks_that_any_gpu_will_do_for) {
    int *managed;
    allocate_on_both();
    MUST(cudaMallocManaged(&managed, sizeof cells));
#pragma omp parallel num_threads(2)
    {
        MUST(cudaSetDevice(omp_get_thread_num()));
#pragma omp single
        {
#pragma omp task
            {
                int *own;
                MUST(cudaMalloc(&own, sizeof cells));
                fill<<<1, N>>>(own);
                MUST(cudaDeviceSynchronize());
            }
#pragma omp task
            {
                fill<<<1, N>>>(managed);
                MUST(cudaDeviceSynchronize());
            }
#pragma omp task
            fill_on(omp_get_thread_num());
        }
        MUST(cudaSetDevice(1));
#pragma omp single
#pragma omp task
        fill_on(1);
    }
    return cudaSuccess;
}

// => 1 cudaErrorIllegalAddress: error no-peer-access @store @launch @allocate
SCENARIO(section_i_need_not_run_on_thread_i) {
    cudaError_t error = cudaSuccess;
    allocate_on_both();
#pragma omp parallel num_threads(2)
    {
        MUST(cudaSetDevice(omp_get_thread_num()));
#pragma omp sections
        {
#pragma omp section
            {
                fill_on(0);
                error = cudaDeviceSynchronize();
            }
        }
    }
    return error;
}

// => 1 cudaSuccess: error race @buffer @buffer
SCENARIO(every_other_chunk_need_not_run_on_one_thread) {
#pragma omp parallel for schedule(dynamic) num_threads(2)
    for (int i = 0; i < 4; i++)
        cells[i % 2] = i; // @buffer
    return cudaSuccess;
}

SCENARIO(each_iteration_is_dealt_once) {
    for (int round = 0; round < 60; round++) {
        int start = round % 7, end = round * 37 % N, step = 1 + round % 4;
        __attribute__((unused)) int chunk = 1 + round % 5; // nvcc does not read the pragmas
        int last = -1;
        memset(cells, 0, sizeof cells);
#pragma omp parallel num_threads(1 + round % 3)
        {
#pragma omp for schedule(dynamic, chunk)
            for (int i = start; i < end; i += step)
                cells[i]++;
#pragma omp for schedule(dynamic, chunk) lastprivate(last)
            for (int i = 0; i <= end; i += step)
                last = i;
#pragma omp for schedule(guided, chunk)
            for (long i = -start; i > -end; i -= step)
                cells[-i]++;
#pragma omp for schedule(monotonic : dynamic, chunk)
            for (unsigned long long i = ~0ULL - start; i > ~0ULL - end; i -= step)
                cells[~0ULL - i]++;
#pragma omp for schedule(dynamic) reduction(task, + : count)
            for (int i = start; i < end; i += step)
                cells[i]++;
        }
        for (int i = start; i < end; i += step)
            cells[i] -= 4;
        for (int i = 0; i < N; i++)
            EXPECT(cells[i] == 0);
        EXPECT(last == end / step * step);
    }
    return cudaSuccess;
}

SCENARIO(the_current_gpu_tells_a_task_its_thread) {
    allocate_on_both();
#pragma omp parallel num_threads(2)
    {
        MUST(cudaSetDevice(omp_get_thread_num()));
#pragma omp single
        for (int i = 0; i < 4; i++) {
#pragma omp task
            {
                int gpu;
                MUST(cudaGetDevice(&gpu));
                fill_on(gpu);
                MUST(cudaDeviceSynchronize());
            }
        }
    }
    return cudaSuccess;
}

// => 1 cudaSuccess: error race @produce @consume
SCENARIO(asking_for_its_thread_does_not_put_a_task_first) {
    IN_A_TEAM {
#pragma omp task
        first = omp_get_thread_num(); // @produce
#pragma omp task
        second = first; // @consume
    }
    return cudaSuccess;
}

int main(int count, char **arguments) {
    return run_scenario(count, arguments);
}
