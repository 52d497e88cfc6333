# What `halolab bench 06` runs. docs/bench.md lists the keys.
format: 1
sweeps:
  - title: "Strong scaling: 256 × 256 × 512, on two nodes of four GPUs"
    axis: ranks
    values: [1, 2, 4, 8]
    machine: cluster-staged
    size: {gpus: 4, ranks: x, nx: 256, ny: 256, nz: 512, steps: 5}
    shrink: {ny: 16}
    hardware_size: {gpus: x, steps: 21}
    ideal: {name: ideal, seconds: first / x}

  - title: "Weak scaling: 256 × 256 × 64 for each rank"
    axis: ranks
    values: [1, 2, 4, 8]
    machine: cluster-staged
    size: {gpus: 4, ranks: x, nx: 256, ny: 256, nz: 64 * x, steps: 5}
    shrink: {ny: 16}
    hardware_size: {gpus: x, steps: 21}
    ideal: {name: ideal, seconds: first}
