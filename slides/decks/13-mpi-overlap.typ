#import "../theme/lib.typ": *
#let lab = "13-mpi-overlap"
#show: deck.with(lab)

#let edges = bar(owner(0), "solid")

#cover([Overlap across nodes, with a library that knows nothing of streams], timeline(y: 80, w: 380, names: 14, pitch: 80, h: 60, axis: none,
  ([], message(0, 3), edges(3, 1), message(5, 3), edges(8, 1)), ([], kernel(0, 5), kernel(5, 5))),
  notes: [This lab joins two earlier ones. Lab 06 reached other nodes, and lab 09 hid the exchange. Together they are how most stencil codes on clusters are written. The next three labs each change only the exchange of this program.])

#slide([Lab 06 does not scale], bench-lines(bench("13-bench.csv", sweep: "Strong").filter(row => "06" in row.series), ideal: true, names: 300),
  point: [Eight GPUs are less than twice as fast as one.], source: [A step at 512³. `halolab bench 13 --solution`],
  notes: [The kernels shrink as ranks are added, but a plane does not. Ask the room what the GPU is doing during the gap between the two lines. It is idle, while the host copies a plane down, sends it and copies another up.])

#slide([Give the GPU its work, and then exchange], timeline(y: 30, pitch: 80, h: 56, names: 110,
  ([host], call(0, 1.2, [launch]), message(1.2, 4.3, [wait for the edges, and MPI]), call(5.5, 1.2, [launch])),
  ([interior], kernel(0.8, 8.4, [interior])), ([edge], edges(6.4, 1.6, [edges]))),
  point: [The host is busy with MPI. The GPU is busy with the interior.], source: sketch,
  notes: [The split into edges and interior is lab 09's. What differs is the top row: the exchange is now host code. A launch returns at once, so the host can start the interior, and then spend as long as it needs inside MPI.])

#ask([The interior is launched. Which wait keeps the overlap?], timeline(y: 60, pitch: 90, h: 60, axis: none,
  ([edge], edges(0, 2, [edges]), idle(2, 4, [ready to send])), ([interior], kernel(0, 10, [this step's interior]))),
  ([The whole device], [The edge stream], [A plain `cudaMemcpy`]),
  notes: [B. Both of the others wait for the interior too: the first by definition, and the third because the default stream synchronises implicitly with both streams. With either, the field is right and the program is as slow as lab 06.])

#slide([Start all messages, and then wait once], listing(lesson-block(lab, "MPI_Irecv("), stress: "MPI_Waitall"),
  point: [Between the start and the wait, the buffers belong to MPI.], source: [From the lesson.],
  notes: [The I stands for immediate. With two neighbours there are four requests. Since nothing blocks until all are posted, the order does not matter and there is no deadlock. Both directions and both neighbours can also travel at the same time.])

#slide([Two routes for a plane], {
  say(0, 12, [CUDA-aware MPI], anchor: "w", bold: true)
  tile(0, 40, 140, 70, [edge plane], colour: owner(0), look: "solid")
  tile(720, 40, 140, 70, [halo], colour: owner(1), look: "dashed")
  arrow((144, 75), (716, 75), colour: message-colour, width: 3.5)
  say(430, 52, [NVLink, or GPUDirect RDMA], colour: message-colour)
  say(0, 182, [Any other MPI: staging], anchor: "w", bold: true)
  tile(0, 210, 140, 70, [edge plane], colour: owner(0), look: "solid")
  for x in (240, 480) { tile(x, 210, 140, 70, [pinned]) }
  tile(720, 210, 140, 70, [halo], colour: owner(1), look: "dashed")
  for (x, words, colour) in ((144, [copy], copy-colour), (384, [MPI], message-colour), (624, [copy], copy-colour)) {
    arrow((x, 245), (x + 92, 245), colour: colour, width: 3.5)
    say(x + 46, 220, words, colour: colour)
  }
}, point: [A portable program has both, and asks which to use.],
  notes: [A cluster's MPI usually takes GPU pointers, and the one from a Linux distribution usually crashes on them. In the staged route the copies must be asynchronous, and in the edge stream, or they will wait for the interior.])

#slide([Ask at run time], listing(lesson-block(lab, "MPIX_Query_cuda_support"), stress: "MPIX_Query"),
  point: [The macro tells how MPI was built. The function tells about this run.], source: [From the lesson.],
  notes: [This is an extension of Open MPI, and not part of the standard, which is why it sits under a condition. A library can be built with CUDA support and still have it switched off, so the macro alone is not enough.])

#mistake([CUDA-aware does not mean stream-aware], timeline(y: 50, pitch: 100, h: 60,
  ([edge], edges(0, 6, [still computing the edge plane])), ([host], call(0, 2, [launch]), wrong(2, 5, [`MPI_Isend` reads that plane]))),
  point: [The host must wait for the stream before it calls MPI.], source: sketch,
  notes: [In lab 06 the blocking copy did this waiting for us. Take the copy away, and nothing does. On hardware the kernel is often quick enough, so the program passes its tests and then fails on a larger problem.])

