# What `halolab bench 17` runs. docs/bench.md lists the keys.
format: 1
sweeps:
  - title: "Strong scaling: 512 rows of 32,768 cells, on two nodes"
    axis: GPUs
    values: [1, 2, 4, 8]
    size: {gpus: x, nx: 32768, ny: 514, sweeps: 40, check_every: 10, capped: 1}
    shrink: {nx: 128}
    ideal: {name: ideal, seconds: first / x, efficiency: true}
    series:
      - {name: MPI is CUDA-aware, machine: cluster}
      - {name: MPI is not CUDA-aware, machine: cluster-staged}

  - title: "Weak scaling: 128 such rows for each GPU"
    axis: GPUs
    values: [1, 2, 4, 8]
    machine: cluster-staged
    size: {gpus: x, nx: 32768, ny: 128 * x + 2, sweeps: 40, check_every: 10, capped: 1}
    shrink: {nx: 128}
    ideal: {name: ideal, seconds: first, efficiency: true}
