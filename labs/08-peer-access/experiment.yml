# What `halolab bench 08` runs. docs/bench.md lists the keys.
format: 1
sweeps:
  - title: Copies against peer access, on four GPUs
    axis: cells along each side
    values: [64, 128, 256, 512]
    size: {gpus: 4, nx: x, ny: x, nz: x, steps: 9}
    shrink: {ny: 16}
    hardware_size: {steps: 21}
    series:
      - {name: "lab 04, host halos", lab: 04-host-halo}
      - {name: "lab 07, peer copies", lab: 07-p2p-halo}
      - {name: "lab 08, peer access"}
