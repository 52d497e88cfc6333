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

# `gpus` counts those of all nodes together. `hot_x` and `hot_y` place the largest change.
cases:
  - name: one GPU, one sweep
    points: 4
    size: {gpus: 1, nx: 37, ny: 13, sweeps: 1, check_every: 1, hot_x: 1, hot_y: 1}
  - name: it stops at the tolerance
    points: 4
    size: {gpus: 1, nx: 30, ny: 21, sweeps: 12, check_every: 4, exponent: -20}
    also:
      - size: {gpus: 1, nx: 1031, ny: 38, sweeps: 3, check_every: 1, hot_x: 1029, hot_y: 36}
        hint: In this case, the cell that changes most is the last interior cell, and it gets smaller.
      - size: {gpus: 1, nx: 4, ny: 70000, sweeps: 1, check_every: 1}
        scale: 2 # for its longer time limit, which a warm-up needs here
        hint: >-
          This case has 70,000 rows. If a launch failed, remember that a grid has at most 65,535
          blocks in y.
  - name: it stops at max_sweeps
    points: 3
    size: {gpus: 1, nx: 20, ny: 9, sweeps: 7, check_every: 3, capped: 1, exponent: 20}
    also:
      - size: {gpus: 1, nx: 3, ny: 3, sweeps: 3, check_every: 1, capped: 1}
        hint: This case has one interior cell. Its tolerance is 0, and no residual is below that.
  # An even split has a slab boundary at the centre, along either axis. This case and the next put
  # the largest change on each side of it: in a slab at an end, and in one with two neighbours.
  - name: two GPUs
    points: 4
    size: {gpus: 2, nx: 35, ny: 19, sweeps: 3, check_every: 3, hot_x: 33, hot_y: 17}
    also:
      - size: {gpus: 2, nx: 12, ny: 12, sweeps: 1, check_every: 1, hot_x: 5, hot_y: 5}
        hint: &at_the_edge In this case, the cell that changes most lies next to another GPU's cells.
      - size: {gpus: 2, nx: 12, ny: 12, sweeps: 3, check_every: 5, capped: 1, hot_x: 6, hot_y: 6}
        hint: *at_the_edge
      - size: {gpus: 2, nx: 65541, ny: 4, sweeps: 2, check_every: 1}
        machine: cluster-staged
        hint: >-
          In this case, each GPU has one long row. If you use MPI_Send for it, that call waits for
          its receive.
  - name: four GPUs with no peer access
    points: 4
    size: {gpus: 4, nx: 62, ny: 67, sweeps: 30, check_every: 5}
    hardware_size: {gpus: 4, nx: 4099, ny: 4096, sweeps: 30, check_every: 10}
    machine: pcie4-no-peer
    shows_technique: true
    also:
      - size: {gpus: 4, nx: 22, ny: 22, sweeps: 1, check_every: 1, hot_x: 10, hot_y: 10}
        hint: *at_the_edge
      - size: {gpus: 4, nx: 22, ny: 22, sweeps: 1, check_every: 1, hot_x: 11, hot_y: 11}
        hint: *at_the_edge
      - size: {gpus: 3, nx: 41, ny: 16, sweeps: 5, check_every: 5, hot_x: 20, hot_y: 7}
        machine: random
        hint: This machine is chosen at random. Its GPUs differ, and only some pairs have peer access.
  - name: ten GPUs, a row or two each
    points: 3
    size: {gpus: 10, nx: 9, ny: 15, sweeps: 6, check_every: 2}
    hardware_size: {gpus: 3, nx: 13, ny: 6, sweeps: 6, check_every: 2}
    machine: summit
    hint: Some slabs have one row in this case, so their first row is also their last.
  - name: two nodes, and a domain too large for one GPU
    stage: technique
    points: 8
    size: {gpus: 4, nx: 249, ny: 162, sweeps: 27, check_every: 3}
    machine: cluster-staged
    placement: round-robin
    # Three arrays of a slab need half of this, even with a pitch. Two of the domain do not fit.
    gpu_memory: 6 * output_bytes / gpus
    shows_technique: true
    hint: >-
      In this case, each GPU has memory for only six times its slab. If you use MPI, it is not
      CUDA-aware here, and the ranks go to the nodes round-robin.

technique:
  # There is no upper bound, since a GPU that sweeps far more than its part runs out of memory above.
  - name: every GPU computes its part
    points: 20
    blocks: true
    require:
      # A launch that does many sweeps counts each cell once.
      - {measure: idlest_gpu_bytes, at_least: output_bytes * sweeps / gpus / 24}
      - measure: right_without_kernels
        at_most: 0
        hint: Kernels must do every sweep and find every residual. The host may only combine the GPUs' residuals.
      # A kernel that fuses several sweeps stores only the last of them.
      - measure: stored_bytes
        at_least: 0.7 * output_bytes * sweeps / check_every
        hint: Kernels must do every sweep. A kernel may fuse sweeps, but it must store the u of each checked one.
    hint: >-
      The cases look only at the output, which one GPU could compute alone. Each GPU must sweep its
      own part of the domain, in memory from cudaMalloc or nvshmem_malloc. A rank chooses its GPU by
      its local rank.
  # Loading and saving move three or four arrays. Through the host, a sweep moves four rows for each
  # slab boundary. This allows twice as much, and the halos of 100 sweeps that warm up.
  - name: only halos move between sweeps
    points: 15
    require:
      - measure: moved_bytes
        at_most: 9 * output_bytes + 4 * row_bytes * (gpus - 1) * (2 * sweeps + 100)
      - measure: message_bytes
        at_most: 4 * output_bytes * gpus + 2 * row_bytes * (gpus - 1) * (2 * sweeps + 100)
    hint: Slabs stay on their GPUs until the end. Reduce the residual there, and copy back one number.

speed:
  - name: speed on NVLink
    points: 10
    size: &timed {gpus: 4, nx: 128, ny: 1026, sweeps: 40, check_every: 10}
    scale: 512
    limit: &limit 3 * output_bytes / gpus / memory_rate
    limit_is: &limit_is reading u and f and writing u at the memory's bandwidth
    floor: 0.2
    full: 0.5
    hint: &speed_hint >-
      If a GPU idles, overlap the exchange with the interior, and stage any halos in pinned memory.
      If the slowest kernel finds the residual, launch it only in checked sweeps, and make one atomic
      for each block.
  - name: speed with no peer access
    points: 10
    size: *timed
    scale: 512
    machine: pcie4-no-peer
    limit: *limit
    limit_is: *limit_is
    floor: 0.25
    full: 0.65
    hint: *speed_hint
  - name: speed on two nodes
    points: 10
    size: *timed
    scale: 512
    machine: cluster-staged
    limit: *limit
    limit_is: *limit_is
    floor: 0.25
    full: 0.65
    hint: *speed_hint
