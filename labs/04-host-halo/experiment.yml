# What `halolab bench 04` runs. docs/bench.md lists the keys.
format: 1
sweeps:
  - title: When do more GPUs win?
    axis: cells along each side
    values: [64, 128, 256, 384, 512]
    size: {nx: x, ny: x, nz: x, steps: 5}
    shrink: {ny: 16}
    hardware_size: {steps: 21}
    series:
      - {name: 1 GPU, size: {gpus: 1}}
      - {name: 2 GPUs, size: {gpus: 2}}
      - {name: 4 GPUs, size: {gpus: 4}}

  - title: Pinned against pageable, on four GPUs at 256³
    axis: halos
    size: {gpus: 4, nx: 256, ny: 256, nz: 256, steps: 5}
    shrink: {ny: 16}
    hardware_size: {steps: 21}
    ideal: {name: memory's limit, seconds: 2 * data_bytes / memory_rate / gpus}
    choices:
      - {name: as written}
      - {name: pageable, header: ../bench/pageable.h}
