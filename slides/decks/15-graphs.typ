#import "../theme/lib.typ": *
#let lab = "15-graphs"
#show: deck.with(lab)

#let edges = bar(owner(0), "solid")

#cover([Record a step once, and launch it with one call], {
  tile(20, 70, 340, 60, [interior], colour: kernel-colour, look: "solid")
  tile(20, 170, 170, 60, [NCCL], colour: message-colour, look: "solid")
  tile(240, 170, 120, 60, [edges], colour: owner(0), look: "solid")
  arrow((194, 200), (236, 200))
}, notes: [So far the enemy was the exchange. Today it is the host's own calls. Strong scaling makes every kernel shorter, while the number of launches in a step stays the same, so sooner or later the launches are all that is left.])

#slide([Short kernels wait for their launches], timeline(y: 60, pitch: 100, h: 60,
  ([host], ..range(4).map(i => call(i * 2.3, 2.3, [launch]))), ([GPU], ..range(4).map(i => kernel(2.3 + i * 2.3, 0.7)))),
  point: [A launch costs the host about 4 µs, however small the kernel.], source: sketch,
  notes: [In Nsight Systems this looks just so: a full row of calls above a nearly empty row of kernels. A faster GPU or a better kernel changes nothing here. Such a program is called launch-bound.])

#slide([A graph needs one launch], timeline(y: 60, pitch: 100, h: 60,
  ([host], call(0, 1.4, [launch])), ([GPU], ..range(4).map(i => kernel(1.4 + i * 0.8, 0.7)))),
  point: [CUDA knows all of the work in advance, and prepares it once.], source: sketch,
  notes: [A graph is a set of kernels and copies with dependencies between them. The host saves its calls, and the gaps on the GPU shrink too. The kernels themselves are exactly as fast as before.])

#slide([Three stages], cards(y: 50, height: 230, size: 23, arrows: true,
  ([Capture], [Enqueue as usual. Nothing runs: it is recorded.]), ([Instantiate], [CUDA prepares an executable graph.]), ([Launch], [One call, in a stream, as often as you like.], good),
), point: [The first two are slow. Do them once.],
  notes: [A graph can also be built node by node, but capture reuses the code that we have, and it is the only way to get a library's calls in. An answer that captures in every call is slower than one with no graph.])

#slide([The calls of this lab], listing(lesson-block(lab, "cudaStreamBeginCapture"), stress: "cudaGraphLaunch"), source: [From the lesson.],
  notes: [There are two types: the graph is a description, and the executable graph is what runs. The flag keeps each kernel's stream priority, which the edge stream relies on. NCCL's calls go between the first two lines unchanged.])

#slide([A second stream forks, and joins], timeline(y: 50, pitch: 130, h: 60, axis: none, orders: ((1.4, 0, 2.2, 1, message-colour), (7.8, 1, 8.6, 0, message-colour)),
  ([main], call(0, 1.6, [begin]), kernel(2, 6, [interior]), call(8.4, 1.6, [end])), ([edge], message(2, 3.5, [NCCL]), edges(5.5, 2.5, [edges]))),
  point: [Each arrow is an event, recorded and awaited inside the capture.],
  notes: [The capture begins in one stream, and spreads to another through an event. It must come back the same way before the end. The events leave no nodes. They only say which node depends on which.])

#slide([What a capture forbids], cards(y: 50, height: 230, size: 23,
  ([An older event], [A wait for an event of the previous step], bad), ([A loose end], [A stream that has forked, and not joined], bad), ([A host wait], [Nothing runs, so nothing will finish], bad),
), point: [Each returns an error, and spoils the capture.],
  notes: [The first catches everyone who kept lab 09's design, whose streams wait for the step before. That wait is no longer needed, since one launch follows the whole of the last. The default stream and allocations are forbidden too.])

#ask([Capture a step, swap, and launch twice. What runs?], {
  tile(200, 90, 160, 100, [buffer A], colour: owner(0), size: 24)
  tile(500, 90, 160, 100, [buffer B], colour: owner(1), size: 24)
  arrow((364, 140), (496, 140), width: 3.5)
  say(430, 115, [captured])
}, ([A → B, B → A], [A → B, A → B], [An error]),
  notes: [B. The kernel's arguments were copied into the graph at the capture. The swap is host code, and the graph knows nothing of it. There is no error, and the program is very fast, because it takes the same step again and again.])

#mistake([A graph keeps its pointers], facts(
  ([], [launch 1], [launch 2], [launch 3]),
  ([what you want], [A → B], [B → A], [A → B]),
  ([one graph], [A → B], no[A → B], [A → B]),
), point: [Make a graph for each direction, or capture an even number of steps.],
  notes: [Both repairs are common. Two graphs handle any number of steps simply. A longer graph saves a few more calls, but needs plain launches for the remainder. In both, the direction must be remembered from one call to the next.])

#graded([The first step is right, and the second is not], "15-captured-pointers.txt",
  notes: [The grader runs the answer again with fewer steps, to find the first that goes wrong. Step 2 is the signature of this mistake. An answer that chooses its graph by the step's number within the call fails in the same way.])

#predict([On one GPU, below which size does a graph pay?], timeline(y: 60, pitch: 90, h: 60, axis: none,
  ([host], call(0, 6, [14 µs of calls for a step])), ([GPU], kernel(0, 10, [4.7 µs for each million cells]))),
  ([About 30³], [About 140³], [About 500³]),
  notes: [B. The host and the GPU work at the same time, so the slower of the two sets the pace. They are equal at three million cells. That is larger than most people guess, and on eight GPUs it is a domain of nearly 300³.])

#measured([The graph removes the floor], bench-lines(bench("15-bench.csv", sweep: "one GPU").filter(row => row.point != "256"), names: 240),
  point: [With plain launches, a tiny step takes as long as one at 128³.], source: [`halolab bench 15 --solution`],
  notes: [The flat line is the host. Above this range the two lines meet, and a graph gains almost nothing. This experiment needs only one GPU, so run it on a real one if you can: the next slide has ours.])

#measured([On a real H100], {
  let rows = table-rows("solutions/15-graphs/ANSWERS.md", "launches, simulated").filter(row => row.first() == "64").first()
  bars((([launches, simulated], 1, muted), ([launches, measured], 3, accent), ([graph, simulated], 2, muted), ([graph, measured], 4, accent))
    .map(((name, column, colour)) => (name, number-in(rows.at(column)), colour)), "Simulated on single, and measured on an H100")
}, point: [The gain is real, but smaller than the simulator predicts.], source: [A step at 64³. `halolab bench 15 --solution --on gpu`],
  notes: [The model is close for the plain launches, and too kind to the graph. This is a good moment to say what a model is for: it found the size at which the launches stop mattering, and the hardware has the last word on the rest.])

#recap([A graph replaces many launches with one.], [It remembers arguments, and not your host code.], [It pays only where kernels are short.],
  notes: [Graphs do not change what runs, so look at a timeline first: if the GPU's row is full, there is nothing to gain. With strong scaling the kernels always become short in the end, and so do those of neural network inference.])

#your-turn(notes: [Allow 90 minutes. The skeleton's step has one stream, so the first three steps are about the graph alone. Step 4 brings the second stream back, and that is where the capture errors come. The grader's findings name the rule.])
