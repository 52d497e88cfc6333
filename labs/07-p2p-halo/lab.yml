format: 1
title: Halos from GPU to GPU
source: p2p_halo.cu
problem: diffusion
machine: nvlink4
build_points: 5
run_size: {gpus: 4, nx: 128, ny: 128, nz: 128, steps: 5}

cases:
  - {name: there and back with no steps, points: 4, size: {gpus: 4, nx: 19, ny: 7, nz: 12, steps: 0}}
  - {name: one GPU, points: 4, size: {gpus: 1, nx: 37, ny: 13, nz: 9, steps: 3}}
  - {name: two GPUs, points: 8, size: {gpus: 2, nx: 33, ny: 9, nz: 14, steps: 4}}
  - name: four GPUs, all linked
    points: 8
    size: {gpus: 4, nx: 61, ny: 14, nz: 67, steps: 6}
    hardware_size: {gpus: 4, nx: 512, ny: 512, nz: 511, steps: 20}
    shows_technique: true
  - name: three GPUs, none linked
    points: 6
    size: {gpus: 3, nx: 21, ny: 11, nz: 17, steps: 5}
    machine: pcie4-no-peer
    hint: No pair here has peer access, though the GPUs are alike. Ask cudaDeviceCanAccessPeer.
  - name: four GPUs, one pair linked
    points: 8
    size: {gpus: 4, nx: 45, ny: 10, nz: 70, steps: 7}
    machine: pcie4
    shows_technique: true
    hint: Only GPUs 1 and 2 have peer access here. Decide for each seam.
  - name: eight GPUs, a plane or two each
    points: 8
    size: {gpus: 8, nx: 13, ny: 6, nz: 11, steps: 6}
    machine: dgx1

technique:
  - name: every GPU computes its slab
    points: 5
    blocks: true
    require:
      - {measure: idlest_gpu_bytes, at_least: data_bytes * steps / gpus / 4}
      - {measure: busiest_gpu_bytes, at_most: data_bytes * steps / gpus * 3}
      - {measure: right_without_kernels, at_most: 0.1}
    hint: In solver_advance, each GPU steps its own slab, in memory from cudaMalloc.
  # An answer that fills the halos beforehand needs one exchange fewer in each call.
  - name: halos go directly wherever they can
    points: 21
    require:
      - {measure: host_copy_bytes, at_most: 8 * plane_bytes * unlinked_seams * (steps + calls)}
      - {measure: peer_copy_bytes, at_least: 2 * plane_bytes * linked_seams * (steps - calls)}
    hint: >-
      Copy from one GPU's buffer straight to the other's, and enable peer access across every seam
      that can have it. Without that, a peer copy still goes through the host.
  # Through the host, a step moves four planes a seam. This allows twice that, and an exchange for
  # each call.
  - name: only halo planes move
    points: 8
    require:
      - measure: moved_bytes
        at_most: 8 * plane_bytes * (gpus - 1) * (steps + calls)
      - {measure: local_copy_bytes, at_most: data_bytes * (calls + steps / 2)}
    hint: Slabs stay on their GPUs. A step moves one plane each way across each seam.
  - name: the fetch only fetches, and finishes
    points: 5
    require:
      - {measure: computed_bytes, phase: fetch, at_most: data_bytes * calls}
      - {measure: unawaited, phase: fetch, at_most: 0}
    hint: solver_fetch takes no steps, and the field is complete when it returns.

speed:
  - name: the exchange runs at the links' speed
    points: 10
    size: {gpus: 4, nx: 128, ny: 4, nz: 256, steps: 9}
    scale: 512
    hardware_size: {gpus: 4, nx: 512, ny: 512, nz: 512, steps: 11}
    limit: kernel_seconds + 2 * plane_bytes / peer_rate
    limit_is: a kernel and two planes from GPU to GPU
    floor: 0.3
    full: 0.65
    hint: Let all seams copy at once, and let streams wait for events in place of the host.
