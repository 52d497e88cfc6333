// CUB leaves the spare items of a partial tile unset, and computes with them. See scenario.h.
#include "scenario.h"

#include <cub/block/block_load.cuh>
#include <cub/block/block_scan.cuh>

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

SCENARIO(a_scan_takes_their_sum_away_again) {
    int host[VALID];
    scan<<<1, THREADS>>>(VALID);
    return cudaMemcpyFromSymbol(host, cells, sizeof host);
}

int main(int count, char **arguments) {
    return run_scenario(count, arguments);
}
