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
  one rank:
    - There is no exchange here. Do your launches cover every own plane exactly once?
    - step_planes counts own planes from 0. Swap the buffers once in each step, after all of its launches.
  two ranks: &exchange
    - The halos matter for the first time here. Which plane does each rank send, and where does it arrive?
    - Send edge_of(slab, side) to the neighbour on that side, and receive halo_of(slab, side) from the same one.
  six ranks on two nodes: *exchange
  the residual of the whole domain:
    - The largest change is on the last rank here. Does every rank return it?
    - >-
      Find the slab's largest change after all kernels of the latest step. Reduce it with the maximum, and
      not the sum, and give the result to every rank.
  every rank computes its slab on a GPU:
    - Which planes does each rank's step compute? Does any rank compute none, or all of them?
    - In each step, every rank launches kernels for its own `planes`, and for nothing else.
  the halos go by NCCL:
    - Look at what `halolab run` counts. Does anything but NCCL move data during the steps?
    - Send only edge_of(slab, side), and receive only into halo_of(slab, side), once in each step.
  the residual goes by NCCL:
    - Does solver_residual still call MPI?
    - Call ncclAllReduce on `change`, with ncclMax, before you copy it to the host.
  one to three planes each:
    - Write down your launches for a slab of three planes, of two, and of one.
    - A slab has an interior only if it has more than two planes. Its last plane differs from its first only if it has more than one.
  the exchange is hidden behind the interior:
    - >-
      Which work must be able to run at the same time? Each of them needs its own stream. Which work in one
      stream reads what the other stream wrote?
    - >-
      A simple design has a main stream for the interior and an edge stream for the rest. At the start
      of a step the edge stream waits for the main stream. At the end, the main stream waits for the
      edge stream. That needs two events.
    - |-
      In this order:
        record the first event in the main stream, and make the edge stream wait for it
        launch the interior (first = 1, count = planes - 2) in the main stream, if there is one
        exchange the halos in the edge stream, if there are other ranks
        launch the first and the last plane in the edge stream
        record the second event there, and make the main stream wait for it
        swap the buffers
  the host never waits inside the loop:
    - Go through each call that a step makes. Which can return only after the GPU has done something?
    - Replace each synchronise by an event and cudaStreamWaitEvent, or simply by the order of one stream.
  the network costs no time:
    - A step should last as long as its kernels. What does the GPU wait for in your timeline?
    - Each group pays NCCL's latency again. Use one group for both neighbours, and one send for each plane.

findings:
  deadlock:
    - Which call does each rank wait in, and what is behind that call in its stream?
    - >-
      A send blocks its stream until the peer receives. Put all sends and receives of the exchange between
      ncclGroupStart and ncclGroupEnd. If the ranks wait in ncclCommInitRank, they have different ids.
  race:
    - >-
      NCCL's work is in the stream that you gave it. The order must be: the previous step's edges,
      then NCCL, then this step's edges. The simplest way is one stream for both.
    - The residual must follow both streams of the latest step, and the next step must follow the residual.
  unwritten-value:
    - Does a kernel read a halo before the exchange? Work that you enqueue inside an open group runs before the group.
  launch-shape:
    - A slab of one or two planes has no interior, so skip that launch.
