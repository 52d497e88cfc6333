# One H100. Its rates were measured on a real one.
format: 1
gpus:
  - name: NVIDIA H100 80GB HBM3
    compute_capability: 9.0
    multiprocessors: 132
    clock_mhz: 1980
    memory_mib: 81079
    context_mib: 525
    memory_gb_per_s: 2979
    host_gb_per_s: 42
