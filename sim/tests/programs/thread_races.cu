// What orders threads, and what does not. See scenario.h.
#include "scenario.h"

#include <omp.h>
#include <pthread.h>
#include <semaphore.h>
#include <threads.h>

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <future>
#include <map>
#include <memory>
#include <mutex>
#include <shared_mutex>
#include <string>
#include <thread>
#include <vector>

enum { N = 64, BYTES = N * sizeof(int), THREADS = 4 };

__global__ void produce(int *to) {
    to[threadIdx.x] = 1; // @store
}

__global__ void check(const int *from) {
    if (from[threadIdx.x] < 0) // @load
        __trap();
}

static int *pinned(void) {
    int *memory;
    MUST(cudaMallocHost(&memory, BYTES)); // @pinned
    return (int *)memset(memory, 0, BYTES);
}

// Thread 0's kernel writes. Then `give` and `take` must put thread 1's read after it.
template <typename Give, typename Take> static cudaError_t hand_over(Give give, Take take) {
    int *memory = pinned();
#pragma omp parallel num_threads(2)
    if (omp_get_thread_num() == 0) {
        produce<<<1, N>>>(memory); // @first
        MUST(cudaDeviceSynchronize());
        give();
    } else {
        take();
        EXPECT(memory[0] >= 0); // @second
    }
    return cudaSuccess;
}

static void add_one(float *sum) {
#pragma omp atomic // @update
    *sum += 1;
}

static void barrier(void) {
#pragma omp barrier
}

static void nothing(void) {}

static int *first_value(void) {
    static std::vector<int> values(N, 7);
    return values.data();
}

static int read_first(void *memory) {
    return *(int *)memory; // @unseen
}

// => 1 cudaSuccess: error race @first @store @second @pinned
SCENARIO(nothing_between_threads) {
    return hand_over(nothing, nothing);
}

SCENARIO(an_openmp_barrier) {
    return hand_over(barrier, barrier);
}

// => 1 cudaSuccess: error race @first @store @second @pinned
SCENARIO(a_sum_orders_nothing) {
    static float sum;
    return hand_over([] { add_one(&sum); },
                     [] {
                         std::this_thread::sleep_for(std::chrono::milliseconds(20));
                         add_one(&sum);
                     });
}

SCENARIO(an_atomic_flag) {
    static int flag;
    return hand_over(
        [] {
#pragma omp atomic write
            flag = 1;
        },
        [] {
            for (int seen = 0; !seen;) {
#pragma omp atomic read
                seen = flag;
            }
        });
}

SCENARIO(an_atomic_count) {
    static std::atomic<int> done;
    return hand_over([] { done++; },
                     [] {
                         while (done.load() == 0)
                             continue;
                     });
}

SCENARIO(a_flag_in_a_critical_section) {
    static int flag;
    return hand_over(
        [] {
#pragma omp critical
            flag = 1;
        },
        [] {
            for (int seen = 0; !seen; std::this_thread::yield()) {
#pragma omp critical
                seen = flag;
            }
        });
}

SCENARIO(a_flag_under_a_tested_lock) {
    static omp_lock_t lock;
    static int flag;
    omp_init_lock(&lock);
    return hand_over(
        [] {
            omp_set_lock(&lock);
            flag = 1;
            omp_unset_lock(&lock);
        },
        [] {
            for (int seen = 0; !seen; std::this_thread::yield()) {
                if (!omp_test_lock(&lock))
                    continue;
                seen = flag;
                omp_unset_lock(&lock);
            }
        });
}

SCENARIO(a_semaphore) {
    static sem_t ready;
    sem_init(&ready, 0, 0);
    return hand_over([] { sem_post(&ready); }, [] { sem_wait(&ready); });
}

SCENARIO(a_condition_variable) {
    static std::mutex mutex;
    static std::condition_variable changed;
    static bool ready;
    return hand_over(
        [] {
            std::lock_guard<std::mutex> held(mutex);
            ready = true;
            changed.notify_all();
        },
        [] {
            std::unique_lock<std::mutex> held(mutex);
            changed.wait(held, [] { return ready; });
        });
}

SCENARIO(a_promise) {
    static std::promise<std::string> promise;
    static std::future<std::string> future = promise.get_future();
    return hand_over([] { promise.set_value(std::string(100, 'x')); },
                     [] { EXPECT(future.get()[99] == 'x'); });
}

