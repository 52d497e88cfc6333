# What `halolab bench 02` runs. docs/bench.md lists the keys.
format: 1
sweeps:
  - title: Three kernels against the copy, at 512³
    axis: kernel
    show: bandwidth
    size: {nx: 512, ny: 512, nz: 512, steps: 5}
    shrink: {ny: 16}
    hardware_size: {steps: 21}
    ideal: {name: a copy, seconds: copy}
    choices:
      - {name: columns, variant: 2}
      - {name: points, variant: 1}
      - {name: vectors, variant: 0}
