#import "../theme/lib.typ": *
#let lab = "16-nvshmem"
#show: deck.with(lab)

#let edges = bar(owner(0), "solid")

#cover([One-sided communication, from inside a kernel], {
  gpu(10, 90, 0, [kernel], w: 140, h: 120, name: [PE 0])
  gpu(230, 90, 1, [halo], w: 140, h: 120, name: [PE 1])
  arrow((120, 165), (265, 165), colour: message-colour, width: 4)
}, notes: [In lab 08 a kernel reached into another GPU's memory, but only within one process. NVSHMEM extends that to processes and to nodes. The exchange stops being a stage of the step, and becomes a few lines of the kernel.])

#slide([Two-sided, and one-sided], facts(
  ([], [MPI], [NCCL], [NVSHMEM]),
  ([the receiver makes a call], [yes], [yes], yes[no]),
  ([it can go into a stream], [no], yes[yes], yes[yes]),
  ([a kernel of yours can call it], [no], [no], yes[yes]),
  ([the data tell that they came], yes[yes], yes[yes], no[no]),
), point: [A put moves data, and orders nothing.], source: [For the calls that these labs use.],
  notes: [A receive does two jobs: it says where the data go, and it tells the receiver that they are there. A put takes over the first job and drops the second. So we get lower latency, and must build the ordering ourselves.])

#slide([The symmetric heap], {
  for (r, planes) in (3, 4).enumerate() {
    say(70, 70 + r * 180, [PE #r], anchor: "e", size: 22)
    cells(90, 30 + r * 180, w: 125, h: 80, range(6).map(i => if i > planes + 1 { unused } else if i in (0, planes + 1) { halo([halo], 1 - r) } else { own(i, r) }))
  }
  arrow((527, 113), (160, 207), colour: owner(0), width: 3.5)
  arrow((290, 207), (645, 113), colour: owner(1), width: 3.5)
}, point: [Every PE allocates the same size. An address and a PE name a place.],
  notes: [Each process is a processing element. Allocation is collective, so a buffer lies at the same offset everywhere, and a PE can name remote memory by its own pointer. The thinner slab simply leaves a plane unused.])