// => 1 cudaSuccess: error race @first @store @second @load @pinned
SCENARIO(a_barrier_does_not_wait_for_a_gpu) {
    int *memory = pinned();
#pragma omp parallel num_threads(2)
    {
        MUST(cudaSetDevice(omp_get_thread_num()));
        if (omp_get_thread_num() == 0)
            produce<<<1, N>>>(memory); // @first
#pragma omp barrier
        if (omp_get_thread_num() == 1)
            check<<<1, N>>>(memory); // @second
    }
    return cudaSuccess;
}

// => 1 cudaSuccess: error race @first @store @second @load @pinned
SCENARIO(an_event_that_is_recorded_first_by_luck) {
    int *memory = pinned();
    cudaEvent_t done;
    MUST(cudaEventCreate(&done));
#pragma omp parallel num_threads(2)
    if (omp_get_thread_num() == 0) {
        produce<<<1, N>>>(memory); // @first
        MUST(cudaEventRecord(done));
    } else {
        std::this_thread::sleep_for(std::chrono::milliseconds(20));
        MUST(cudaSetDevice(1));
        MUST(cudaStreamWaitEvent(0, done));
        check<<<1, N>>>(memory); // @second
    }
    return cudaSuccess;
}

// => 2 cudaSuccess: warning possible-race @first @store @second @load @pinned
SCENARIO(an_event_that_another_thread_records_again) {
    int *memory = pinned();
    cudaEvent_t done;
    cudaStream_t streams[3];
    MUST(cudaEventCreate(&done));
    for (cudaStream_t &stream : streams)
        MUST(cudaStreamCreate(&stream));
    produce<<<1, N, 0, streams[0]>>>(memory); // @first
    MUST(cudaEventRecord(done, streams[0]));
#pragma omp parallel num_threads(2)
    if (omp_get_thread_num() == 0) {
        MUST(cudaEventRecord(done, streams[1]));
    } else {
        MUST(cudaStreamWaitEvent(streams[2], done));
        check<<<1, N, 0, streams[2]>>>(memory); // @second
    }
    return cudaSuccess;
}

// => 1 cudaSuccess: error race @update @second
SCENARIO(reading_a_sum_that_others_still_add_to) {
    float sum = 0;
#pragma omp parallel num_threads(THREADS)
    {
        add_one(&sum);
#pragma omp master
        EXPECT(sum >= 1); // @second
    }
    return cudaSuccess;
}

// => 1 cudaSuccess: error race @first @second
SCENARIO(a_single_with_no_wait) {
    int value = 0;
#pragma omp parallel num_threads(2)
    {
#pragma omp single nowait
        value = 1; // @first
#pragma omp master
        EXPECT(value >= 0); // @second
    }
    return cudaSuccess;
}

// => 1 cudaSuccess: error race @first @second @heap
SCENARIO(inside_the_standard_library) {
    std::vector<double> values(N);                                            // @heap
    std::thread other([&] { std::fill(values.begin(), values.end(), 1.0); }); // @first
    EXPECT(*std::max_element(values.data(), values.data() + N) >= 0);         // @second
    other.join();
    return cudaSuccess;
}

// => 1 cudaSuccess: error race @first @store @second @pinned
SCENARIO(two_sections) {
    int *memory = pinned();
#pragma omp parallel sections num_threads(2)
    {
#pragma omp section
        {
            produce<<<1, N>>>(memory); // @first
            MUST(cudaDeviceSynchronize());
        }
#pragma omp section
        EXPECT(memory[0] >= 0); // @second
    }
    return cudaSuccess;
}

// => 1 cudaSuccess: error race @first @first
SCENARIO(a_short_loop_with_a_dynamic_schedule) {
    static int sum;
#pragma omp parallel for schedule(dynamic) num_threads(2)
    for (int i = 0; i < 2; i++)
        sum += i; // @first
    return cudaSuccess;
}

// => 1 cudaSuccess: error race @first @first
SCENARIO(threads_share_the_variable_for_a_result) {
    int device;
#pragma omp parallel num_threads(2)
    MUST(cudaGetDevice(&device)); // @first
    return cudaSuccess;
}

