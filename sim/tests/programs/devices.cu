// Which GPUs a program sees, and how well it spreads its work over them. See scenario.h.
#include "scenario.h"

#include <omp.h>

enum { GPUS = 4, BLOCKS = 256, THREADS = 256, CELLS = BLOCKS * THREADS, STEPS = 5 };

__global__ void halve(float *cells) {
    cells[blockIdx.x * blockDim.x + threadIdx.x] *= 0.5f;
}

__global__ void add_into(float *sums, const float *cells, int count) {
    unsigned at = blockIdx.x * blockDim.x + threadIdx.x;
    atomicAdd(&sums[at % count], cells[at]);
}

static void launch(float *cells) {
    halve<<<BLOCKS, THREADS>>>(cells); // @launch
}

static float *zeros(void) {
    float *cells;
    MUST(cudaMalloc(&cells, CELLS * sizeof(float))); // @allocate
    MUST(cudaMemset(cells, 0, CELLS * sizeof(float)));
    MUST(cudaDeviceSynchronize());
    return cells;
}

static int bus_of(int gpu) {
    int bus;
    MUST(cudaDeviceGetAttribute(&bus, cudaDevAttrPciBusId, gpu));
    return bus;
}

static void expect_gpus(const char *list, int wanted) {
    int count = -1;
    setenv("CUDA_VISIBLE_DEVICES", list, true);
    EXPECT(cudaGetDeviceCount(&count) == (wanted ? cudaSuccess : cudaErrorNoDevice));
    EXPECT(count == wanted);
}

static void step_under_a_lock(bool waits_inside) {
#pragma omp parallel num_threads(GPUS)
    {
        MUST(cudaSetDevice(omp_get_thread_num()));
        float *cells = zeros();
        for (int step = 0; step < STEPS; step++) {
#pragma omp critical
            {
                launch(cells);
                if (waits_inside)
                    MUST(cudaDeviceSynchronize()); // @locked_wait
            }
            MUST(cudaDeviceSynchronize());
        }
    }
}

static void step_each_gpu(bool waits_at_once) {
    float *cells[GPUS];
    for (int gpu = 0; gpu < GPUS; gpu++) {
        MUST(cudaSetDevice(gpu));
        cells[gpu] = zeros();
    }
    for (int turn = 0; turn < 2 * GPUS * STEPS; turn++) {
        MUST(cudaSetDevice(turn % GPUS));
        bool launches = turn / GPUS % 2 == 0;
        if (launches)
            launch(cells[turn % GPUS]);
        if (!launches || waits_at_once)
            MUST(cudaStreamSynchronize(0)); // @wait
    }
}

static void launch_from_a_team(int threads, bool chooses) {
#pragma omp parallel num_threads(threads)
    {
        if (chooses)
            MUST(cudaSetDevice(omp_get_thread_num()));
        launch(zeros());
    }
}

static float *managed_zeros(void) {
    float *cells;
    MUST(cudaMallocManaged(&cells, CELLS * sizeof(float))); // @managed
    memset(cells, 0, CELLS * sizeof(float));
    return cells;
}

static float milliseconds_on(int gpu, float *cells) {
    cudaEvent_t start, end;
    float milliseconds;
    MUST(cudaSetDevice(gpu));
    MUST(cudaEventCreate(&start));
    MUST(cudaEventCreate(&end));
    MUST(cudaEventRecord(start));
    launch(cells);
    MUST(cudaEventRecord(end));
    MUST(cudaEventSynchronize(end));
    MUST(cudaEventElapsedTime(&milliseconds, start, end));
    return milliseconds;
}

static void step_with_peer_copies(bool copies_at_once) {
    float *cells[GPUS], *inbox[GPUS];
    for (int gpu = 0; gpu < GPUS; gpu++) {
        MUST(cudaSetDevice(gpu));
        cells[gpu] = zeros();
        inbox[gpu] = zeros();
        MUST(cudaDeviceEnablePeerAccess((gpu + 1) % GPUS, 0));
    }
    for (int turn = 0; turn < 2 * GPUS * STEPS; turn++) {
        int gpu = turn % GPUS, next = (gpu + 1) % GPUS;
        bool launches = turn / GPUS % 2 == 0;
        MUST(cudaSetDevice(gpu));
        if (launches)
            launch(cells[gpu]);
        if (launches == copies_at_once)
            MUST(cudaMemcpyPeer(inbox[next], next, cells[gpu], gpu, 4)); // @peer_copy
    }
}

