format: 1
title: Halos by NCCL
source: nccl_halo.cu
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
    size: {gpus: 3, ranks: 6, nx: 61, ny: 14, nz: 101, steps: 6}
    hardware_size: {gpus: 4, ranks: 4, nx: 512, ny: 512, nz: 511, steps: 20}
    machine: cluster-staged
    shows_technique: true
  - name: one to three planes each
    points: 5
    size: {gpus: 2, ranks: 4, nx: 270, ny: 35, nz: 6, steps: 4, negative: 1, exponent: 12}
    hint: A slab of two planes has no interior, and in a slab of one the first plane is also the last.
    also:
      - size: {gpus: 3, ranks: 3, nx: 3, ny: 1, nz: 8, steps: 8, flat: 1, hot_plane: 1}
        machine: pcie4
        hint: This field starts flat, so a halo may be the same from one step to the next.
  - name: the residual of the whole domain
    points: 7
    size: {gpus: 2, ranks: 4, nx: 17, ny: 5, nz: 66, steps: 5, residual: 1, hot_plane: 60}
    shows_technique: true
    also:
      - size: {gpus: 2, ranks: 3, nx: 8, ny: 5, nz: 14, steps: 8, residual: 1, piecemeal: 1}
        hint: The calls come straight after one another here, and each goes on from where the last one ended.
      - size: {gpus: 2, ranks: 2, nx: 4, ny: 2, nz: 32, steps: 270, piecemeal: 1, last_call: 260}
        shows_technique: true
        hint: The calls come straight after one another here, and each goes on from where the last one ended.

technique:
  - name: every rank computes its slab on a GPU
    points: 4
    blocks: true
    require:
      - {measure: idlest_rank_bytes, at_least: data_bytes * steps / ranks / 4}
      - {measure: busiest_rank_bytes, at_most: data_bytes * steps / ranks * 3}
      - {measure: right_without_kernels, at_most: 0.1}
    hint: In solver_advance, each rank steps its own slab on its GPU.
  - name: the halos go by NCCL
    points: 13
    require:
      - {measure: nccl_bytes, at_least: plane_bytes * (ranks - 1) * steps, essential: true}
      - {measure: message_bytes, at_most: plane_bytes}
      - measure: moved_bytes
        at_most: 3 * plane_bytes * (ranks - 1) * (2 * steps + calls)
        hint: Slabs stay on their GPUs. A step sends one plane each way across each slab boundary.
      - {measure: local_copy_bytes, at_most: data_bytes * (calls + steps)}
    hint: Give ncclSend the edge planes, and ncclRecv the halos. MPI only starts NCCL, and moves the whole field.
  - name: the residual goes by NCCL
    points: 5
    require:
      - {measure: message_bytes, phase: residual, at_most: 0}
      - {measure: moved_bytes, phase: residual, at_most: data_bytes / 2}
    hint: Reduce the slabs' largest changes with ncclAllReduce, and copy only the result to the host.
  - name: the host never waits inside the loop
    points: 11
    require:
      - {measure: host_waits, at_most: 0}
    hint: NCCL's calls follow the earlier work of their stream, so the host need wait for nothing. Let streams wait for events.
  # With slabs of 16 planes or more, the interior is at least 87% of the work.
  - name: the exchange is hidden behind the interior
    points: 12
    require:
      - {measure: overlapped_share, at_least: 0.5}
    hint: >-
      This is step 4. Give NCCL the edge planes' stream, and the interior a stream of its own, which
      does not wait for this step's exchange.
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
      Put both sends and both receives in one group, each for a whole plane, and give their stream the
      higher priority.
