# One H100, on the computer that gave h100.tsv.
# Measured by `halolab calibrate`. A GPU's rates are those with every GPU busy.
# MPI was not measured, and has the default figures.
format: 1
host_memory_mib: 128868
gpus:
  - name: "NVIDIA H100 80GB HBM3"
    compute_capability: 9.0
    multiprocessors: 132
    clock_mhz: 1980
    memory_mib: 81079
    context_mib: 527
    memory_gb_per_s: 3020.2
    host_gb_per_s: 49.96
overheads:
  call_us: 0.25
  launch_us: 4.04
  copy_call_us: 1.79
  allocate_us: 120.4
  kernel_latency_us: 1.83
  copy_latency_us: 1.67
  wake_us: 4.17
host:
  thread_gb_per_s: 17.10
  memory_gb_per_s: 85.90
  pin_gb_per_s: 31.09
  pageable_up_first_gb_per_s: 10.26
  pageable_up_gb_per_s: 7.44
  pageable_down_first_gb_per_s: 8.01
  pageable_down_gb_per_s: 12.09
