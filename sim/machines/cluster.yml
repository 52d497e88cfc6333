# Two nodes of four linked A100s, with CUDA-aware MPI. The figures are approximate.
format: 1
nodes: 2
mpi:
  cuda_aware: true
  within_node: {latency_us: 2.5, gb_per_s: 91}
  between_nodes: {latency_us: 4.3, gb_per_s: 25}
gpus:
  - name: NVIDIA A100-SXM4-40GB
    count: 4
    compute_capability: 8.0
    multiprocessors: 108
    clock_mhz: 1410
    memory_mib: 40440
    context_mib: 420
    memory_gb_per_s: 1380
    host_gb_per_s: 24
links:
  - {gpus: [0, 1, 2, 3], gb_per_s: 93}
