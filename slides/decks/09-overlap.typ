#import "../theme/lib.typ": *
#let lab = "09-overlap"
#show: deck.with(lab)

#let edges = bar(owner(0), "solid")

#cover([Compute the middle of the slab while its edges travel], timeline(y: 80, w: 380, names: 14, pitch: 80, h: 60, axis: none,
  ([], copy(0, 3), edges(3, 1), copy(5, 3), edges(8, 1)), ([], kernel(0, 5), kernel(5, 5))),
  notes: [So far we have made the exchange shorter. Today it stays as long as it was, and stops mattering. This starts from lab 07, and it is the technique that large codes depend on, since it works over slow links too.])

#slide([In lab 07, a GPU copies or computes], timeline(y: 70, pitch: 110, h: 60, names: 160, size: 20,
  ([copy engines], ..(0, 5).map(t => (copy(t, 1.8, [copies]), idle(t + 1.8, 3.2, [idle]))).flatten()),
  ([SMs], ..(0, 5).map(t => (idle(t, 1.8, [idle]), kernel(t + 1.8, 3.2, [the whole slab]))).flatten()),
), point: [They are separate hardware. Only our one stream makes them take turns.], source: sketch,
  notes: [A GPU has engines that move data without using the SMs. To use both at once, the copy and the kernel must be in different streams, with nothing that orders them. But the kernel needs the halos. Or does it?])

#ask([A slab of 64 planes. How many need a halo?], {
  cells(14, 80, w: 12.6, h: 120, ((none, owner(1), "solid"),) + ((none, owner(0), "tint"),) * 64 + ((none, owner(2), "solid"),))
  say(14, 58, [halo], anchor: "w", colour: owner(1))
  say(846, 58, [halo], anchor: "e", colour: owner(2))
  bracket(27, 833, 208, [own planes])
}, ([All 64], [Half of them], [Two]),
  notes: [C. In one step the stencil reaches only one plane. So 62 of the 64 planes have been waiting for data that they never read. Ask also which planes the neighbours need from us: the very same two.])

#slide([Cut the slab in three], {
  cells(40, 90, w: 65, h: 130, (halo([halo], 1), ([edge], owner(0), "solid")))
  tile(171.5, 90, 517, 130, [interior], colour: kernel-colour, look: "solid", size: 26, radius: 2)
  cells(690, 90, w: 65, h: 130, (([edge], owner(0), "solid"), halo([halo], 2)))
  bracket(170, 690, 82, [needs no other GPU, and no other GPU needs it], above: true, colour: kernel-colour, size: 22)
  for x in (137, 722) { arrow((x, 270), (x, 224), colour: owner(0)) }
  wire((137, 270), (722, 270), colour: owner(0), width: 2.5)
  say(430, 295, [read the halos, and are sent to the neighbours], colour: owner(0), size: 22)
}, point: [One kernel computes any range of planes: launch it three times.],
  notes: [No new kernel is needed. For each launch, the two pointers and the first z must move on together. Mention the thin cases now: a slab of two planes has no interior, a slab of one has a single edge, and a launch of no blocks is an error.])

#slide([Two streams on each GPU], {
  timeline(y: 20, h: 54, span: 10, names: 170, axis: none, ([*lab 07*], ..(0, 5).map(t => (copy(t, 1.8, [copies]), kernel(t + 1.8, 3.2, [the whole slab]))).flatten()))
  timeline(y: 150, pitch: 70, h: 54, span: 10, names: 170,
    ([*lab 09*, edge], ..(0, 3.1).map(t => (copy(t, 1.8, [copies]), edges(t + 1.8, 0.9, [edges]))).flatten()),
    ([interior], ..(0, 3.1).map(t => kernel(t, 3.1, [interior]))))
}, point: [Before: step = exchange + kernel. Now: step ≈ max(exchange, kernel).], source: sketch,
  notes: [Both pictures show two steps. The edge stream is lab 07 on a very thin slab: copy, wait for the neighbours, compute. The interior stream does the bulk beside it. The most that this can gain is a factor of two, when the two parts are equally long.])