#ask([PE 1 fills the upper halo of PE 0. Which plane is that?], {
  for (r, planes) in (2, 3).enumerate() {
    say(70, 75 + r * 120, [PE #r], anchor: "e", size: 22)
    cells(90, 40 + r * 120, w: 125, h: 70, range(6).map(i => if i in range(1, planes + 1) { own(i, r) } else { unused }))
  }
}, ([Plane 0], [Plane 3], [Plane 4]),
  notes: [B. The sender must know the receiver's layout, which a message never needed. Using its own number of planes gives C, and that mistake passes every test in which the planes divide evenly among the PEs.])

#slide([First, a put and a barrier in the stream], listing(lesson-block(lab, "nvshmemx_barrier_all_on_stream")),
  point: [The barrier tells every PE that its halos have come.], source: [From the lesson.],
  notes: [These two lines take the place of NCCL's group, and are the first version that students write. It is right, but the host still asks for each transfer, and every PE waits for all others in every step.])

#slide([Then, a put from the kernel], listing(comments-above(lesson-block(lab, "nvshmem_float_p(", only: "nvshmem")), stress: "put_block"),
  point: [A block sends its part of the edge as soon as it has computed it.], source: [From the lesson.],
  notes: [Over NVLink a put of one value is just a store. Over a network each put is a message, so the block's call is much faster there. All threads of the block must reach it, so none may return early at the end of a plane.])

#slide([A barrier waits for everyone], timeline(y: 40, pitch: 62, h: 46, axis: none, lines: ((8, [barrier]),),
  ..(3, 3, 3, 8).enumerate().map(((r, t)) => ([PE #r], edges(0, t, if t > 3 [late] else [edges]), ..if t < 8 { (idle(t, 8 - t, [waits]),) }))),
  point: [PE 0 needs only PE 1, but it waits for PE 3.], source: sketch,
  notes: [With four PEs this hardly matters. With thousands, some PE is late in every step, and a barrier passes each delay on to all. A stencil needs only its two neighbours, so we want a wait for just those.])

#slide([Signals between neighbours], timeline(y: 50, pitch: 150, h: 60, orders: ((4.2, 0, 5.8, 1, message-colour), (4.2, 1, 5.8, 0, message-colour)),
  ..(0, 1).map(r => ([PE #r], ..(0, 5.3).map(t => (idle(t, 1, [wait]), edges(t + 1, 3.5, [step, put, signal]))).flatten()))),
  point: [A signal counts upwards. Wait for “at least”, and never reset it.], source: sketch,
  notes: [A signal is a 64-bit word in the symmetric heap. The wait belongs in a small kernel of its own, since a waiting block holds its place on an SM. A neighbour may be one step ahead, so a wait for equality can miss its value.])

#slide([The calls for signals], listing(lesson-block(lab, "nvshmem_signal_wait_until", only: "nvshmem").replace(regex("; +//.*"), ";"), stress: "put_signal_block"),
  point: [A put with a signal delivers its data first.], source: [From the lesson.],
  notes: [The first call is the safe and usual one. The second sends a signal alone, and needs a fence before it if there are data to announce. The third waits on this PE's own copy, so it causes no traffic.])

#mistake([A signal can overtake its data], timeline(y: 50, pitch: 150, h: 60, orders: ((1.5, 0, 8.5, 1, copy-colour), (4, 0, 4.6, 1, message-colour)),
  ([sender], copy(0, 3, [put]), message(3, 2, [signal])), ([receiver], idle(0, 4.6, [waits]), wrong(4.6, 3.2, [reads the old halo]), copy(7.8, 2.2, [data arrive]))),
  point: [Use a put with a signal, or put `nvshmem_fence` between the two.], source: sketch,
  notes: [Two puts can take different routes, and the small one may be quicker. On one node it nearly always works anyway, so this mistake survives testing and shows on a large machine, as a slightly wrong result.])

#graded([The simulator goes by what is guaranteed], "16-no-fence.txt",
  notes: [Both places are in the same kernel, on two different ranks: one line puts the halo, and another reads it a step later. The signal was sent and awaited, but without a fence it orders nothing that came before it.])

#predict([Slabs of four planes. Which method is fastest?], cards(y: 30, height: 220, size: 21,
  ([MPI], [the host wakes, sends, and launches]), ([NCCL in a graph], [both sides meet, and then they send]), ([NVSHMEM], [the kernel sends as it computes]),
), ([MPI], [NCCL in a graph], [NVSHMEM]),
  notes: [C for thin slabs, where the step is this chain of latencies. Ask the same for thick slabs. There the exchange is hidden in all of them, the differences are a few per cent, and the graph is just ahead.])

#measured([Where each method wins], bench-lines(bench("16-bench.csv", sweep: "Thinner").filter(row => row.point != "128"), names: 290),
  point: [Thick slabs: the graph, by a little. Thin slabs: NVSHMEM.], source: [Planes of 256 × 256, on eight GPUs. `halolab bench 16 --solution`],
  notes: [The choice of library matters only once the exchange shows. These latencies come from published figures, so treat the order as a prediction to test on your own cluster. A graph of NVSHMEM's kernels would gain a little more.])

#slide([What lies underneath: CUDA IPC], listing(("cudaIpcGetMemHandle", "MPI_Bcast", "cudaIpcOpenMemHandle", "fill_halo<<<").map(call => excerpt("labs/16-nvshmem/ipc.cu", call)).join("\n"), stress: "cudaIpcOpen"),
  point: [Inside a node, a remote address is a mapped pointer.], source: [From the lesson's ipc.cu. Rank 0 makes the first call, and rank 1 the last two.],
  notes: [One process turns an allocation into a handle, and another turns the handle into a pointer. From there it is lab 08's peer access. All three libraries do this inside a node. Between nodes they need the network card.])

#recap([A put needs no receiver, and tells it nothing.], [Signal after the data, and wait only for neighbours.], [It pays when slabs are thin.],
  notes: [Each lab since 13 has moved the exchange closer to the kernel: from the host, to the stream, to the kernel itself. Each gained latency, and asked for more care. The capstone leaves the choice to the students.])

#your-turn(notes: [Allow two hours. Every case passes after step 3, so students have a right program to change. Steps 4 and 5 have no TODO. Advise them to keep the barrier until the kernel's puts work, and only then to add the signals.])
