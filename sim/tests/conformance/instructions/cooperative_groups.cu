// Cooperative groups: blocks, tiles, partitions, and a whole grid in a cooperative launch.
#include "../conformance.h"

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

namespace cg = cooperative_groups;

__global__ void block_group(uint32_t *out, const uint32_t *in) {
    __shared__ uint32_t values[48];
    cg::thread_block block = cg::this_thread_block();
    uint32_t rank = block.thread_rank();
    values[rank] = in[rank];
    block.sync();
    out[48 * block.group_index().x + rank] = values[block.size() - 1 - rank];
}

__global__ void tiles(uint32_t *out, const uint32_t *in) {
    cg::thread_block_tile<32> warp = cg::tiled_partition<32>(cg::this_thread_block());
    cg::thread_block_tile<8> tile = cg::tiled_partition<8>(warp);
    uint32_t value = in[threadIdx.x] % 100;
    out += 6 * threadIdx.x;
    out[0] = tile.meta_group_rank() << 4 | tile.thread_rank();
    out[1] = tile.shfl_down(value, 2);
    out[2] = tile.ballot(value & 1);
    out[3] = cg::reduce(tile, value, cg::plus<uint32_t>());
    out[4] = cg::reduce(warp, value, cg::greater<uint32_t>());
    out[5] = cg::inclusive_scan(warp, value);
}

__global__ void partitions(uint32_t *out, const uint32_t *in) {
    cg::thread_block_tile<32> warp = cg::tiled_partition<32>(cg::this_thread_block());
    uint32_t value = in[threadIdx.x] % 100;
    cg::coalesced_group group = cg::labeled_partition(warp, (int)(value % 3));
    out += 3 * threadIdx.x;
    out[0] = group.size() << 8 | group.thread_rank();
    out[1] = group.shfl(value, 0);
    out[2] = cg::reduce(group, value, cg::plus<uint32_t>());
}

// Which lanes run together is not fixed, but the total is.
__global__ void aggregated_count(uint32_t *out, const uint32_t *in) {
    if (in[threadIdx.x] & 1) {
        cg::coalesced_group active = cg::coalesced_threads();
        if (active.thread_rank() == 0)
            atomicAdd(out, active.size());
    }
}

// In each round a thread reads what another block wrote in the round before.
__global__ void grid_rounds(uint32_t *out, const uint32_t *in) {
    cg::grid_group grid = cg::this_grid();
    uint32_t rank = grid.thread_rank(), size = grid.size(), value = in[rank];
    for (int round = 0; round < 4; round++) {
        out[rank] = value;
        grid.sync();
        value = 3 * value + out[(rank + 100) % size];
        grid.sync();
    }
    out[rank] = value;
}

__global__ void grid_is_valid(uint32_t *out, const uint32_t *) {
    out[0] = cg::this_grid().is_valid();
}

static cudaError_t launch_together(void (*kernel)(uint32_t *, const uint32_t *), dim3 blocks,
                                   dim3 threads, uint32_t *out) {
    const uint32_t *in = input_words();
    void *arguments[] = {&out, &in};
    return cudaLaunchCooperativeKernel((const void *)kernel, blocks, threads, arguments);
}

int main(void) {
    RUN(block_group, 2, dim3(4, 4, 3), 4);
    RUN(tiles, 1, 64, 12);
    RUN(partitions, 1, 64, 12);
    RUN(aggregated_count, 1, 100, 1);
    RUN(grid_is_valid, 1, 1, 1);

    uint32_t *out = output_words();
    SHOW(launch_together(grid_is_valid, 1, 1, out));
    show_words("grid_is_valid", out, 1);
    SHOW(launch_together(grid_rounds, 12, 96, out));
    show_words("grid_rounds", out, 4);
    SHOW(launch_together(grid_rounds, dim3(2, 3, 2), dim3(8, 5), out));
    show_words("grid_rounds", out, 4);
    SHOW(launch_together(grid_is_valid, 265, 1024, out));
}
