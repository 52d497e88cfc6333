// Correct programs, which must get the right values and no finding.
#include "scenario.h"

#include <omp.h>
#include <pthread.h>
#include <semaphore.h>
#include <sys/wait.h>
#include <unistd.h>

enum { GPUS = 4, MANY = 100000 };

__constant__ int constant;
__managed__ int total = 5;

__global__ void add(int *memory, int amount) {
    *memory += amount;
}

__global__ void chase(const int *cells, int *end, int hops) {
    int at = 0;
    for (int hop = 0; hop < hops; hop++)
        at += cells[at] + 1024;
    *end = at;
}

__global__ void add_constant(int *memory) {
    *memory += constant;
}

__global__ void add_to_total(void) {
    total += 1;
}

__global__ void nap(void) {
    __nanosleep(1000000);
}

__global__ void use_heap(int *sum, int rounds) {
    for (int i = 0; i < rounds; i++) {
        int *volatile memory = (int *)malloc(4);
        *memory = 1;
        *sum += *memory;
        free(memory);
    }
}

static int *holding(int device, int value) {
    int *memory;
    MUST(cudaSetDevice(device));
    MUST(cudaMalloc(&memory, sizeof value));
    MUST(cudaMemcpy(memory, &value, sizeof value, cudaMemcpyHostToDevice));
    MUST(cudaDeviceSynchronize());
    return memory;
}

static int value_of(const int *memory) {
    int value;
    MUST(cudaMemcpy(&value, memory, sizeof value, cudaMemcpyDeviceToHost));
    return value;
}

// Each GPU adds to the memory of every peer it can reach, and copies to every other.
static cudaError_t use_peers(int linked_pairs) {
    int linked = 0;
    for (int pair = 0; pair < GPUS * GPUS; pair++) {
        int self = pair / GPUS, peer = pair % GPUS, can;
        int *remote = holding(peer, 0), *local = holding(self, 100 + pair);
        MUST(cudaDeviceCanAccessPeer(&can, self, peer));
        if (can)
            MUST(cudaDeviceEnablePeerAccess(peer, 0));
        MUST(cudaMemcpyPeer(remote, peer, local, self, sizeof(int)));
        if (can) {
            EXPECT(cudaDeviceEnablePeerAccess(peer, 0) == cudaErrorPeerAccessAlreadyEnabled);
            add<<<1, 1>>>(remote, 1000);
        }
        EXPECT(value_of(remote) == 100 + pair + 1000 * can);
        linked += can;
    }
    EXPECT(linked == 2 * linked_pairs);
    return cudaDeviceSynchronize();
}

static void *drive_one_gpu(void *number) {
    int device = (int)(size_t)number, current;
    MUST(cudaGetDevice(&current));
    int *memory = holding(device, device);
    for (int i = 0; i < 200; i++)
        add<<<1, 1, 0, cudaStreamPerThread>>>(memory, 10);
    EXPECT(value_of(memory) == 2000 + device);
    MUST(cudaFree(memory));
    return (void *)(size_t)current;
}

static cudaEvent_t start, stop;

static void time_a_nap(void) {
    MUST(cudaEventCreate(&start));
    MUST(cudaEventCreate(&stop));
    MUST(cudaEventRecord(start));
    nap<<<1, 1>>>();
    MUST(cudaEventRecord(stop));
}

static void *wait_for_stop(void *) {
    MUST(cudaEventSynchronize(stop));
    return NULL;
}

static void post(void *semaphore) {
    sem_post((sem_t *)semaphore);
}

static struct AtExit {
    int *memory;
    ~AtExit() {
        if (!memory)
            return;
        add<<<1, 1>>>(memory, 1);
        printf(" and %d", value_of(memory));
        MUST(cudaFree(memory));
    }
} at_exit;

SCENARIO(peers_on_nvlink) {
    return use_peers(6);
}

// sim: --machine pcie4
SCENARIO(peers_on_pcie) {
    return use_peers(1);
}

// sim: --machine pcie4-no-peer
SCENARIO(no_peers) {
    return use_peers(0);
}

// sim: --machine mixed
SCENARIO(unequal_peers) {
    return use_peers(1);
}

SCENARIO(constants_of_each_device) {
    int *memory[GPUS];
    for (int device = 0; device < GPUS; device++) {
        memory[device] = holding(device, 10);
        MUST(cudaMemcpyToSymbol(constant, &device, sizeof device));
    }
    for (int device = 0; device < GPUS; device++) {
        MUST(cudaSetDevice(device));
        add_constant<<<1, 1>>>(memory[device]);
        EXPECT(value_of(memory[device]) == 10 + device);
    }
    return cudaGetLastError();
}

