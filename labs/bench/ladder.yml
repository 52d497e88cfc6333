# What `halolab bench` runs when it is given no lab. docs/bench.md lists the keys.
format: 1
sweeps:
  - title: "The ladder: diffusion on a 512³ grid"
    axis: method
    machine: nvlink4
    size: {gpus: 4, nx: 512, ny: 512, nz: 512, steps: 9}
    shrink: {ny: 16}
    hardware_size: {steps: 21}
    ideal: {name: a copy of each slab, seconds: copy / gpus}
    choices:
      - name: 01 CPU, one thread
        lab: 01-cpu-openmp
        size: {gpus: 1, threads: 1, steps: 3}
        shrink: {ny: 1}
        hardware_size: {steps: 3}
      - name: 01 OpenMP, every core
        lab: 01-cpu-openmp
        size: {gpus: 1, threads: cores, steps: 3}
        shrink: {ny: 1}
        hardware_size: {steps: 3}
      - {name: "02 one GPU, tuned kernel", lab: 02-single-gpu, size: {gpus: 1}}
      # The kernel that all the rest use.
      - {name: "04 one GPU, plain kernel", lab: 04-host-halo, size: {gpus: 1}}
      - {name: "04 four GPUs, host halos", lab: 04-host-halo}
      - {name: "05 four GPUs, a thread each", lab: 05-openmp}
      - {name: "06 four GPUs, a rank each", lab: 06-mpi, size: {ranks: 4}}
      - {name: "07 four GPUs, peer copies", lab: 07-p2p-halo}
      - {name: "08 four GPUs, peer access", lab: 08-peer-access}
      - {name: "09 four GPUs, overlap", lab: 09-overlap}
      - {name: "13 four GPUs, staged MPI, overlap", lab: 13-mpi-overlap, size: {ranks: 4}}
      - {name: "14 four GPUs, NCCL", lab: 14-nccl, size: {ranks: 4}}
      - {name: "15 four GPUs, NCCL in a graph", lab: 15-graphs, size: {ranks: 4}}
      - {name: "16 four GPUs, NVSHMEM", lab: 16-nvshmem, size: {ranks: 4}}