static void go_round_once(void) {
    for (int gpu = 0; gpu < GPUS; gpu++) {
        MUST(cudaSetDevice(gpu));
        launch(zeros());
        MUST(cudaDeviceSynchronize()); // @only_wait
    }
}

// sim: --machine mixed
SCENARIO(the_list_numbers_the_gpus) {
    cudaDeviceProp properties;
    int linked;
    expect_gpus("3,2,1,7,0", 3);
    expect_gpus("0", 3);
    MUST(cudaGetDeviceProperties(&properties, 0));
    EXPECT(strstr(properties.name, "L4") && bus_of(0) > bus_of(1) && bus_of(1) > bus_of(2));
    MUST(cudaDeviceCanAccessPeer(&linked, 1, 2));
    EXPECT(linked);
    MUST(cudaDeviceCanAccessPeer(&linked, 0, 1));
    EXPECT(!linked);
    launch(zeros());
    return cudaDeviceSynchronize();
}

// => 1 cudaErrorInvalidDevice: error no-such-device @choose
SCENARIO(a_gpu_by_its_number_in_the_node) {
    expect_gpus("2", 1);
    return cudaSetDevice(2); // @choose
}

// => 0 cudaErrorNoDevice: warning no-visible-gpu
SCENARIO(no_gpu_is_visible) {
    void *memory;
    expect_gpus("", 0);
    return cudaMalloc(&memory, 4);
}

// => 0 cudaSuccess: warning crowded-gpu @launch
SCENARIO(a_thread_for_each_gpu_and_none_chooses) {
    launch_from_a_team(GPUS, false);
    return cudaSuccess;
}

// => 0 cudaSuccess: warning crowded-gpu @launch
SCENARIO(only_the_main_thread_chooses) {
    MUST(cudaSetDevice(1));
    launch_from_a_team(GPUS, false);
    return cudaSuccess;
}

SCENARIO(each_thread_chooses) {
    launch_from_a_team(GPUS, true);
    return cudaSuccess;
}

SCENARIO(two_threads_choose_one_gpu_on_purpose) {
#pragma omp parallel num_threads(2)
    {
        MUST(cudaSetDevice(1));
        launch(zeros());
    }
    return cudaSuccess;
}

SCENARIO(a_program_for_one_gpu_has_threads) {
    launch_from_a_team(2, false);
    return cudaSuccess;
}

// => 0 cudaSuccess: warning remote-kernel @launch @allocate
SCENARIO(a_kernel_far_from_its_memory) {
    float *cells = zeros();
    MUST(cudaSetDevice(1));
    MUST(cudaDeviceEnablePeerAccess(0, 0));
    launch(cells);
    return cudaDeviceSynchronize();
}

// => 0 cudaSuccess: warning remote-kernel @far_sum @allocate
SCENARIO(only_the_sum_is_near) {
    float *cells = zeros();
    MUST(cudaSetDevice(1));
    MUST(cudaDeviceEnablePeerAccess(0, 0));
    add_into<<<BLOCKS, THREADS>>>(zeros(), cells, 1); // @far_sum
    return cudaDeviceSynchronize();
}

SCENARIO(a_kernel_may_gather_from_a_peer) {
    float *cells = zeros();
    MUST(cudaSetDevice(1));
    MUST(cudaDeviceEnablePeerAccess(0, 0));
    add_into<<<BLOCKS, THREADS>>>(zeros(), cells, CELLS / 16);
    return cudaDeviceSynchronize();
}

// => 0 cudaSuccess: warning gpus-take-turns @wait @launch
SCENARIO(a_wait_inside_the_loop_over_gpus) {
    step_each_gpu(true);
    return cudaSuccess;
}

// => 0 cudaSuccess: warning gpus-take-turns @locked_wait @launch
SCENARIO(a_wait_inside_a_critical) {
    step_under_a_lock(true);
    return cudaSuccess;
}

