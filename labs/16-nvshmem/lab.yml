format: 1
title: Kernels that send their own halos
source: nvshmem_halo.cu
makefile: true
problem: diffusion
machine: cluster
build_points: 5
run_size: {gpus: 4, ranks: 8, nx: 128, ny: 64, nz: 256, steps: 5}

cases:
  - {name: there and back with no steps, points: 3, size: {gpus: 1, ranks: 2, nx: 19, ny: 7, nz: 13}}
  - name: one rank
    points: 4
    size: {gpus: 1, ranks: 1, nx: 37, ny: 13, nz: 9, steps: 3}
  - name: two ranks
    points: 6
    size: {gpus: 2, ranks: 2, nx: 33, ny: 9, nz: 15, steps: 4}
    machine: nvlink4
  - name: six ranks on two nodes
    points: 7
    size: {gpus: 3, ranks: 6, nx: 61, ny: 14, nz: 101, steps: 12}
    hardware_size: {gpus: 4, ranks: 4, nx: 512, ny: 512, nz: 511, steps: 20}
    machine: cluster-staged
    shows_technique: true
    hint: These slabs differ in size, and some neighbours are in different nodes.
  - name: one to three planes each
    points: 5
    size: {gpus: 2, ranks: 4, nx: 270, ny: 35, nz: 6, steps: 4, negative: 1, exponent: 12}
    hint: A slab of two planes has no interior, and in a slab of one the first plane is also the last.
    also:
      - size: {gpus: 3, ranks: 3, nx: 3, ny: 1, nz: 8, steps: 8, flat: 1, hot_plane: 1}
        machine: pcie4
        hint: This field starts flat, so a halo may be the same from one step to the next.
  - name: calls that follow at once
    points: 7
    size: {gpus: 2, ranks: 3, nx: 8, ny: 5, nz: 14, steps: 8, residual: 1, piecemeal: 1}
    hint: The calls come straight after one another here, and each goes on from where the last one ended.
    also:
      - size: {gpus: 4, ranks: 4, nx: 4, ny: 2, nz: 9, steps: 132}
        machine: nvlink4
        shows_technique: true
      - size: {gpus: 2, ranks: 2, nx: 65535, ny: 1, nz: 5, steps: 2}
        hint: A row may have 65,535 cells.
      - size: {gpus: 1, ranks: 1, nx: 1024, ny: 1024, nz: 700, steps: 1, sampled: 1}
        hint: The domain has fewer than 2^31 cells, but more bytes.

technique:
  - name: every rank computes its slab on a GPU
    points: 4
    blocks: true
    require:
      - {measure: idlest_rank_bytes, at_least: data_bytes * steps / ranks / 4}
      - {measure: busiest_rank_bytes, at_most: data_bytes * steps / ranks * 3}
      - {measure: right_without_kernels, at_most: 0.1}
    hint: In solver_advance, each rank steps its own slab on its GPU.
  - name: the halos go by NVSHMEM
    points: 8
    require:
      - {measure: one_sided_bytes, at_least: plane_bytes * (ranks - 1) * steps, essential: true}
      - {measure: message_bytes, at_most: plane_bytes}
      - {measure: nccl_bytes, at_most: plane_bytes}
      - measure: moved_bytes
        at_most: 4 * plane_bytes * (ranks - 1) * (steps + calls)
        hint: Slabs stay on their GPUs. A step puts one plane each way across each slab boundary.
      - {measure: local_copy_bytes, at_most: data_bytes * (calls + steps / 2)}
    hint: Put each edge plane into the neighbour's halo. MPI only starts NVSHMEM, and moves the whole field.
  - name: kernels write the halos
    points: 14
    require:
      - {measure: peer_kernel_bytes, at_least: plane_bytes * (ranks - 1) * steps}
    hint: >-
      This is step 4. Make the puts in a kernel of your own. A call whose name ends in _on_stream is
      the host's.
  # The harness has a barrier of its own after each call.
  - name: a step waits for its neighbours alone
    points: 14
    require:
      - {measure: global_waits, at_most: 3 * calls}
    hint: >-
      This is step 5. Send each neighbour a signal after the data, and wait for their signals in
      place of the barrier. The few that are allowed are for the harness, and for each call's start or end.
  - name: the host never waits inside the loop
    points: 5
    require:
      - {measure: host_waits, at_most: 0}
    hint: Wait for a signal in a kernel or in a stream. NVSHMEM's calls on the host stop the host, unless their names end in _on_stream.
  - name: the fetch only fetches, and finishes
    points: 3
    require:
      - {measure: computed_bytes, phase: fetch, at_most: data_bytes * calls}
      - {measure: unawaited, phase: fetch, at_most: 0}
      - measure: unreleased
        at_most: 0
        hint: solver_destroy must release every buffer, stream and event.
    hint: solver_fetch takes no steps, and the field is complete when it returns.

speed:
  - name: the network costs no time
    points: 15
    size: {gpus: 2, ranks: 4, nx: 32, ny: 16, nz: 160, steps: 13}
    scale: 512
    shows_technique: true
    limit: kernel_seconds
    limit_is: the kernels alone
    floor: 0.4
    full: 0.78
    hint: >-
      The edge planes must be sent while the interior is computed. Give them a stream with the higher
      priority, as in lab 13, and let the interior wait for no signal.
