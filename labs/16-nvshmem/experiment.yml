# What `halolab bench 16` runs. docs/bench.md lists the keys.
format: 1
sweeps:
  - title: Strong scaling at 512³, on two nodes
    axis: ranks
    values: [1, 4, 8, 16]
    show: speed-up
    size: {gpus: "max(x / 2, 1)", ranks: x, nx: 512, ny: 512, nz: 512, steps: 17}
    shrink: {ny: 8}
    hardware_size: {gpus: x, steps: 101}
    ideal: {name: ideal, seconds: first / x}
    series:
      - {name: "lab 13, MPI", lab: 13-mpi-overlap}
      - {name: "lab 14, NCCL", lab: 14-nccl}
      - {name: "lab 15, NCCL in a graph", lab: 15-graphs}
      - {name: "lab 16, NVSHMEM"}

  - title: Thinner and thinner slabs of 256 × 256, on two nodes of four GPUs
    axis: planes in a slab
    values: [4, 16, 32, 64, 128]
    size: {gpus: 4, ranks: 8, nx: 256, ny: 256, nz: 8 * x, steps: 25}
    shrink: {ny: 8}
    hardware_size: {gpus: 8, steps: 101}
    series:
      - {name: "lab 13, MPI", lab: 13-mpi-overlap}
      - {name: "lab 14, NCCL", lab: 14-nccl}
      - {name: "lab 15, NCCL in a graph", lab: 15-graphs}
      - {name: "lab 16, NVSHMEM"}
