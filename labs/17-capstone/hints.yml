# What `halolab hint` gives, one at a time. docs/learning.md describes the format.
format: 1

steps:
  1:
    - >-
      First write a version that does not use the GPU. Read the input, print its header, and write u
      back as the output. The grader then says what is still missing.
    - >-
      A struct of four ints and two floats has the layout of the input's header, so one fread fills
      it. Two more read u and f, of nx * ny floats each.
    - >-
      Do the rest as in lab 02. Put u in two device buffers and f in a third, and launch a
      thread for each interior cell.

checks:
  one GPU, one sweep:
    - >-
      Which part of the output does the grader's message name: the file's length, the cells, or the
      residual? Print what you write there, and work out one value by hand.
    - >-
      The kernel writes only interior cells. So the buffer that it writes needs the domain boundary
      beforehand. Copy the input's u into both buffers.
    - >-
      CUDA has no atomicMax for floats. But if a > b >= 0, then __float_as_int(a) > __float_as_int(b).
      So use atomicMax((int *)p, __float_as_int(x)), where x is the absolute change.
  it stops at the tolerance:
    - Print the number and the residual of each checked sweep. Does the residual fall?
    - >-
      Set the residual on the GPU to 0 before each checked sweep. Compare it with the tolerance only
      after a sweep whose number, counted from 1, is a multiple of check_every.
  it stops at max_sweeps:
    - What does your loop do if max_sweeps is 7 and check_every is 3?
    - >-
      Sweep max_sweeps is always checked, because the output needs its residual. After it, stop
      whatever that residual is.
  two GPUs:
    - >-
      Share out the ny - 2 interior rows, as lab 04 shared out planes. Each slab then has a row on
      either side, which is a halo or else the domain boundary.
    - >-
      After each sweep, send the rows that it has just written. Take the maximum of the GPUs'
      residuals before you decide, so that all of them stop together. Every launch of a checked sweep
      must update the residual, the launches for the edge rows too.
  four GPUs with no peer access:
    - A slab in the middle has two neighbours. Does it send to both, and receive from both?
    - >-
      Ask cudaDeviceCanAccessPeer for each pair. A copy between GPUs works without peer access, but
      a kernel cannot read another GPU's memory without it.
  ten GPUs, a row or two each:
    - Write down your launches for a slab of two rows, and for a slab of one.
    - >-
      Such a slab has no interior, and a launch with no blocks is an error. Also look for an array
      that has room for only eight GPUs.
  two nodes, and a domain too large for one GPU:
    - Add up what you allocate on one GPU. Does any of it grow with the whole domain?
    - >-
      Allocate only a slab and its halos, and gather the result in host memory. Give MPI a device
      pointer only if MPIX_Query_cuda_support returns 1.
  every GPU computes its part:
    - Look at the timeline from `halolab run 17 --machine cluster`. Does every GPU have kernels?
    - >-
      One process must use every GPU that cudaGetDeviceCount reports. A rank must choose its GPU by
      its rank within the node, which MPI_Comm_split_type gives.
  only halos move between sweeps:
    - List the copies and messages inside your loop, each with its size.
    - >-
      A sweep needs one row from each neighbour. Find the residual in a kernel, so that only one
      float leaves each GPU.
  speed on NVLink: &speed
    - >-
      Try `halolab run 17 gpus=1` with check_every=1 and with check_every=20. Which is slow, the plain
      sweep or the checked one? Make those two fast first. Then improve the exchange.
    - >-
      Atomics on the same address run one after another, which is slow. Find each warp's maximum with
      __shfl_down_sync, combine the warps in shared memory, and make one atomicMax for each block.
    - >-
      Hide the exchange as in lab 09, or with MPI as in lab 13.
      Compute the two edge rows first, in a stream with a high
      priority, and send them while another stream computes the interior.
  speed with no peer access: *speed
  speed on two nodes: *speed

findings:
  race:
    - >-
      Which two operations does the finding name? Write down the stream of each, and what should
      make the second wait for the first.
    - >-
      The edges read the previous sweep's interior, and the interior reads its edges. MPI waits for
      no stream. The residual must be set to 0 before every kernel that updates it.

errors:
  lab.h:
    - >-
      This program may use no part of the kit. Write a CUDA_CHECK of your own, which prints
      cudaGetErrorString and ends the program.
