// The GPU is chosen by counting ranks with the same host name. Every rank gets the whole field by a
// broadcast, halos travel by persistent requests, and the slabs come home in plain messages.
#include "diffusion.h"

#include "lab.h"
#include "plain_kernel.cuh"

#include <mpi.h>
#include <string.h>
#include <utility>
#include <vector>

struct Solver {
    Problem problem;
    int rank, ranks, plane, planes;
    float *now, *next, *staged; // staged: out below, out above, in from below, in from above
    cudaStream_t stream;
    std::vector<MPI_Request> requests;
};

static int first_plane(const Solver *s, int rank) {
    return rank == s->ranks ? s->problem.nz : rank * (s->problem.nz / s->ranks);
}

static int neighbours_before(int rank, int ranks) {
    char name[MPI_MAX_PROCESSOR_NAME] = "";
    std::vector<char> names(ranks * sizeof name);
    int length, before = 0;
    MPI_Get_processor_name(name, &length);
    MPI_Allgather(name, sizeof name, MPI_CHAR, names.data(), sizeof name, MPI_CHAR, MPI_COMM_WORLD);
    for (int other = 0; other < rank; other++)
        before += strcmp(name, &names[other * sizeof name]) == 0;
    return before;
}

static void copy(const Solver *s, float *to, const float *from, size_t planes) {
    CUDA_CHECK(
        cudaMemcpyAsync(to, from, planes * s->plane * sizeof(float), cudaMemcpyDefault, s->stream));
}

Solver *solver_create(const Problem *problem, const float *initial, int ranks) {
    Solver *s = new Solver{*problem, 0, ranks, problem->nx * problem->ny};
    int gpus;
    MPI_Comm_rank(MPI_COMM_WORLD, &s->rank);
    CUDA_CHECK(cudaGetDeviceCount(&gpus));
    CUDA_CHECK(cudaSetDevice(gpus - 1 - neighbours_before(s->rank, ranks) % gpus));
    s->planes = first_plane(s, s->rank + 1) - first_plane(s, s->rank);
    CUDA_CHECK(cudaStreamCreateWithFlags(&s->stream, cudaStreamNonBlocking));
    CUDA_CHECK(cudaMalloc(&s->now, sizeof(float) * s->plane * (s->planes + 2)));
    CUDA_CHECK(cudaMalloc(&s->next, sizeof(float) * s->plane * (s->planes + 2)));
    CUDA_CHECK(cudaMallocHost(&s->staged, sizeof(float) * s->plane * 4));

    std::vector<float> field(grid_cells(problem));
    if (initial)
        field.assign(initial, initial + field.size());
    MPI_Bcast(field.data(), (int)field.size(), MPI_FLOAT, 0, MPI_COMM_WORLD);
    size_t bytes = field.size() * sizeof(float);
    CUDA_CHECK(cudaHostRegister(field.data(), bytes, cudaHostRegisterDefault));
    copy(s, s->now + s->plane, &field[(size_t)first_plane(s, s->rank) * s->plane], s->planes);
    CUDA_CHECK(cudaStreamSynchronize(s->stream));
    CUDA_CHECK(cudaHostUnregister(field.data()));

    for (int side = 0; side < 2; side++) {
        int other = s->rank + 2 * side - 1;
        if (other < 0 || other == ranks)
            continue;
        MPI_Request send, receive;
        MPI_Send_init(s->staged + side * s->plane, s->plane, MPI_FLOAT, other, 1, MPI_COMM_WORLD,
                      &send);
        MPI_Recv_init(s->staged + (2 + side) * s->plane, s->plane, MPI_FLOAT, other, 1,
                      MPI_COMM_WORLD, &receive);
        s->requests.insert(s->requests.end(), {send, receive});
    }
    return s;
}

void solver_advance(Solver *s, int steps) {
    size_t plane = s->plane;
    for (int step = 0; step < steps; step++) {
        copy(s, s->staged, s->now + plane, 1);
        copy(s, s->staged + plane, s->now + s->planes * plane, 1);
        CUDA_CHECK(cudaStreamSynchronize(s->stream));
        if (!s->requests.empty()) {
            MPI_Startall((int)s->requests.size(), s->requests.data());
            MPI_Waitall((int)s->requests.size(), s->requests.data(), MPI_STATUSES_IGNORE);
        }
        copy(s, s->now, s->staged + 2 * plane, 1);
        copy(s, s->now + (s->planes + 1) * plane, s->staged + 3 * plane, 1);
        diffuse_slab<<<slab_grid(&s->problem, s->planes), slab_block(), 0, s->stream>>>(
            s->now + plane, s->next + plane, s->problem, first_plane(s, s->rank));
        std::swap(s->now, s->next);
    }
}

void solver_fetch(Solver *s, float *field) {
    std::vector<float> own((size_t)s->planes * s->plane);
    CUDA_CHECK(cudaStreamSynchronize(s->stream));
    CUDA_CHECK(cudaMemcpy(field ? field : own.data(), s->now + s->plane, own.size() * sizeof(float),
                          cudaMemcpyDeviceToHost));
    if (!field)
        MPI_Send(own.data(), (int)own.size(), MPI_FLOAT, 0, 2, MPI_COMM_WORLD);
    for (int got = 1; field && got < s->ranks; got++) {
        MPI_Status status;
        int count;
        MPI_Probe(got, 2, MPI_COMM_WORLD, &status);
        MPI_Get_count(&status, MPI_FLOAT, &count);
        MPI_Recv(field + (size_t)first_plane(s, got) * s->plane, count, MPI_FLOAT, got, 2,
                 MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
}

void solver_destroy(Solver *s) {
    for (MPI_Request &request : s->requests)
        MPI_Request_free(&request);
    CUDA_CHECK(cudaDeviceReset());
    delete s;
}
