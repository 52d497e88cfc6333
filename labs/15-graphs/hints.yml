# What `halolab hint` gives, one at a time. docs/learning.md describes the format.
format: 1

steps:
  1:
    - >-
      take_step swaps the buffers on the host. So what does a second capture record, straight after the
      first? And where does `now` point after both?
    - >-
      Add two executable graphs to Solver. For each, begin a capture in `main_stream`, call take_step, end the capture, instantiate the
      graph, and destroy the cudaGraph_t.
  2:
    - The first graph reads the buffer that held the initial field. After how many steps is `now` that buffer again?
    - >-
      Keep a count of all steps in Solver. For each step, launch the graph count % 2 in `main_stream`,
      call swap_buffers, and add 1 to the count.
  3:
    - Each instantiation made an executable graph, which still holds NCCL's calls.
    - Call cudaGraphExecDestroy for each executable graph, before ncclCommDestroy.

checks:
  two ranks: &exchange
    - The halos matter for the first time here. Which plane does each rank send, and where does it arrive?
    - The exchange must be inside the capture, and the edge planes must follow it in the same stream.
  six ranks on two nodes: *exchange
  many short calls, and a long one:
    - The long call starts after an odd number of steps. Does its first graph read the buffer that `now` points to?
    - If your graph holds several steps, take one plain step first whenever the buffers are the wrong way round.
  every rank computes its slab on a GPU:
    - Which planes does each rank's step compute? Does any rank compute none, or all of them?
    - In each step, every rank launches kernels for its own `planes`, and for nothing else.
  the halos go by NCCL:
    - Look at what `halolab run` counts. Does anything but NCCL move data during the steps?
    - Send only edge_of(slab, side), and receive only into halo_of(slab, side), once in each step.
  graphs launch the steps:
    - Which calls does solver_advance make for one step of a long call?
    - It should make one cudaGraphLaunch at most. Everything else belongs inside the capture.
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
  the graphs are built once:
    - Does solver_advance capture, instantiate or update in every call?
    - Build the graphs in build_graphs, keep them in Solver, and only launch them later.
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
