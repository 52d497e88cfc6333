// What the MPI test programs share. Their buffers are on the GPU if the argument is "device".
#ifndef HALOLAB_SIM_MPI_TESTS_RANKS_H
#define HALOLAB_SIM_MPI_TESTS_RANKS_H

#include <initializer_list>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define WORLD MPI_COMM_WORLD
#define EXPECT(...) expect((__VA_ARGS__), #__VA_ARGS__, __LINE__)

typedef std::initializer_list<int> Values;

static int rank, ranks, left, right;
static bool on_device;

static inline void expect(bool holds, const char *condition, int line) {
    if (!holds) {
        fprintf(stderr, "rank %d, line %d: not so: %s\n", rank, line, condition);
        _Exit(3);
    }
}

static inline void start(int count, char **arguments) {
    int provided;
    MPI_Init_thread(&count, &arguments, MPI_THREAD_MULTIPLE, &provided);
    MPI_Comm_rank(WORLD, &rank);
    MPI_Comm_size(WORLD, &ranks);
    left = (rank + ranks - 1) % ranks;
    right = (rank + 1) % ranks;
    on_device = count > 1 && strcmp(arguments[1], "device") == 0;
}

static inline int finish(void) {
    MPI_Finalize();
    if (rank == 0)
        printf("done");
    return 0;
}

// Never freed.
static inline int *copy_of(const int *values, size_t count) {
    int *buffer;
    size_t bytes = count * sizeof *buffer;
    EXPECT((on_device ? cudaMalloc(&buffer, bytes) : cudaMallocHost(&buffer, bytes)) ==
           cudaSuccess);
    cudaMemcpy(buffer, values, bytes, cudaMemcpyDefault);
    cudaDeviceSynchronize();
    return buffer;
}

static inline int *buffer_of(Values values) {
    return copy_of(values.begin(), values.size());
}

static inline bool holds(const int *buffer, Values values) {
    int found[16];
    cudaMemcpy(found, buffer, values.size() * sizeof *found, cudaMemcpyDefault);
    return memcmp(found, values.begin(), values.size() * sizeof *found) == 0;
}

#endif
