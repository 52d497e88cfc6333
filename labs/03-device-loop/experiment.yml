# What `halolab bench 03` runs. docs/bench.md lists the keys.
format: 1
sweeps:
  - title: Where to wait, with 4,000,000 samples and 17 taps
    axis: GPUs
    values: [1, 2, 4]
    size: {gpus: x, samples: 4000000, taps: 17}
    shrink: {samples: 500000}
    ideal: {name: the two copies, seconds: (data_bytes + output_bytes) / host_rate / gpus}
    series:
      - {name: as written}
      - {name: waiting inside the loop, header: ../bench/waiting.h}
      - {name: pageable memory, header: ../bench/pageable.h}
