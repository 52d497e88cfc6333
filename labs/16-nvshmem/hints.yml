# What `halolab hint` gives, one at a time. docs/learning.md describes the format.
format: 1

steps:
  1:
    - NVSHMEM learns who its PEs are from an MPI communicator. Which one holds all ranks?
    - The lesson's first block of code does this, if `comm` is MPI_COMM_WORLD. The skeleton has already made this rank's GPU current.
  2:
    - Every PE must ask for the same size. How many planes has the thickest slab?
    - >-
      That is nz / ranks, rounded up. Add two planes for the halos, and call nvshmem_malloc for `now` and
      for `next`.
  3:
    - >-
      The destination is an address in your own `now`. Which plane of the neighbour's buffer is the halo
      that you fill?
    - >-
      For the neighbour above, it is plane 0. For the neighbour below, it is plane
      planes_of(slab, rank - 1) + 1. Skip a side with no neighbour, but call the barrier on every PE.

checks:
  one rank:
    - There is no exchange here. Do your launches cover every own plane exactly once?
    - step_planes counts own planes from 0. Swap the buffers once in each step, after all of its launches.
  two ranks: &exchange
    - The halos matter for the first time here. Which plane does each rank send, and where does it arrive?
    - The slabs differ in size, so find the upper halo of the slab below from planes_of(slab, rank - 1).
  six ranks on two nodes: *exchange
  calls that follow at once:
    - Does anything start again from 0 in each call of solver_advance?
    - The signals keep counting from call to call. So keep the number of steps in Solver, and compute the expected value from it.
  every rank computes its slab on a GPU:
    - Which planes does each rank's step compute? Does any rank compute none, or all of them?
    - In each step, every rank launches kernels for its own `planes`, and for nothing else.
  the halos go by NVSHMEM:
    - Look at what `halolab run 16` counts. Does MPI move any data during the steps?
    - In each step, put one plane to each neighbour, and nothing more.
  one to three planes each:
    - Write down your launches for a slab of three planes, of two, and of one.
    - A slab has an interior only if it has more than two planes. Its last plane differs from its first only if it has more than one.
    - The only plane of a slab goes to both neighbours, and each needs its signal.
  kernels write the halos:
    - >-
      Let each block take one contiguous part of an edge plane. It computes that part into `next`, and
      then puts it.
    - >-
      The destination is the same as in exchange_halos, but in `next`, plus the offset of the
      block's part. The last block's part may be shorter. Put __syncthreads between computing and putting.
  a step waits for its neighbours alone:
    - >-
      What does a PE need to know before it starts its edge planes? Allocate a signal for each side with
      nvshmem_calloc.
    - >-
      Let each block put with a signal that adds 1. Before the next step's edge planes, a kernel of one
      thread waits until each signal has grown by the number of blocks. So the expected value grows with each step.
    - >-
      A neighbour's next step may already be adding to the signal while you wait. Give each of the two
      buffers its own pair of signals, so that the two steps cannot be confused.
  the host never waits inside the loop:
    - Go through each call that a step makes. Which can return only after the GPU has done something?
    - Replace each synchronise by an event and cudaStreamWaitEvent, or simply by the order of one stream.
  the network costs no time:
    - >-
      Which work must be able to run at the same time? Each of them needs its own stream. Which work in one
      stream reads what the other stream wrote?
    - >-
      A simple design has a main stream for the interior and an edge stream for the rest. At the start
      of a step the edge stream waits for the main stream. At the end, the main stream waits for the
      edge stream. That needs two events.

findings:
  race:
    - >-
      If a put races with the kernel that reads it, check the wait. Does it wait for every block, and can
      no signal overtake its data?
    - >-
      A kernel that writes `next` must put into the neighbour's `next`. The neighbour may still be reading
      the halos of its `now`.
    - >-
      A put may still be on its way when its kernel ends. Before a signal from a later kernel, call
      nvshmem_quiet in that kernel.
  deadlock:
    - >-
      To the neighbour below, you are the neighbour above. Which of its signals do you change, and which
      of your own do you wait for?
    - Do not wait on a side that has no neighbour, and do not wait for a signal before the first step.
  unwritten-value:
    - >-
      Is the upper halo of the slab below found from that slab's planes? Does something fill the halos
      before the first step?
  launch-shape:
    - A slab of one or two planes has no interior, so skip that launch.