SCENARIO(another_devices_stream_and_event) {
    cudaStream_t stream;
    cudaEvent_t ready;
    int *from = holding(1, 7);
    MUST(cudaStreamCreate(&stream));
    MUST(cudaEventCreate(&ready));
    int *to = holding(0, 0);
    MUST(cudaDeviceEnablePeerAccess(1, 0));
    MUST(cudaMemcpyPeerAsync(to, 0, from, 1, sizeof(int), stream));
    MUST(cudaEventRecord(ready, stream));
    MUST(cudaStreamWaitEvent(0, ready));
    add<<<1, 1>>>(to, 1);
    EXPECT(value_of(to) == 8);
    MUST(cudaEventQuery(ready));
    return cudaEventSynchronize(ready);
}

// sim: --machine pcie4-no-peer
SCENARIO(memory_that_every_device_reaches) {
    int *managed, *pinned;
    MUST(cudaMallocManaged(&managed, sizeof(int)));
    MUST(cudaMallocHost(&pinned, sizeof(int)));
    *managed = *pinned = 0;
    for (int device = 0; device < GPUS; device++) {
        MUST(cudaSetDevice(device));
        add<<<1, 1>>>(managed, device);
        add<<<1, 1>>>(pinned, 2);
        add_to_total<<<1, 1>>>();
        MUST(cudaDeviceSynchronize());
    }
    EXPECT(*managed == 6 && *pinned == 8 && total == 9);
    return cudaGetLastError();
}

SCENARIO(a_pthread_for_each_gpu) {
    pthread_t threads[GPUS];
    MUST(cudaSetDevice(2));
    for (size_t device = 0; device < GPUS; device++)
        EXPECT(pthread_create(&threads[device], NULL, drive_one_gpu, (void *)device) == 0);
    for (int device = 0; device < GPUS; device++) {
        void *first_device;
        EXPECT(pthread_join(threads[device], &first_device) == 0 && !first_device);
    }
    return cudaGetLastError();
}

SCENARIO(an_openmp_thread_for_each_gpu) {
#pragma omp parallel num_threads(GPUS)
    {
        EXPECT(omp_get_num_threads() == GPUS);
        drive_one_gpu((void *)(size_t)omp_get_thread_num());
    }
    return cudaGetLastError();
}

SCENARIO(timing_after_another_thread_has_waited) {
    pthread_t thread;
    float ms;
    time_a_nap();
    EXPECT(pthread_create(&thread, NULL, wait_for_stop, NULL) == 0);
    pthread_join(thread, NULL);
    return cudaEventElapsedTime(&ms, start, stop);
}

SCENARIO(timing_after_a_host_function_has_signalled) {
    sem_t done;
    float ms;
    sem_init(&done, 0, 0);
    time_a_nap();
    MUST(cudaLaunchHostFunc(0, post, &done));
    sem_wait(&done);
    return cudaEventElapsedTime(&ms, start, stop);
}

SCENARIO(a_reset_spares_other_devices_and_pools) {
    size_t before, after;
    int *other = holding(1, 3), *pooled;
    MUST(cudaSetDevice(0));
    MUST(cudaMemGetInfo(&before, NULL));
    holding(0, 0);
    MUST(cudaMallocAsync(&pooled, sizeof(int), 0));
    MUST(cudaMemsetAsync(pooled, 0, sizeof(int), 0));
    MUST(cudaDeviceReset());
    EXPECT(value_of(pooled) == 0 && value_of(other) == 3);
    MUST(cudaFree(pooled));
    MUST(cudaMemGetInfo(&after, NULL));
    EXPECT(after == before);
    return cudaFree(other);
}

// => 0 cudaErrorMemoryAllocation: warning old-error @fail @check
SCENARIO(huge_buffers_until_the_gpu_is_full) {
    size_t count = (size_t)15 << 30, bytes = count * sizeof(int);
    int *memory, *more;
    MUST(cudaMalloc(&memory, bytes));
    int *last = memory + count - 1;
    MUST(cudaMemset(last, 0, sizeof *last));
    add<<<1, 1>>>(last, 7);
    add<<<1, 1>>>(last - 1, 7); // never written, and never used
    EXPECT(value_of(last) == 7);
    EXPECT(cudaMalloc(&more, bytes) == cudaErrorMemoryAllocation); // @fail
    MUST(cudaFree(memory));
    MUST(cudaMalloc(&more, bytes));
    return cudaGetLastError(); // @check
}

SCENARIO(a_gpu_filled_in_pieces) {
    int *memory, pieces = 0;
    while (cudaMalloc(&memory, 16 << 20) == cudaSuccess)
        pieces++;
    EXPECT(pieces == (81079 - 525) / 16);
    return cudaDeviceSynchronize();
}

// More than the mappings that Linux allows a process.
SCENARIO(many_buffers) {
    static int *device[MANY], *pinned[MANY / 2];
    for (int i = 0; i < MANY; i++)
        MUST(cudaMalloc(&device[i], 4));
    for (int i = 0; i < MANY / 2; i++)
        MUST(cudaMallocHost(&pinned[i], 4));
    *pinned[MANY / 2 - 1] = 0;
    MUST(cudaMemset(device[78], 0xff, 4));
    MUST(cudaMemcpy(device[77], pinned[MANY / 2 - 1], 4, cudaMemcpyHostToDevice));
    EXPECT(value_of(device[77]) == 0 && value_of(device[78]) == -1);
    return cudaDeviceReset();
}

