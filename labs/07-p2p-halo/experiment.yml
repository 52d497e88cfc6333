# What `halolab bench 07` runs. docs/bench.md lists the keys.
format: 1
sweeps:
  - title: What enabling buys, on two GPUs at 512 × 512 × 128
    axis: halos
    size: {gpus: 2, nx: 512, ny: 512, nz: 128, steps: 9}
    shrink: {ny: 16}
    hardware_size: {steps: 21}
    ideal: {name: memory's limit, seconds: 2 * data_bytes / memory_rate / gpus}
    choices:
      - {name: "lab 04, through the host", lab: 04-host-halo}
      - {name: "lab 07, access not enabled", header: ../bench/not_enabled.h}
      - {name: "lab 07, as written"}
