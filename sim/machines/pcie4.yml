# Four A100s on PCIe 4. Only GPUs 1 and 2 share a switch, and so have peer access.
# The figures are approximate.
format: 1
gpus:
  - name: NVIDIA A100-PCIE-40GB
    count: 4
    compute_capability: 8.0
    multiprocessors: 108
    clock_mhz: 1410
    memory_mib: 40440
    context_mib: 420
    memory_gb_per_s: 1380
    host_gb_per_s: 24
links:
  - {gpus: [1, 2], gb_per_s: 24}
