# What `halolab bench 05` runs. docs/bench.md lists the keys.
format: 1
sweeps:
  - title: One thread or many, at 256³
    axis: GPUs
    values: [1, 2, 4, 8]
    size: {gpus: x, nx: 256, ny: 256, nz: 256, steps: 9}
    shrink: {ny: 16}
    hardware_size: {steps: 21}
    ideal: {name: ideal, seconds: first / x}
    series:
      - {name: "lab 04, one thread", lab: 04-host-halo}
      - {name: "lab 05, a thread each"}
