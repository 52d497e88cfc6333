# What `halolab bench 15` runs. docs/bench.md lists the keys.
format: 1
sweeps:
  - title: A cube on one GPU
    axis: cells along a side
    values: [16, 32, 64, 128, 256]
    machine: single
    size: {gpus: 1, ranks: 1, nx: x, ny: x, nz: x, steps: 41}
    shrink: {ny: 16}
    hardware_size: {steps: 1001}
    series:
      - {name: "lab 14, launches", lab: 14-nccl}
      - {name: "lab 15, a graph"}

  - title: A cube on four GPUs with NVLink
    axis: cells along a side
    values: [32, 64, 128, 256, 384]
    machine: nvlink4
    size: {gpus: 4, ranks: 4, nx: x, ny: x, nz: x, steps: 41}
    shrink: {ny: 8}
    hardware_size: {steps: 1001}
    series:
      - {name: "lab 14, launches", lab: 14-nccl}
      - {name: "lab 15, a graph"}
