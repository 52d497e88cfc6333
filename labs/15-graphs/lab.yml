format: 1
title: Replaying a step as a graph
source: graphs.cu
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
  - name: one to three planes each
    points: 5
    size: {gpus: 2, ranks: 4, nx: 270, ny: 35, nz: 6, steps: 4, negative: 1, exponent: 12}
    hint: A slab of two planes has no interior, and in a slab of one the first plane is also the last.
    also:
      - size: {gpus: 3, ranks: 3, nx: 3, ny: 1, nz: 8, steps: 8, flat: 1, hot_plane: 1}
        machine: pcie4
        hint: This field starts flat, so a halo may be the same from one step to the next.
  - name: odd and even numbers of steps
    points: 8
    size: {gpus: 2, ranks: 2, nx: 8, ny: 5, nz: 14, steps: 8, residual: 1, piecemeal: 1}
    hint: >-
      The calls ask for 1, 2, 0, 1 and 3 steps here. Each must go on from where the last one ended,
      and leave the latest field in `now` and the one before it in `next`.
  - name: many short calls, and a long one
    points: 2
    size: {gpus: 2, ranks: 3, nx: 5, ny: 2, nz: 50, steps: 250, piecemeal: 1, last_call: 201}
    hint: >-
      The long call comes after an odd number of steps. A graph is right only when `now` is the same
      buffer as at its capture.
    shows_technique: true

technique:
  - name: every rank computes its slab on a GPU
    points: 4
    blocks: true
    require:
      - {measure: idlest_rank_bytes, at_least: data_bytes * steps / ranks / 4}
      - {measure: busiest_rank_bytes, at_most: data_bytes * steps / ranks * 3}
      - {measure: right_without_kernels, at_most: 0.1}
    hint: In solver_advance, each rank steps its own slab on its GPU.
  # A call's last few steps may be launched directly, and so may all the steps of a short call.
  - name: graphs launch the steps
    points: 16
    require:
      - {measure: graph_share, at_least: 0.5, essential: true}
      - measure: launches
        at_most: 1.5 * steps + 8 * (steps - last_call) * piecemeal
        hint: One graph must hold at least one whole step, with its exchange.
    hint: >-
      In solver_advance, launch a graph that holds the step. The grader's long calls ask for about
      200 steps, so a graph of more than 50 steps may leave too many over.
  - name: the graphs are built once
    points: 8
    require:
      - {measure: graphs_built, at_most: 16}
    hint: >-
      Capturing and instantiating take longer than the launches that they replace. Keep each graph
      in the solver, and launch it again in later calls.
  - name: the halos go by NCCL
    points: 3
    require:
      - {measure: nccl_bytes, at_least: plane_bytes * (ranks - 1) * steps}
      - {measure: message_bytes, at_most: plane_bytes}
      - measure: moved_bytes
        at_most: 3 * plane_bytes * (ranks - 1) * (2 * steps + calls)
        hint: Slabs stay on their GPUs. A step sends one plane each way across each slab boundary.
      - {measure: local_copy_bytes, at_most: data_bytes * (calls + steps)}
    hint: Give ncclSend the edge planes, and ncclRecv the halos. MPI only starts NCCL, and moves the whole field.
  - name: the host never waits inside the loop
    points: 6
    require:
      - {measure: host_waits, at_most: 0}
    hint: A graph's launch follows the earlier work of its stream, so the host need wait for nothing.
  # With slabs of 16 planes or more, the interior is at least 87% of the work.
  - name: the exchange is hidden behind the interior
    points: 5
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
  - name: a small step is not held up by its launches
    points: 15
    size: {gpus: 4, ranks: 4, nx: 32, ny: 4, nz: 64, steps: 201}
    machine: nvlink4
    shows_technique: true
    limit: kernel_seconds + 0.000008
    limit_is: the kernels and the 8 µs that NCCL needs for a small message
    floor: 0.3
    full: 0.5
    hint: >-
      Here a step is a chain of latencies. Keep it short: one NCCL group, and then the edge planes,
      all in one graph.
