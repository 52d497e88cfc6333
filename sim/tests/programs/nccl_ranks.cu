// NCCL's findings that take several processes. See scenario.h.
#include "scenario.h"

#include <mpi.h>
#include <mutex>
#include <nccl.h>
#include <poll.h>
#include <semaphore.h>
#include <thread>

enum { N = 64 };

static int rank, ranks, *buffer;
static ncclComm_t comm;

__global__ void add_one(int *to) {
    to[threadIdx.x]++;
}

static void set_up(bool shares_id = true) {
    ncclUniqueId id = {};
    int gpus;
    MUST(cudaGetDeviceCount(&gpus));
    MUST(cudaSetDevice(rank % gpus));
    MUST(cudaMalloc(&buffer, 2 * N * sizeof(int))); // @buffer
    ncclGetUniqueId(&id);
    if (shares_id)
        MPI_Bcast(&id, sizeof id, MPI_BYTE, 0, MPI_COMM_WORLD);
    ncclCommInitRank(&comm, ranks, id, rank); // @init
}

static void send(void) {
    ncclSend(buffer, N, ncclInt, 1 - rank, comm, 0); // @send
}

static void receive(void) {
    ncclRecv(buffer + N, N, ncclInt, 1 - rank, comm, 0);
}

static void sum(int count) {
    MUST(cudaMemset(buffer, 0, N * sizeof(int)));
    ncclAllReduce(buffer, buffer, count, ncclInt, ncclSum, comm, 0); // @sum
}

static void connect(void) {
    ncclGroupStart();
    send();
    receive();
    ncclGroupEnd();
}

static cudaError_t barrier_between_send_and_receive(void) {
    if (rank == 0)
        send();
    MPI_Barrier(MPI_COMM_WORLD); // @between
    if (rank == 1)
        receive();
    return cudaDeviceSynchronize();
}

// sim: --ranks 2
// => 1 : error deadlock @send @between @send
SCENARIO(the_first_send_holds_up_the_host) {
    set_up();
    return barrier_between_send_and_receive();
}

// sim: --ranks 2
SCENARIO(a_later_one_does_not) {
    set_up();
    connect();
    return barrier_between_send_and_receive();
}

// sim: --ranks 2
// => 1 : error deadlock @send @send @wait @wait
SCENARIO(both_send_first) {
    set_up();
    connect();
    send();
    receive();
    return cudaDeviceSynchronize(); // @wait
}

// sim: --ranks 2
// => 1 : error deadlock @sum @barrier @wait
SCENARIO(one_waits_for_its_gpu_and_one_in_mpi) {
    set_up();
    sum(N);
    if (rank == 0)
        sum(N);
    MUST(cudaDeviceSynchronize()); // @wait
    MPI_Barrier(MPI_COMM_WORLD);   // @barrier
    return cudaSuccess;
}

// sim: --ranks 2
// => 1 : error deadlock @sum @take @wait
SCENARIO(one_thread_waits_for_its_gpu_and_one_in_mpi) {
    set_up();
    sum(N);
    MUST(cudaDeviceSynchronize());
    if (rank == 0) {
        sum(N);
        std::thread([] { cudaDeviceSynchronize(); }).detach(); // @wait
    }
    MPI_Recv(NULL, 0, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE); // @take
    return cudaSuccess;
}

// sim: --ranks 2
// => 1 : error deadlock @init @init
SCENARIO(each_makes_an_id_of_its_own) {
    set_up(false);
    return cudaSuccess;
}

// sim: --ranks 2 --machine single
// => 1 cudaSuccess: error shared-gpu @init
SCENARIO(both_are_on_one_gpu) {
    set_up();
    return cudaSuccess;
}

// sim: --ranks 2
// => 1 cudaSuccess: error mismatched-collective @sum @sum
SCENARIO(counts_differ) {
    set_up();
    sum(N - rank);
    return cudaDeviceSynchronize();
}

// sim: --ranks 2
// => 1 cudaSuccess: error unwritten-value @send @fetch @buffer
SCENARIO(an_unwritten_value_changes_rank) {
    int value;
    set_up();
    if (rank == 0) {
        send();
        return cudaDeviceSynchronize();
    }
    MUST(cudaMemset(buffer, 0, 2 * N * sizeof(int)));
    receive();
    add_one<<<1, N>>>(buffer + N);
    return cudaMemcpy(&value, buffer + N, sizeof value, cudaMemcpyDefault); // @fetch
}

// sim: --ranks 2
SCENARIO(each_sees_only_its_own_gpu) {
    setenv("CUDA_VISIBLE_DEVICES", rank ? "3" : "1", true);
    set_up();
    sum(N);
    return cudaDeviceSynchronize();
}

