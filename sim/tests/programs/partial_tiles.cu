// CUB leaves the spare items of a partial tile unset, and computes with them. See scenario.h.
#include "scenario.h"

#include <cub/block/block_adjacent_difference.cuh>
#include <cub/block/block_load.cuh>
#include <cub/block/block_scan.cuh>
#include <cuda/std/functional>

enum { THREADS = 64, ITEMS = 4, VALID = 3 * THREADS + 1 };

__device__ int cells[VALID];

__global__ void scan(int valid) {
    using Scan = cub::BlockScan<int, THREADS>;
    __shared__ Scan::TempStorage room;
    int items[ITEMS];
    cub::LoadDirectBlocked((int)threadIdx.x, cells, items, valid);
    Scan(room).ExclusiveSum(items, items);
    for (int i = 0; i < ITEMS; i++)
        if (threadIdx.x * ITEMS + i < valid)
            cells[threadIdx.x * ITEMS + i] = items[i];
}

// NOLINTBEGIN(clang-analyzer-core.*): idle threads leave it unset
__global__ void scan_own_items(int loaded, int stored) {
    using Scan = cub::BlockScan<int, THREADS>;
    __shared__ Scan::TempStorage room;
    int item;
    if (threadIdx.x < loaded)
        item = cells[threadIdx.x];
    Scan(room).ExclusiveSum(item, item); // @scan
    if (threadIdx.x < stored)
        cells[threadIdx.x] = 2 * item;
}
// NOLINTEND(clang-analyzer-core.*)

__global__ void scan_in_groups(int valid) {
    enum { GROUP = 8 };
    using Scan = cub::WarpScan<int, GROUP>;
    __shared__ Scan::TempStorage rooms[THREADS / GROUP];
    int items[2], before, place = (int)threadIdx.x % GROUP;
    cub::LoadDirectBlocked(place, cells, items, valid);
    Scan(rooms[threadIdx.x / GROUP]).ExclusiveSum(items[0] + items[1], before);
    if (2 * place < valid)
        cells[THREADS + threadIdx.x] = before;
}

__global__ void sum_whole_tile(int valid) {
    int items[ITEMS];
    cub::LoadDirectBlocked((int)threadIdx.x, cells, items, valid);
    for (int item : items)
        atomicAdd(cells + VALID - 1, item); // @sum
}

// The library's own code subtracts two unwritten cells.
__global__ void subtract(const int *pair) {
    int items[] = {pair[0], pair[1]}; // @pair
    using Differences = cub::BlockAdjacentDifference<int, 1>;
    __shared__ Differences::TempStorage room;
    Differences(room).SubtractLeft(items, items, cuda::std::minus<int>());
    cells[0] = items[1];
}

static cudaError_t scan_own(int loaded, int stored) {
    int host[VALID];
    scan_own_items<<<1, THREADS>>>(loaded, stored);        // @launch
    return cudaMemcpyFromSymbol(host, cells, sizeof host); // @fetch
}

SCENARIO(an_exclusive_sum_leaves_out_an_idle_threads_item) {
    return scan_own(41, 41);
}

// => 1 cudaSuccess: error unwritten-value @scan @launch @fetch
SCENARIO(but_not_for_the_threads_after_it) {
    return scan_own(41, 43);
}

SCENARIO(each_group_of_a_warp_has_spare_items) {
    int host[VALID];
    scan_in_groups<<<1, THREADS>>>(9);
    return cudaMemcpyFromSymbol(host, cells, sizeof host);
}

SCENARIO(a_scan_takes_their_sum_away_again) {
    int host[VALID];
    scan<<<1, THREADS>>>(VALID);
    return cudaMemcpyFromSymbol(host, cells, sizeof host);
}

// => 1 cudaSuccess: error unwritten-value @sum @launch @fetch
SCENARIO(spare_items_go_into_a_sum) {
    int sum;
    sum_whole_tile<<<1, THREADS>>>(VALID - 1);                                      // @launch
    return cudaMemcpyFromSymbol(&sum, cells, sizeof sum, (VALID - 1) * sizeof sum); // @fetch
}

// => 1 cudaSuccess: error unwritten-value @pair @launch @fetch @new
SCENARIO(other_differences_do_not_cancel) {
    int *pair, difference;
    MUST(cudaMalloc(&pair, 2 * sizeof *pair));                          // @new
    subtract<<<1, 1>>>(pair);                                           // @launch
    return cudaMemcpyFromSymbol(&difference, cells, sizeof difference); // @fetch
}

int main(int count, char **arguments) {
    return run_scenario(count, arguments);
}
