# What `halolab hint` gives, one at a time. docs/learning.md describes the format.
format: 1

steps:
  1:
    - All ranks must pass the same id to ncclCommInitRank. Which rank makes it, and how do the others get it?
    - >-
      Call ncclGetUniqueId on rank 0 only. Then every rank calls MPI_Bcast with root 0, and
      ncclCommInitRank with `slab.ranks` and `slab.rank`.
  2:
    - Delete the TODO and run the check. Which call does each rank wait in, and what is behind it in the stream?
    - Put ncclGroupStart before the loop, and ncclGroupEnd after it.
  3:
    - This is lab 13's residual, but the all-reduce now comes before the copy to the host.
    - >-
      Enqueue find_largest_change and then ncclAllReduce in one stream. `change` is both of the
      all-reduce's buffers. Copy it to the host after both.

checks:
  one to three planes each:
    - Write down your launches for a slab of three planes, of two, and of one.
    - A slab has an interior only if it has more than two planes. Its last plane differs from its first only if it has more than one.
  the exchange is hidden behind the interior:
    - >-
      Which work must be able to run at the same time? Each of those needs a stream. Which work in one
      stream reads what the other stream wrote?
    - >-
      A simple design has a main stream for the interior and an edge stream for the rest. At the start
      of a step the edge stream waits for the main stream. At the end, the main stream waits for the
      edge stream. That needs two events.
    - |-
      In this order:
        record the first event in the main stream, and make the edge stream wait for it
        launch own planes 1 to planes - 2 in the main stream, if there are any
        exchange the halos in the edge stream, if there are other ranks
        launch own planes 0 and planes - 1 in the edge stream
        record the second event there, and make the main stream wait for it
        swap the buffers
  the host never waits inside the loop:
    - Go through each call that a step makes. Which can return only after the GPU has done something?
    - Replace each synchronise by an event and cudaStreamWaitEvent, or simply by the order of one stream.
  the network costs no time:
    - A step should last as long as its kernels. What does the GPU wait for in your timeline?
    - Each group pays NCCL's latency again. Use one group for both neighbours, and one send for each plane.

findings:
  race:
    - >-
      NCCL's work is in the stream that you gave it. The edge planes must follow it, and it must follow
      the previous step's edge planes. The simplest way is one stream for both.
    - The residual must follow both streams of the latest step, and the next step must follow the residual.
  unwritten-value:
    - Does a kernel read a halo before the exchange? Work that you enqueue inside an open group runs before the group.
  launch-shape:
    - A slab of one or two planes has no interior, so skip that launch.
