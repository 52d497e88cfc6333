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

SCENARIO(a_scan_takes_their_sum_away_again) {
    int host[VALID];
    scan<<<1, THREADS>>>(VALID);
    return cudaMemcpyFromSymbol(host, cells, sizeof host);
}

int main(int count, char **arguments) {
    return run_scenario(count, arguments);
}
