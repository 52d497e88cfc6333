# What `halolab bench 13` runs. docs/bench.md lists the keys.
format: 1
sweeps:
  - title: Strong scaling at 512³, on two nodes of four GPUs
    axis: ranks
    values: [1, 2, 4, 8]
    show: speed-up
    size: {gpus: 4, ranks: x, nx: 512, ny: 512, nz: 512, steps: 9}
    shrink: {ny: 8}
    hardware_size: {gpus: x, steps: 21}
    ideal: {name: ideal, seconds: first / x}
    series:
      - {name: "lab 06, through the host", lab: 06-mpi, machine: cluster-staged}
      - {name: "lab 13, through the host", machine: cluster-staged}
      - {name: "lab 13, CUDA-aware", machine: cluster}

  - title: How often to reduce, on eight GPUs at 512³
    axis: a residual
    size: {gpus: 4, ranks: 8, nx: 512, ny: 512, nz: 512, steps: 17}
    shrink: {ny: 8}
    hardware_size: {gpus: 8}
    choices:
      - {name: every step, variant: 1}
      - {name: every 4 steps, variant: 4}
      - {name: every 16 steps, variant: 16}
      - {name: never}