SCENARIO(a_wait_after_a_critical) {
    step_under_a_lock(false);
    return cudaSuccess;
}

SCENARIO(a_wait_after_the_loop_over_gpus) {
    step_each_gpu(false);
    return cudaSuccess;
}

// => 0 cudaErrorMemoryAllocation: warning old-error @fail @check
SCENARIO(an_old_error_is_blamed_on_a_kernel) {
    void *memory;
    EXPECT(cudaMalloc(&memory, 1ULL << 50) != cudaSuccess); // @fail
    launch(zeros());
    return cudaGetLastError(); // @check
}

SCENARIO(an_error_is_cleared_at_once) {
    void *memory;
    EXPECT(cudaMalloc(&memory, 1ULL << 50) != cudaSuccess);
    EXPECT(cudaGetLastError() == cudaErrorMemoryAllocation);
    launch(zeros());
    return cudaGetLastError();
}

// Each way across takes 256 KiB x 100 / (24 GB/s), which is 1.09 ms.
// sim: --machine pcie4-no-peer --scale 100
// => 0 cudaSuccess: warning migrating-memory @launch @managed
SCENARIO(managed_memory_changes_gpu) {
    float *cells = managed_zeros(), at_home = milliseconds_on(0, cells);
    for (int step = 1; step < STEPS; step++)
        EXPECT(fabs(milliseconds_on(step % 2, cells) - at_home - 2.18) < 0.1);
    EXPECT(fabsf(milliseconds_on(0, cells) - at_home) < 0.1f);
    return cudaSuccess;
}

// => 0 cudaSuccess: warning migrating-memory @launch @managed
SCENARIO(the_host_clears_it_in_every_step) {
    float *cells = managed_zeros();
    for (int step = 0; step < 2 * STEPS; step++) {
        milliseconds_on(0, cells);
        memset(cells, 0, CELLS * sizeof(float));
    }
    return cudaSuccess;
}

SCENARIO(the_host_reads_one_cell_in_every_step) {
    float *cells = managed_zeros();
    for (int step = 0; step < STEPS; step++)
        EXPECT(milliseconds_on(0, cells) > cells[0]);
    return cudaSuccess;
}

// => 0 cudaSuccess: warning gpus-take-turns @peer_copy @launch
SCENARIO(a_blocking_peer_copy_after_each_launch) {
    step_with_peer_copies(true);
    return cudaSuccess;
}

SCENARIO(peer_copies_after_all_launches) {
    step_with_peer_copies(false);
    return cudaSuccess;
}

// sim: --scale 10000
// => 0 cudaSuccess: warning gpus-take-turns @only_wait @launch
SCENARIO(one_round_that_is_all_the_work) {
    go_round_once();
    return cudaSuccess;
}

// sim: --scale 10000
SCENARIO(a_round_may_come_before_the_threads_work) {
    go_round_once();
    step_under_a_lock(false);
    return cudaSuccess;
}

// sim: --scale 10000
SCENARIO(a_round_may_time_each_gpu) {
    for (int gpu = 0; gpu < GPUS; gpu++) {
        cudaEvent_t end;
        MUST(cudaSetDevice(gpu));
        MUST(cudaEventCreate(&end));
        launch(zeros());
        MUST(cudaEventRecord(end));
        MUST(cudaEventSynchronize(end));
    }
    return cudaSuccess;
}

SCENARIO(one_short_round) {
    go_round_once();
    return cudaSuccess;
}

SCENARIO(tasks_with_a_reduction_do_not_take_turns) {
    int done = 0;
#pragma omp parallel num_threads(GPUS)
#pragma omp single
#pragma omp taskloop grainsize(1) reduction(+ : done)
    for (int task = 0; task < GPUS * STEPS; task++) {
        MUST(cudaSetDevice(task % GPUS));
        launch(zeros());
        MUST(cudaDeviceSynchronize());
        done++;
    }
    EXPECT(done == GPUS * STEPS);
    return cudaSuccess;
}

int main(int count, char **arguments) {
    return run_scenario(count, arguments);
}
