# What `halolab bench 09` runs. docs/bench.md lists the keys.
format: 1
sweeps:
  - title: Before and after, on two GPUs at 512 × 512 × 128
    axis: machine
    size: {gpus: 2, nx: 512, ny: 512, nz: 128, steps: 9}
    shrink: {ny: 16}
    ideal: {name: memory's limit, seconds: 2 * data_bytes / memory_rate / gpus}
    choices:
      - {name: pcie4-no-peer, machine: pcie4-no-peer}
      - {name: nvlink4, machine: nvlink4}
    series:
      - {name: "lab 07, no overlap", lab: 07-p2p-halo}
      - {name: "lab 09, overlap"}

  - title: Strong scaling at 512³
    axis: GPUs
    values: [1, 2, 4]
    show: speed-up
    size: {gpus: x, nx: 512, ny: 512, nz: 512, steps: 9}
    shrink: {ny: 16}
    hardware_size: {steps: 21}
    ideal: {name: ideal, seconds: first / x}
    series:
      - {name: "lab 07, no overlap", lab: 07-p2p-halo}
      - {name: "lab 09, overlap"}
