# What `halolab hint` gives, one at a time. docs/learning.md describes the format.
format: 1

steps:
  1:
    - The lesson's section on CUDA-aware MPI shows how to ask. `staged` is the opposite of its answer.
    - For each side, allocate `edges[side]` and `halos[side]` with cudaMallocHost. Each has `plane_bytes`.
  2:
    - >-
      Which work must be able to run at the same time? Each of those needs a stream. Which work in one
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
      exchange_halos holds up the host. What must be enqueued before you call it, so that the GPU has
      work meanwhile?
    - Go through the lesson's table of orders. For each row, name the stream or the event that gives it.
    - |-
      In this order:
        record the first event in the main stream, and make the edge stream wait for it
        launch own planes 1 to planes - 2 in the main stream, if there are any
        exchange the halos in the edge stream, if there are other ranks
        launch own planes 0 and planes - 1 in the edge stream
        record the second event there, and make the main stream wait for it
        swap the buffers
  5:
    - Start with the CUDA-aware route. What must the host wait for before MPI may read an edge plane?
    - >-
      Synchronise the stream that you were given. Then, for each side, start a receive into
      halo_of(slab, side) and a send from edge_of(slab, side), and wait for all four requests.
    - >-
      If it is staged, copy the edges to `edges` with cudaMemcpyAsync before that synchronise. Give MPI
      the pinned planes. After the wait, copy `halos` to the GPU in the same stream. Skip the copies of
      a side that has no neighbour.
  6:
    - The value is found on the GPU, copied to the host, and then combined with the other ranks' values.
    - >-
      Call find_largest_change in a stream that follows both the interior and the edges of the latest
      step. Copy `change` to a float on the host, and pass that to MPI_Allreduce with MPI_MAX.

checks:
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
  nor do the copies through the host:
    - A copy with pageable memory is slow, and holds up the host. Where do your staged planes come from?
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
