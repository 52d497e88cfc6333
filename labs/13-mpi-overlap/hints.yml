# What `halolab hint` gives, one at a time. docs/learning.md describes the format.
format: 1

steps:
  1:
    - The lesson's section on CUDA-aware MPI shows how to ask. Set `staged` to !aware.
    - For each side, allocate `edges[side]` and `halos[side]` with cudaMallocHost. Each has `plane_bytes`.
  2:
    - >-
      Which work must be able to run at the same time? Each of them needs its own stream. Which work in one
      stream reads what the other stream wrote?
    - >-
      A simple design has a main stream for the interior and an edge stream for the rest. At the start
      of a step the edge stream waits for the main stream. At the end, the main stream waits for the
      edge stream. That needs two events.
    - >-
      Create the streams with cudaStreamCreateWithPriority, as in lab 09, and the events with
      cudaEventCreateWithFlags and cudaEventDisableTiming.
  3:
    - Each call of steps 1 and 2 that makes something needs one here that releases it.
    - Use cudaFreeHost, cudaStreamDestroy and cudaEventDestroy. cudaFreeHost accepts a null pointer.
  4:
    - >-
      exchange_halos blocks the host. What must be enqueued before you call it, so that the GPU has
      work meanwhile?
    - Go through the lesson's table of orders. For each row, name the stream or the event that guarantees that order.
    - |-
      In this order:
        record the first event in the main stream, and make the edge stream wait for it
        launch the interior (first = 1, count = planes - 2) in the main stream, if there is one
        exchange the halos in the edge stream, if there are other ranks
        launch the first and the last plane in the edge stream
        record the second event there, and make the main stream wait for it
        swap the buffers
  5:
    - Start with the CUDA-aware route. What must the host wait for before MPI may read an edge plane?
    - >-
      Synchronise the stream that you were given. Then, for each side, start a receive into
      halo_of(slab, side) and a send from edge_of(slab, side), and wait for all four requests.
    - >-
      If it is staged, copy the edges to `edges` with cudaMemcpyAsync before the cudaStreamSynchronize. Give MPI
      the pinned planes. After the wait, copy `halos` to the GPU in the same stream. Skip the copies of
      a side that has no neighbour.
  6:
    - The value is found on the GPU, copied to the host, and then combined with the other ranks' values.
    - >-
      Call find_largest_change in a stream that follows both the interior and the edges of the latest
      step. Copy `change` to a float on the host, and pass that to MPI_Allreduce with MPI_MAX.

checks:
  one rank:
    - There is no exchange here. Do your launches cover every own plane exactly once?
    - step_planes counts own planes from 0. Swap the buffers once in each step, after all of its launches.
  six ranks, with CUDA-aware MPI:
    - The halos matter for the first time here. What has the host waited for when it calls MPI?
    - >-
      Synchronise the edge stream first, even if there are no copies. Send edge_of(slab, side) to the
      neighbour on that side, and receive halo_of(slab, side) from the same neighbour.
  four ranks, whose MPI takes host memory only:
    - Follow one plane through its three moves. Does each begin only after the one before has ended?
    - >-
      Copy the edges down, wait for the stream, exchange the pinned planes, and wait for the requests. Then
      copy the halos up, in the stream of the edge planes' kernels.
  the residual of the whole domain:
    - The largest change is on the last rank here. Does every rank return it?
    - >-
      Find the slab's largest change after all kernels of the latest step. Reduce it with the maximum, and
      not the sum, and give the result to every rank.
  every rank computes its slab on a GPU:
    - Which planes does each rank's step compute? Does any rank compute none, or all of them?
    - In each step, every rank launches kernels for its own `planes`, and for nothing else.
  device buffers go straight to an MPI that takes them:
    - What does `staged` hold on the machine `cluster`? It should be false.
    - If it is false, pass edge_of and halo_of themselves to MPI, and make no copies.
  only halo planes, and one number for the residual, move:
    - Look at what `halolab run 13` counts. A step should send two planes for each slab boundary.
    - Check the counts of your copies and messages. The residual needs find_largest_change, and a copy of one float.
  one to three planes each:
    - Write down your launches for a slab of three planes, of two, and of one.
    - A slab has an interior only if it has more than two planes. Its last plane differs from its first only if it has more than one.
  the exchange is hidden behind the interior:
    - Look at the timeline from `halolab run 13`. Does a kernel run while the host's row shows `M`?
    - >-
      Launch the interior before exchange_halos. In exchange_halos, wait only for the edge stream, and use
      no cudaMemcpy.
    - >-
      The edge stream must not wait for this step's interior. So record the event that it waits for
      before you launch the interior.
  the network costs no time:
    - A step should last as long as its kernels. What does the GPU wait for in your timeline?
    - Send each plane as one message, and start all four requests before you wait for any.
  staging costs no time:
    - A copy with pageable memory is slow, and blocks the host. Where do your staged planes come from?
    - Use cudaMallocHost, and cudaMemcpyAsync in the edge stream.

findings:
  race:
    - >-
      If the finding names an MPI call, the host must wait for the other operation's stream first. If it
      names two kernels, one stream must wait for the other's previous step.
    - >-
      A staged plane is in use until its asynchronous copy has ended. Does the host wait for that stream
      before MPI touches the plane again?
  launch-shape:
    - A slab of one or two planes has no interior, so skip that launch.
