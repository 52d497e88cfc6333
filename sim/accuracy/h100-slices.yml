# One H100 in four slices (HALOLAB_GPUS=4), on the computer that gave h100.tsv.
# Measured by `halolab calibrate`. A GPU's rates are those with every GPU busy.
# MPI was not measured, and has the default figures.
format: 1
host_memory_mib: 128868
gpus:
  - name: "NVIDIA H100 80GB HBM3"
    compute_capability: 9.0
    multiprocessors: 32
    clock_mhz: 1980
    memory_mib: 20270
    context_mib: 133
    memory_gb_per_s: 753.9
    host_gb_per_s: 12.70
  - name: "NVIDIA H100 80GB HBM3"
    compute_capability: 9.0
    multiprocessors: 32
    clock_mhz: 1980
    memory_mib: 20270
    context_mib: 133
    memory_gb_per_s: 756.9
    host_gb_per_s: 12.71
  - name: "NVIDIA H100 80GB HBM3"
    compute_capability: 9.0
    multiprocessors: 32
    clock_mhz: 1980
    memory_mib: 20270
    context_mib: 133
    memory_gb_per_s: 759.4
    host_gb_per_s: 12.85
  - name: "NVIDIA H100 80GB HBM3"
    compute_capability: 9.0
    multiprocessors: 32
    clock_mhz: 1980
    memory_mib: 20270
    context_mib: 133
    memory_gb_per_s: 757.7
    host_gb_per_s: 13.00
links:
  - {gpus: [0, 1], gb_per_s: 1032.25}
  - {gpus: [0, 2], gb_per_s: 1032.51}
  - {gpus: [0, 3], gb_per_s: 1033.75}
  - {gpus: [1, 2], gb_per_s: 1033.40}
  - {gpus: [1, 3], gb_per_s: 1034.13}
  - {gpus: [2, 3], gb_per_s: 1034.70}
overheads:
  call_us: 0.34
  launch_us: 4.30
  copy_call_us: 2.04
  allocate_us: 116.2
  kernel_latency_us: 1.73
  copy_latency_us: 0.06
  wake_us: 5.12
  staged_latency_us: 1.90
host:
  thread_gb_per_s: 16.89
  memory_gb_per_s: 67.51
  pin_gb_per_s: 28.17
  pageable_up_first_gb_per_s: 9.96
  pageable_up_gb_per_s: 7.30
  pageable_down_first_gb_per_s: 8.59
  pageable_down_gb_per_s: 12.00
