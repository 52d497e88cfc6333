format: 1
title: Hiding the exchange between ranks
source: mpi_overlap.cu
makefile: true
problem: diffusion
machine: cluster
build_points: 5
run_size: {gpus: 4, ranks: 8, nx: 128, ny: 64, nz: 256, steps: 5}

cases:
  - {name: there and back with no steps, points: 3, size: {gpus: 1, ranks: 2, nx: 19, ny: 7, nz: 13}}
  - name: one rank
    points: 5
    size: {gpus: 1, ranks: 1, nx: 37, ny: 13, nz: 9, steps: 3}
  - name: six ranks, with CUDA-aware MPI
    points: 7
    size: {gpus: 3, ranks: 6, nx: 33, ny: 9, nz: 101, steps: 6}
    shows_technique: true
    hint: MPI knows nothing of streams, even if it takes device pointers.
  - name: four ranks, whose MPI takes host memory only
    points: 7
    size: {gpus: 2, ranks: 4, nx: 61, ny: 14, nz: 67, steps: 6}
    hardware_size: {gpus: 4, ranks: 4, nx: 512, ny: 512, nz: 511, steps: 20}
    machine: cluster-staged
    shows_technique: true
    hint: Ask MPIX_Query_cuda_support, and copy the planes through pinned memory if it says no.
  - name: one to three planes each
    points: 5
    size: {gpus: 2, ranks: 4, nx: 270, ny: 35, nz: 6, steps: 4, negative: 1, exponent: 12}
    hint: A slab of two planes has no interior, and in a slab of one the first plane is also the last.
    also:
      - size: {gpus: 3, ranks: 3, nx: 3, ny: 1, nz: 8, steps: 8, flat: 1, hot_plane: 1}
        machine: pcie4
        hint: This field starts flat, so a halo may be the same from one step to the next.
  - name: the residual of the whole domain
    points: 8
    size: {gpus: 2, ranks: 4, nx: 17, ny: 5, nz: 66, steps: 5, residual: 1, hot_plane: 60}
    shows_technique: true
    also:
      - size: {gpus: 2, ranks: 3, nx: 8, ny: 5, nz: 14, steps: 8, residual: 1, piecemeal: 1}
        machine: cluster-staged
        hint: The calls come straight after one another here, and each goes on from where the last one ended.
      - size: {gpus: 2, ranks: 3, nx: 4, ny: 6, nz: 13, steps: 8, piecemeal: 1}
        hint: The calls come straight after one another here, and each goes on from where the last one ended.

technique:
  - name: every rank computes its slab on a GPU
    points: 5
    blocks: true
    require:
      - {measure: idlest_rank_bytes, at_least: data_bytes * steps / ranks / 4}
      - {measure: busiest_rank_bytes, at_most: data_bytes * steps / ranks * 3}
      - {measure: right_without_kernels, at_most: 0.1}
    hint: In solver_advance, each rank steps its own slab on its GPU.
  # With slabs of 16 planes or more, the interior is at least 87% of the work.
  - name: the exchange is hidden behind the interior
    points: 18
    require:
      - {measure: overlapped_share, at_least: 0.5, essential: true}
    hint: >-
      Enqueue the interior before the host waits for anything, and then wait only for the stream
      that has the edge planes. cudaDeviceSynchronize and cudaMemcpy wait for the interior too.
  - name: device buffers go straight to an MPI that takes them
    points: 9
    require:
      - {measure: needlessly_staged, at_most: 0.1}
    hint: Where MPIX_Query_cuda_support returns 1, give MPI the edge planes and the halos themselves.
  - name: only halo planes, and one number for the residual, move
    points: 5
    require:
      - {measure: moved_bytes, at_most: 8 * plane_bytes * (ranks - 1) * (steps + calls)}
      - {measure: message_bytes, at_most: 4 * plane_bytes * (ranks - 1) * (steps + calls)}
      - {measure: local_copy_bytes, at_most: data_bytes * (calls + steps / 2)}
      - measure: moved_bytes
        phase: residual
        at_most: data_bytes / 2
        hint: Find the slab's largest change on its GPU, and copy only that to the host.
    hint: Slabs stay on their GPUs. A step sends one plane each way across each slab boundary.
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
    points: 10
    size: {gpus: 2, ranks: 4, nx: 32, ny: 16, nz: 256, steps: 13}
    scale: 512
    shows_technique: true
    limit: kernel_seconds
    limit_is: the kernels alone
    floor: 0.4
    full: 0.8
    hint: >-
      Send both planes at the same time, each as one message, and give the edge planes' stream the
      higher priority.
  - name: staging costs no time
    points: 10
    size: {gpus: 2, ranks: 4, nx: 32, ny: 16, nz: 640, steps: 9}
    scale: 512
    hardware_size: {gpus: 4, ranks: 4, nx: 512, ny: 512, nz: 640, steps: 11}
    machine: cluster-staged
    shows_technique: true
    limit: kernel_seconds
    limit_is: the kernels alone
    floor: 0.4
    full: 0.8
    hint: >-
      Keep the staged planes in pinned memory, and copy them with cudaMemcpyAsync in the edge
      planes' stream, while the interior runs.