SCENARIO(many_buffers_in_a_kernel) {
    int *sum = holding(0, 0);
    use_heap<<<1, 1>>>(sum, 2000);
    EXPECT(value_of(sum) == 2000);
    return cudaGetLastError();
}

// These also fill the trace.
SCENARIO(many_streams_events_and_launches) {
    int *sum = holding(0, 0);
    for (int i = 0; i < MANY; i++) {
        cudaStream_t stream;
        cudaEvent_t done;
        MUST(cudaStreamCreate(&stream));
        MUST(cudaEventCreate(&done));
        add<<<1, 1, 0, stream>>>(sum, 1);
        MUST(cudaEventRecord(done, 0));
    }
    EXPECT(value_of(sum) == MANY);
    return cudaDeviceSynchronize();
}

SCENARIO(a_child_after_the_first_call) {
    int *memory = holding(0, 4), status;
    pid_t child = fork();
    if (child == 0)
        exit(cudaMalloc(&memory, 4) != cudaErrorInitializationError);
    EXPECT(waitpid(child, &status, 0) == child && status == 0 && value_of(memory) == 4);
    return cudaGetLastError();
}

SCENARIO(a_child_before_the_first_call) {
    int status;
    pid_t child = fork();
    EXPECT(value_of(holding(child == 0, 4)) == 4);
    if (child == 0)
        exit(0);
    EXPECT(waitpid(child, &status, 0) == child && status == 0);
    return cudaGetLastError();
}

__global__ void clear(int *values) {
    values[blockIdx.x * blockDim.x + threadIdx.x] = 0;
}

// => 0 cudaSuccess: warning remote-kernel @launch @allocate
SCENARIO(a_peer_is_nearer_than_the_host) {
    enum { COUNT = 1 << 20 };
    int *places[3];
    float ms[3];
    cudaEvent_t start, stop;
    MUST(cudaSetDevice(1));
    MUST(cudaMalloc(&places[1], COUNT * sizeof(int))); // @allocate
    MUST(cudaSetDevice(0));
    MUST(cudaMalloc(&places[0], COUNT * sizeof(int)));
    MUST(cudaMallocHost(&places[2], COUNT * sizeof(int)));
    MUST(cudaDeviceEnablePeerAccess(1, 0));
    MUST(cudaEventCreate(&start));
    MUST(cudaEventCreate(&stop));
    for (int i = 0; i < 3; i++) {
        MUST(cudaEventRecord(start));
        clear<<<COUNT / 256, 256>>>(places[i]); // @launch
        MUST(cudaEventRecord(stop));
        MUST(cudaEventSynchronize(stop));
        MUST(cudaEventElapsedTime(&ms[i], start, stop));
    }
    EXPECT(ms[0] < ms[1] && 2 * ms[1] < ms[2]); // simulated, so the same on every run
    for (int i = 0; i < 3; i++) {
        MUST(cudaEventRecord(start));
        chase<<<1, 1>>>(places[i], places[0] + 1, 100);
        MUST(cudaEventRecord(stop));
        MUST(cudaEventSynchronize(stop));
        MUST(cudaEventElapsedTime(&ms[i], start, stop));
    }
    EXPECT(ms[0] < ms[1] && ms[1] < ms[2]);
    return cudaGetLastError();
}

// The simulator stands between the program and libgomp for all of these.
SCENARIO(every_openmp_construct_still_works) {
    long sum = 0, in_order = 0, locked = 0, tasks = 0, sections = 0;
    long double wide = 0;
    omp_lock_t lock;
    omp_init_lock(&lock);
    omp_set_max_active_levels(2);
#pragma omp parallel for num_threads(3) schedule(dynamic, 7) reduction(+ : sum)
    for (int i = 0; i < 1000; i++)
        sum += i;
#pragma omp parallel num_threads(3)
    {
        int copied;
#pragma omp single copyprivate(copied)
        copied = 5;
#pragma omp for ordered schedule(guided)
        for (int i = 1; i < 7; i++)
#pragma omp ordered
            in_order = 10 * in_order + i;
#pragma omp parallel num_threads(2)
        {
            omp_set_lock(&lock);
            locked += copied;
            omp_unset_lock(&lock);
#pragma omp barrier
#pragma omp atomic
            wide += 1;
        }
#pragma omp task
#pragma omp critical(named)
        tasks++;
    }
#pragma omp parallel sections num_threads(2) reduction(+ : sections)
    {
#pragma omp section
        sections += value_of(holding(0, 1));
#pragma omp section
        sections += value_of(holding(1, 2));
    }
    EXPECT(sum == 499500 && in_order == 123456 && locked == 30 && wide == 6);
    EXPECT(tasks == 3 && sections == 3);
    return cudaGetLastError();
}

// => 0 cudaSuccess and 42:
SCENARIO(calls_after_main) {
    at_exit.memory = holding(1, 41);
    return cudaGetLastError();
}

int main(int count, char **arguments) {
    return run_scenario(count, arguments);
}
