# What `halolab bench 14` runs. docs/bench.md lists the keys.
format: 1
sweeps:
  - title: Thinner and thinner slabs of 256 × 256, on two nodes of four GPUs
    axis: planes in a slab
    values: [4, 16, 32, 64, 128]
    size: {gpus: 4, ranks: 8, nx: 256, ny: 256, nz: 8 * x, steps: 25}
    shrink: {ny: 8}
    hardware_size: {gpus: 8, steps: 101}
    series:
      - {name: "lab 13, MPI through the host", lab: 13-mpi-overlap, machine: cluster-staged}
      - {name: "lab 13, CUDA-aware MPI", lab: 13-mpi-overlap, machine: cluster}
      - {name: "lab 14, NCCL", machine: cluster}