SCENARIO(each_part_of_shared_work_is_done_once) {
    int done[N] = {0};
#pragma omp parallel num_threads(3)
    {
#pragma omp for schedule(guided, 2)
        for (unsigned long long i = 0; i < strlen("x") * N; i++)
            done[i]++;
#pragma omp for schedule(runtime)
        for (int i = N - 1; i >= 0; i--)
            done[i]++;
#pragma omp sections
        {
#pragma omp section
            done[0]++;
#pragma omp section
            done[1]++;
#pragma omp section
#pragma omp parallel sections
            {
#pragma omp section
                done[2]++;
#pragma omp section
                done[3]++;
            }
#pragma omp section
            done[4]++;
        }
    }
#pragma omp parallel for schedule(dynamic, 5) num_threads(3)
    for (int i = 5; i < N; i++)
        done[i]++;
    EXPECT(std::count(done, done + N, 3) == N);
    return cudaSuccess;
}

SCENARIO(openmps_other_constructs) {
    int cells[N] = {0}, sum = 0, last = 0, copied;
    float hot = 0;
#pragma omp parallel num_threads(THREADS) private(copied)
    {
#pragma omp single copyprivate(copied)
        copied = 2;
#pragma omp for schedule(dynamic) reduction(+ : sum) lastprivate(last)
        for (int i = 0; i < N; i++)
            sum += last = cells[i] = copied;
#pragma omp for ordered(1) schedule(static, 1)
        for (int i = 1; i < N; i++) {
#pragma omp ordered depend(sink : i - 1)
            cells[i] += cells[i - 1];
#pragma omp ordered depend(source)
        }
#pragma omp single
        {
#pragma omp task depend(out : sum) shared(sum)
            sum++;
#pragma omp task depend(inout : sum) shared(sum)
            sum++;
#pragma omp taskloop shared(cells)
            for (int i = 0; i < N; i++)
                cells[i]++;
        }
#pragma omp for
        for (int i = 0; i < 400000; i++)
            add_one(&hot);
    }
    EXPECT(sum == 2 * N + 2 && last == 2 && cells[N - 1] == 2 * N + 1 && hot == 400000);
    return cudaSuccess;
}

// Stacks and blocks pass from thread to thread, with nothing else between them.
SCENARIO(memory_that_is_used_again) {
    auto work = [] {
        for (int i = 0; i < 200; i++) {
            std::vector<int> values(i % 2 ? N : 100000, first_value()[i % N]);
            std::string text(N, 'a');
            text[1] = (char)values[0];
            char *grown = (char *)realloc(memset(malloc(N), 1, N), BYTES);
            grown[N] = grown[0];
            free(grown);
        }
    };
    auto waves = [&] {
        for (int wave = 0; wave < 5; wave++)
            std::thread(work).join();
    };
    std::thread one(waves), two(waves);
    one.join();
    two.join();
    return cudaSuccess;
}

SCENARIO(shared_objects_of_cplusplus) {
    static std::once_flag once;
    static int set_once;
    std::shared_mutex mutex;
    std::map<int, std::string> names;
    std::vector<std::future<int>> results;
    results.reserve(THREADS);
    auto shared = std::make_shared<std::vector<int>>(N, 1);
    for (int i = 0; i < THREADS; i++)
        results.push_back(std::async(std::launch::async, [&, shared, i] {
            std::call_once(once, [] { set_once = 1; });
            mutex.lock();
            names[i] = std::to_string(i) + std::string(N, ' ');
            mutex.unlock();
            std::shared_lock<std::shared_mutex> held(mutex);
            return set_once * (*shared)[i] * (names.begin()->second[1] == ' ');
        }));
    shared.reset();
    for (auto &result : results)
        EXPECT(result.get() == 1);
    return cudaSuccess;
}

SCENARIO(a_host_function_wakes_a_thread) {
    static sem_t ready;
    int *memory = pinned();
    sem_init(&ready, 0, 0);
    std::thread reader([&] {
        sem_wait(&ready);
        EXPECT(memory[0] == 1);
    });
    produce<<<1, N>>>(memory);
    MUST(cudaLaunchHostFunc(
        0, [](void *) { sem_post(&ready); }, NULL));
    reader.join();
    return cudaSuccess;
}

// => 2 cudaSuccess: warning possible-race @first @unseen
SCENARIO(a_thread_that_the_simulator_does_not_see_start) {
    static int value;
    value = 1; // @first
    thrd_t thread;
    EXPECT(thrd_create(&thread, read_first, &value) == thrd_success);
    EXPECT(thrd_join(thread, NULL) == thrd_success);
    return cudaSuccess;
}

int main(int count, char **arguments) {
    return run_scenario(count, arguments);
}