#slide([What must wait for what], {
  say(135, 15, [the previous step], colour: muted)
  say(620, 15, [this step], colour: muted)
  wire((310, 0), (310, 340), colour: faint, dash: "dashed")
  tile(50, 130, 170, 56, [edges], colour: owner(0), look: "solid")
  tile(50, 270, 170, 56, [interior], colour: kernel-colour, look: "solid")
  tile(380, 130, 150, 56, [copies], colour: copy-colour, look: "solid")
  tile(660, 130, 170, 56, [edges], colour: owner(0), look: "solid")
  tile(380, 270, 450, 56, [interior], colour: kernel-colour, look: "solid")
  tile(380, 42, 220, 46, [the neighbours' copies], colour: copy-colour)
  for (from, to, y) in ((223, 377, 158), (533, 657, 158), (223, 377, 306)) { arrow((from, y), (to, y), colour: muted) }
  arrow((603, 65), (745, 65), (745, 127), colour: message-colour, width: 3.5)
  say(760, 92, [`sent`], anchor: "w", colour: message-colour, size: 18)
  arrow((200, 189), (400, 267), colour: message-colour, width: 3.5)
  say(210, 214, [`edges_done`], anchor: "e", colour: message-colour, size: 18)
  arrow((223, 280), (690, 189), colour: message-colour, width: 3.5)
  say(600, 232, [`interior_done`], anchor: "w", colour: message-colour, size: 18)
}, point: [The stream gives the grey arrows. Each purple arrow needs an event.],
  notes: [Build this on the board with the room, asking of each box which planes it reads. The two crossing arrows are the new ones: the edge and the interior each read the other's nearest plane from the step before. The important thing is the arrow that is absent, from the copies to the interior.])

#slide([Now there are two ways to be wrong], cards(y: 50, height: 230, size: 24,
  ([A missing wait], [a race: \ fast, and right \ only by luck], bad), ([Just enough], [right, and \ the exchange \ is hidden], good), ([An extra wait], [right, but \ the overlap \ may be gone], copy-colour),
), point: [The grader checks both, from what your program orders.],
  notes: [Until now, a student in doubt could always add a wait. That stops working here. The left mistake fails safety, and the right one fails technique. The extra waits are seldom written as waits, as the next slide shows.])

#slide([Three things add waits that you may not expect], cards(y: 50, height: 230, size: 23,
  ([The default stream], [synchronises implicitly with both streams of its GPU]), ([`cudaMemcpyPeer`], [synchronises implicitly with all work on both GPUs]), ([A wait on the host], [stops the enqueueing, for every GPU]),
), point: [Every launch and copy in the loop names its stream.],
  notes: [Leaving out the last argument of a launch puts it in the default stream, which waits for the GPU's ordinary streams and holds them up in turn. The copy without Async does not block the host, but it is serialised with both devices. And the time loop needs no host wait at all.])

#mistake([Two streams, and a copy that stops both], timeline(y: 50, pitch: 80, h: 52, names: 110,
  ([copies], ..(0, 5).map(t => wrong(t, 2.4, [`cudaMemcpyPeer`]))),
  ([edge], ..(0, 5).map(t => edges(t + 2.4, 0.9, [edges]))),
  ([interior], ..(0, 5).map(t => (idle(t, 2.4, [held up]), kernel(t + 2.4, 2.6, [interior]))).flatten()), size: 17,
), point: [All of the new code, and none of the gain.], source: sketch,
  notes: [The streams and events are all in place, and the field is right. One call without Async has put the arrow from the copies to the interior back in. On a fast link the loss is so small that a stopwatch would never reveal it.])

