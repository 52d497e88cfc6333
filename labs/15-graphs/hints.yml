# What `halolab hint` gives, one at a time. docs/learning.md describes the format.
format: 1

steps:
  1:
    - >-
      take_step swaps the buffers on the host. So what does a second capture record, straight after the
      first? And where does `now` point after both?
    - >-
      Twice, do this: begin a capture in `main_stream`, call take_step, end the capture, instantiate the
      graph into an array of two in Solver, and destroy the cudaGraph_t.
  2:
    - The first graph reads the buffer that held the initial field. After how many steps is that right again?
    - >-
      Keep a count of all steps in Solver. For each step, launch the graph count % 2 in `main_stream`,
      call swap_buffers, and add 1 to the count.
  3:
    - Call cudaGraphExecDestroy for each executable graph, before ncclCommDestroy.

checks:
  one rank: &direction
    - >-
      Write down which buffer each launch reads, for calls of 1, 2 and 1 steps. Then write down where
      `now` points after each call.
    - >-
      Count the steps in the solver, and not in the call, to choose the graph. Swap the buffers on the
      host once for each step that a graph takes.
  odd and even numbers of steps: *direction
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
  the graphs are built once:
    - Does solver_advance capture, instantiate or update? Build the graphs in build_graphs, and only launch them later.
  a small step is not held up by its launches:
    - Look at the timeline. Which is the longest chain of kernels in one step?
    - That chain should be one NCCL group and the two edge planes. The interior runs beside it.

findings:
  bad-capture:
    - >-
      Follow the edge stream through the capture. Its first call must wait for an event that the main
      stream has recorded in this capture. Its last must record an event that the main stream waits for.
    - Remove every wait for an event of the previous step, and every wait on the host.
  launch-shape:
    - A slab of one or two planes has no interior, so skip that launch.
