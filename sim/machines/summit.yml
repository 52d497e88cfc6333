# Two nodes like Summit's: six V100s in two NVLink triples, each triple linked to its own CPU.
# The figures are approximate.
format: 1
nodes: 2
mpi:
  cuda_aware: true
  within_node: {latency_us: 2.5, gb_per_s: 45}
  between_nodes: {latency_us: 4.3, gb_per_s: 12.5}
gpus:
  - name: Tesla V100-SXM2-16GB
    count: 6
    compute_capability: 7.0
    multiprocessors: 80
    clock_mhz: 1530
    memory_mib: 16160
    context_mib: 300
    memory_gb_per_s: 784
    host_gb_per_s: 45
links:
  - {gpus: [0, 1, 2], gb_per_s: 47}
  - {gpus: [3, 4, 5], gb_per_s: 47}
