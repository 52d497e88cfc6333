# Eight V100s in a hybrid cube mesh: each has one NVLink to two GPUs, and two to another two.
# The rates are published figures.
format: 1
gpus:
  - name: Tesla V100-SXM2-16GB
    count: 8
    compute_capability: 7.0
    multiprocessors: 80
    clock_mhz: 1530
    memory_mib: 16160
    context_mib: 300
    memory_gb_per_s: 784
    host_gb_per_s: 12.5
links:
  - {gpus: [0, 1], gb_per_s: 24.2}
  - {gpus: [0, 2], gb_per_s: 24.2}
  - {gpus: [1, 3], gb_per_s: 24.2}
  - {gpus: [2, 6], gb_per_s: 24.2}
  - {gpus: [3, 7], gb_per_s: 24.2}
  - {gpus: [4, 5], gb_per_s: 24.2}
  - {gpus: [4, 6], gb_per_s: 24.2}
  - {gpus: [5, 7], gb_per_s: 24.2}
  - {gpus: [0, 3], gb_per_s: 48.4}
  - {gpus: [0, 4], gb_per_s: 48.4}
  - {gpus: [1, 2], gb_per_s: 48.4}
  - {gpus: [1, 5], gb_per_s: 48.4}
  - {gpus: [2, 3], gb_per_s: 48.4}
  - {gpus: [4, 7], gb_per_s: 48.4}
  - {gpus: [5, 6], gb_per_s: 48.4}
  - {gpus: [6, 7], gb_per_s: 48.4}