#graded([The simulator finds it on every run], "13-no-wait.txt",
  notes: [The finding names the kernel that writes the plane and the MPI call that reads it. The staged cases pass for this answer, because there it does wait for its copies. That is why the grader tries both kinds of MPI.])

#slide([One number that every rank needs], {
  for (r, value) in ("0.02", "0.31", "0.07", "0.11").enumerate() {
    tile(40 + r * 200, 20, 180, 60, [rank #r: #value], colour: owner(r))
    arrow((130 + r * 200, 84), (130 + r * 200, 136))
    arrow((130 + r * 200, 204), (130 + r * 200, 256))
    tile(40 + r * 200, 260, 180, 60, [0.31], colour: owner(r), look: "solid")
  }
  tile(40, 140, 780, 60, [`MPI_Allreduce` with `MPI_MAX`], colour: message-colour, look: "solid")
}, point: [The residual says when to stop, and all ranks must stop together.],
  notes: [Each rank finds the largest change in its own slab, on its GPU. The all-reduce gives everyone the largest of those. A plain reduce would tell only one rank, and the others would go on and wait for halos that never come.])

#predict([Eight GPUs at 512³: where is the exchange hidden?], timeline(y: 40, pitch: 80, h: 54, names: 170, axis: none,
  ([kernels], kernel(0, 7.5, [135 µs])), ([one plane], message(0, 2.4, [42 µs])), ([staged], idle(0, 10, [?]))),
  ([With either MPI], [If it is CUDA-aware], [With neither]), source: [A plane is 1 MiB. The network has 25 GB/s, and the link to the host 24 GB/s.],
  notes: [B. Let the room add up the staged route for a rank with two neighbours: two planes down and two up already take longer than the kernels, before any message is sent. Overlap hides no more than the interior lasts.])

#measured([Now it scales], bench-lines(bench("13-bench.csv", sweep: "Strong"), names: 310),
  point: [With CUDA-aware MPI, eight GPUs are 7.5 times as fast as one.], source: [A step at 512³. `halolab bench 13 --solution`],
  notes: [The staged version follows the other up to four GPUs, and then turns round. From there its exchange is longer than its interior. Every method has such a point, and the next three labs move it to thinner and thinner slabs.])

#measured([Do not compute the residual in every step], bench-bars(bench("13-bench.csv", sweep: "How often"), names: 200),
  point: [A residual costs as much as a step.], source: [Eight GPUs at 512³. `halolab bench 13 --solution`],
  notes: [Most people blame the all-reduce, but it moves four bytes. The cost is the extra pass over both buffers, and the GPU's idle time while the host waits for the value. Checking now and then costs a few surplus steps at the end.])

#recap([Launch the interior before the host waits.], [Wait for one stream, and not for the device.], [MPI knows nothing of streams, even if it takes GPU pointers.],
  notes: [All three come from one fact: the exchange runs on the host, and the host sits between the kernels of every step. The next lab removes that, with a library whose calls go into a stream.])

#your-turn(notes: [Allow two hours. The streams and events are the students' own design this time, so have them draw it first, and check it against the lesson's table of orders. Suggest the CUDA-aware route first, and staging afterwards.])
