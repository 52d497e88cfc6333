format: 1
title: A solver of your own
source: poisson.cu
makefile: true
also_hand_in: [job.sbatch, report.md]
problem: poisson
machine: nvlink4
build_points: 5
run_size: {gpus: 4, nx: 256, ny: 256, sweeps: 20, check_every: 10}
leaderboard: true

# `gpus` counts those of all nodes together.
cases:
  - name: one GPU, one sweep
    points: 4
    size: {gpus: 1, nx: 37, ny: 13, sweeps: 1, check_every: 1, hot_corner: 1}
  - name: it stops at the tolerance
    points: 4
    size: {gpus: 1, nx: 30, ny: 21, sweeps: 12, check_every: 4, exponent: -20}
    also:
      - size: {gpus: 1, nx: 1031, ny: 38, sweeps: 3, check_every: 1, hot_corner: 2}
        hint: The largest change is a fall here, in the last interior cell.
  - name: it stops at max_sweeps
    points: 3
    size: {gpus: 1, nx: 20, ny: 9, sweeps: 7, check_every: 3, capped: 1, exponent: 20}
    also:
      - size: {gpus: 1, nx: 3, ny: 3, sweeps: 3, check_every: 1, capped: 1}
        hint: This domain has one interior cell. Its tolerance is 0, and no residual is below that.
      - size: {gpus: 1, nx: 4, ny: 65539, sweeps: 1, check_every: 5, capped: 1}
        hint: A launch has at most 65,535 blocks in y, and this domain has more rows than that.
  - name: two GPUs
    points: 4
    size: {gpus: 2, nx: 35, ny: 19, sweeps: 3, check_every: 3, hot_corner: 2}
    also:
      - size: {gpus: 2, nx: 65541, ny: 4, sweeps: 2, check_every: 1}
        machine: cluster-staged
        hint: Each GPU has one row here. It is so long that MPI_Send waits for its receive.
  - name: four GPUs with no peer access
    points: 4
    size: {gpus: 4, nx: 62, ny: 67, sweeps: 30, check_every: 5}
    hardware_size: {gpus: 4, nx: 4099, ny: 4096, sweeps: 30, check_every: 10}
    machine: pcie4-no-peer
    shows_technique: true
    also:
      - size: {gpus: 3, nx: 41, ny: 16, sweeps: 5, check_every: 5, hot_corner: 1}
        machine: random
        hint: This machine is drawn from the seed. Its GPUs differ, and only some pairs have peer access.
  - name: ten GPUs, a row or two each
    points: 3
    size: {gpus: 10, nx: 9, ny: 15, sweeps: 6, check_every: 2}
    hardware_size: {gpus: 3, nx: 13, ny: 6, sweeps: 6, check_every: 2}
    machine: summit
    hint: In a slab of one row, the first row is also the last.
  - name: two nodes, and a domain too large for one GPU
    stage: technique
    points: 8
    size: {gpus: 4, nx: 249, ny: 162, sweeps: 27, check_every: 9}
    machine: cluster-staged
    placement: round-robin
    # Three arrays of a slab need half of this, even with a pitch. Two of the domain do not fit.
    gpu_memory: 6 * output_bytes / gpus
    shows_technique: true
    hint: >-
      Each GPU has room for six arrays of its own slab, so it cannot hold the whole domain twice.
      This machine's MPI is not CUDA-aware, and its ranks go to the nodes round-robin.

technique:
  # A kernel that fuses several sweeps writes only the last of them.
  - name: every GPU computes its part
    points: 20
    blocks: true
    require:
      - {measure: idlest_gpu_bytes, at_least: output_bytes * sweeps / gpus / 24}
      - {measure: busiest_gpu_bytes, at_most: output_bytes * sweeps / gpus * 3.5}
      - measure: right_without_kernels
        at_most: 0.1
        hint: Kernels must do every sweep, and the host none.
    hint: >-
      Each GPU sweeps its own part of the domain, in memory from cudaMalloc or nvshmem_malloc. A rank
      chooses its GPU by its local rank.
  # Loading and saving move three or four arrays. Through the host, a sweep moves four rows for each
  # slab boundary. This allows twice as much.
  - name: only halos move between sweeps
    points: 15
    require:
      - {measure: moved_bytes, at_most: 9 * output_bytes + 8 * row_bytes * gpus * sweeps}
      - {measure: message_bytes, at_most: 4 * output_bytes * gpus + 4 * row_bytes * gpus * sweeps}
    hint: Slabs stay on their GPUs until the end. Reduce the residual there, and copy back one number.

speed:
  - name: speed on NVLink
    points: 10
    size: &timed {gpus: 4, nx: 128, ny: 1026, sweeps: 40, check_every: 10, capped: 1}
    scale: 512
    limit: &limit 3 * output_bytes / gpus / memory_rate
    limit_is: &limit_is reading u and f and writing u at the memory's bandwidth
    floor: 0.2
    full: 0.5
    hint: >-
      Make the kernel's accesses coalesced. Compute the residual only in the sweeps that are
      checked, with one atomic for each block. Overlap the exchange with the interior.
  - name: speed with no peer access
    points: 10
    size: *timed
    scale: 512
    machine: pcie4-no-peer
    limit: *limit
    limit_is: *limit_is
    floor: 0.25
    full: 0.65
    hint: Stage halos in pinned memory, and overlap the exchange with the interior.
  - name: speed on two nodes
    points: 10
    size: *timed
    scale: 512
    machine: cluster-staged
    limit: *limit
    limit_is: *limit_is
    floor: 0.25
    full: 0.65
    hint: Stage halos in pinned memory, and overlap the exchange with the interior.