// Each node has a pair, whose link is as quick as the other's.
// sim: --ranks 4 --machine cluster
SCENARIO(timers_agree_on_every_node) {
    enum { BYTES = 1 << 20 };
    float took, least, most;
    cudaEvent_t start, end;
    set_up();
    MUST(cudaMalloc(&buffer, BYTES));
    MUST(cudaEventCreate(&start));
    MUST(cudaEventCreate(&end));
    MUST(cudaEventRecord(start));
    if (rank % 2)
        ncclRecv(buffer, BYTES, ncclChar, rank - 1, comm, 0);
    else
        ncclSend(buffer, BYTES, ncclChar, rank + 1, comm, 0);
    MUST(cudaEventRecord(end));
    MUST(cudaEventSynchronize(end));
    MUST(cudaEventElapsedTime(&took, start, end));
    MPI_Allreduce(&took, &least, 1, MPI_FLOAT, MPI_MIN, MPI_COMM_WORLD);
    MPI_Allreduce(&took, &most, 1, MPI_FLOAT, MPI_MAX, MPI_COMM_WORLD);
    EXPECT(least > BYTES / 93e6 && most < 1.01 * least);
    return cudaSuccess;
}

// Every rank draws the same calls, and works out on the host what all the ranks should hold.
// sim: --ranks 3
SCENARIO(random_groups_match_a_model) {
    enum { RANKS = 3, PARTS = 4, PART = 1500, ROUNDS = 60 };
    static unsigned model[2][RANKS][PARTS][PART], got[PARTS][PART], (*held)[PARTS][PART];
    unsigned seed = 1;
    cudaStream_t streams[2];
    set_up();
    for (size_t i = 0; i < sizeof model / sizeof(unsigned); i++)
        ((unsigned *)model)[i] = rand_r(&seed);
    MUST(cudaMalloc(&held, 2 * sizeof got));
    for (int side = 0; side < 2; side++) {
        MUST(cudaStreamCreate(&streams[side]));
        MUST(cudaMemcpy(held[side], model[side][rank], sizeof got, cudaMemcpyDefault));
    }
    for (int round = 0, old = 0; round < ROUNDS; round++, old = !old) {
        ncclGroupStart();
        for (int part = 0; part < PARTS; part++) {
            int from = rand_r(&seed) % RANKS, to = rand_r(&seed) % RANKS;
            int count = rand_r(&seed) % (PART * (round + 1) / ROUNDS), kind = rand_r(&seed) % 4;
            cudaStream_t stream = streams[rand_r(&seed) % 2];
            unsigned *source = held[old][part], *target = held[!old][part];
            if (kind == 0)
                ncclAllReduce(source, target, count, ncclUint32, ncclSum, comm, stream);
            if (kind == 1)
                ncclBroadcast(source, target, count, ncclUint32, from, comm, stream);
            if (kind > 1 && rank == from)
                ncclSend(source, count, ncclUint32, to, comm, stream);
            if (kind > 1 && rank == to)
                ncclRecv(target, count, ncclUint32, from, comm, stream);
            for (int each = 0; each < RANKS; each++)
                for (int i = 0; i < count && (kind < 2 || each == to); i++)
                    model[!old][each][part][i] = kind ? model[old][from][part][i]
                                                      : model[old][0][part][i] +
                                                            model[old][1][part][i] +
                                                            model[old][2][part][i];
        }
        EXPECT(ncclGroupEnd() == ncclSuccess);
    }
    MUST(cudaMemcpy(got, held[0], sizeof got, cudaMemcpyDefault));
    EXPECT(memcmp(got, model[0][rank], sizeof got) == 0);
    return cudaSuccess;
}

// Rank 0 is in MPI while its GPU has to take part. The ranks are on two nodes.
// sim: --ranks 2 --machine cluster
SCENARIO(work_goes_on_behind_the_host) {
    set_up();
    sum(N);
    sum(N);
    if (rank == 1)
        MUST(cudaDeviceSynchronize());
    MPI_Barrier(MPI_COMM_WORLD);
    return cudaDeviceSynchronize();
}

// All of rank 0's threads sleep, one of them on a lock, until a slow rank lets its stream go on.
// sim: --ranks 2 --once
SCENARIO(a_lock_may_be_held_until_a_host_function_runs) {
    static std::mutex mutex;
    static sem_t summed;
    set_up();
    sum(N);
    MUST(cudaDeviceSynchronize());
    if (rank == 1)
        poll(NULL, 0, 1500);
    sum(N);
    sem_init(&summed, 0, 0);
    MUST(cudaLaunchHostFunc(
        0, [](void *) { sem_post(&summed); }, NULL));
    mutex.lock();
    std::thread other([] { std::lock_guard<std::mutex> held(mutex); });
    sem_wait(&summed);
    mutex.unlock();
    other.join();
    return cudaDeviceSynchronize();
}

int main(int count, char **arguments) {
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    if (rank > 0 && !freopen("/dev/null", "w", stdout))
        return 3;
    int status = run_scenario(count, arguments);
    MPI_Finalize();
    return status;
}