#graded([It goes by order, and not by the clock], "09-blocking-copies.txt",
  notes: [The figure is the share of the kernels' work that nothing orders with the exchange, so it is the same on any machine and any run. The line that it names is the launch that is held up. The cause is whatever ties that launch to the copies.])

#slide([Give the edges priority], {
  for (row, name) in ([equal priority], [edges first]).enumerate() {
    let at = (9, 4).at(row)
    say(140, 110 + row * 130, name, anchor: "e", size: 21)
    cells(160, 80 + row * 130, w: 68, h: 60, size: 18, range(10).map(i => if i == at { ([edges], owner(0), "solid") } else { ([], kernel-colour, "solid") }))
  }
  wire((410, 56), (410, 290), colour: copy-colour, width: 3, dash: "dashed")
  say(410, 38, [the halos arrive], colour: copy-colour)
  say(840, 305, [waves of the interior's blocks, in time], anchor: "e", colour: muted, size: 18)
}, point: [A priority is a hint. It orders nothing, and interrupts nothing.], source: sketch,
  notes: [The interior has enough blocks to fill the GPU many times over, and the edges could be left at the back, with the neighbours waiting for them. With a higher priority they get the next places that come free. The greatest priority is the lowest number.])

#slide([The calls of this lab], {
  listing(lesson-block(lab, "cudaDeviceGetStreamPriorityRange"), stress: "cudaStreamCreateWithPriority")
  listing(lesson-block("03-device-loop", "cudaEventRecord(", only: "cudaEventRecord") + "\n" + lesson-block("07-p2p-halo", "cudaStreamWaitEvent(", only: "cudaStreamWaitEvent"))
}, point: [One record and one wait make each purple arrow.], source: [From the lessons of labs 03, 07 and 09.],
  notes: [Only the first two calls are new. The flag keeps the stream a blocking one, so that the plain copies of set-up and fetch still synchronise with it. The events now order two streams of one GPU, as well as two GPUs.])

#predict([With overlap, how long is a step on a slow link?], timeline(y: 50, pitch: 100, h: 60, size: 22, axis: none,
  ([lab 07], copy(0, 3, [about 60 µs]), kernel(3, 7, [about 140 µs])), ([lab 09], idle(0, 10, [?])),
), ([About 200 µs], [About 140 µs], [About 100 µs]), source: [Two slabs of 64 planes of 1 MiB, simulated on pcie4-no-peer.],
  notes: [B: the longer of the two. C is for those who expect the work to be shared out, but overlap makes nothing shorter. Ask the same for NVLink, where the copy takes a few microseconds beside a kernel of about 85. There the gain must be small.])

#measured([The timeline, before and after], {
  basis-tag(860, 0, "Simulated on pcie4-no-peer")
  timeline(y: 40, h: 56, span: 620, names: 150, axis: none, ..traced-rows("09-before.json", [*lab 07*]))
  timeline(y: 155, h: 56, pitch: 66, span: 620, names: 150, axis: [620 µs], ..traced-rows("09-after.json", [*lab 09*, edge], [interior]))
}, point: [The copies are as long as before. They no longer cost time.], source: [Three steps of GPU 0, from `halolab run --solution --trace`. Two GPUs at 512 × 512 × 128.],
  notes: [This one is drawn to scale, from the simulator's trace. The slivers in the edge stream are the two edge kernels. Students open the same traces in Perfetto, and Nsight Systems draws this for real GPUs. A gap between kernels with a copy in it is an exchange that is not hidden.])

#measured([Overlap pays where the link is slow], bench-bars(bench("09-bench.csv", sweep: "Before and after").sorted(key: row => row.point != "pcie4-no-peer"),
  name: row => [#if row.point == "nvlink4" [NVLink] else [PCIe], #row.series], stress: row => "09" in row.series, names: 290),
  point: [Overlap saves at most the time of the exchange.], source: [Two GPUs at 512 × 512 × 128. `halolab bench 09 --solution`],
  notes: [More than a quarter on the slow link, and a few per cent on the fast one. On a small domain overlap can even lose, because it triples the launches and the host becomes the limit. So look at the timeline before deciding that it is worth the code.])

#slide([The ladder so far], bench-bars(bench("opening-ladder.csv").filter(row => row.lab < "10"), stress: row => "four" in row.point, names: 290),
  point: [The same kernel on four GPUs: the exchange makes all the difference.], source: [One step at 512³. `halolab bench --solution`],
  notes: [This was in the opening lecture, and now the room can explain every bar. Go down it and ask what each lab changed. Then ask what to do next on this machine. The exchange is all but gone, so it is lab 02's tuned kernel in place of the plain one.])

#recap([Only the edges need the exchange.], [Order what must be ordered, and nothing else.], [Read the timeline before you tune, and after.],
  notes: [The pattern goes far beyond stencils. Find the small part of the work that others depend on, and send it on its way while the large part runs. Training a neural network on many GPUs hides its communication in the same way.])

#your-turn(notes: [Allow two hours. Have students copy the diagram of waits, and tick off each arrow in their code. Waits for the previous step must be made before this step's records, by the rule of lab 07. The cases with one to three planes a slab catch most of the rest.])
