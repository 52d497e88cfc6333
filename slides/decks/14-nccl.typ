#import "../theme/lib.typ": *
#let lab = "14-nccl"
#show: deck.with(lab)

#let edges = bar(owner(0), "solid")

#cover([Messages that go into a stream], timeline(y: 80, w: 380, names: 14, pitch: 80, h: 60, axis: none,
  ([], call(0, 1), call(1, 1)), ([], message(0.5, 3), edges(3.5, 1.5), message(5, 3), edges(8, 1.5))),
  notes: [NCCL is pronounced nickel. It is NVIDIA's library for moving data between GPUs, and it is what the deep learning frameworks use. For us its one new idea is that a send is stream work, as a kernel or a copy is.])

#slide([With MPI, the host is part of every step], timeline(y: 50, pitch: 90, h: 60,
  ([host], ..(0, 5).map(t => (idle(t, 1.2, [waits]), message(t + 1.2, 2.4, [MPI]), call(t + 3.6, 1.4, [launch]))).flatten()),
  ([edge], edges(0, 1, [edges]), edges(5, 1, [edges]))),
  point: [If the host is late, the GPU is late.], source: sketch,
  notes: [In lab 13 control goes from the GPU to the host and back in every step. Each crossing costs some microseconds, and anything that delays the host thread delays this GPU, and then its neighbours.])

#slide([With NCCL, the host runs ahead], timeline(y: 30, pitch: 80, h: 56, span: 12,
  ([host], call(0, 1, [calls]), call(1, 1, [calls]), call(2, 1, [calls])),
  ([edge], ..(0.3, 4.2, 8.1).map(t => (message(t, 2.2, [NCCL]), edges(t + 2.2, 1.3, [edges]))).flatten()),
  ([interior], ..(0.3, 4.2, 8.1).map(t => kernel(t, 3.9, [interior])))),
  point: [This is lab 09's picture, and it now works between nodes.], source: sketch,
  notes: [The exchange is a kernel in the edge stream, so the stream and the events give all the order that is needed. NCCL chooses NVLink, PCIe or the network for each pair, and there is no staging to write.])

#slide([MPI introduces the ranks to each other], listing(comments-above(lesson-block(lab, "ncclGetUniqueId")), stress: "MPI_Bcast"),
  point: [One id, the same on every rank. One GPU for each rank.], source: [From the lesson.],
  notes: [NCCL has no launcher. The id holds a network address at which the ranks meet, and something else must carry it to them. If every rank makes its own id, each waits for ever in a communicator that nobody else joins.])

#slide([A send and a receive], listing(comments-above(lesson-block(lab, "ncclSend(edge"))),
  point: [There is a stream, but no tag and no request.], source: [From the lesson.],
  notes: [The calls return once the work is enqueued. Sends from one rank to another meet its receives in the order of the calls, so the order takes the place of the tag. Counts and types must agree exactly.])

#ask([Both ranks send, and then receive. What happens?], timeline(y: 60, pitch: 90, h: 60, axis: none,
  ..(0, 1).map(r => ([rank #r], message(0, 4, [`ncclSend`]), message(4, 4, [`ncclRecv`])))),
  ([It works], [NCCL returns an error], [It hangs]),
  notes: [C. It looks like non-blocking MPI. But each send is a kernel that holds up its stream until the peer receives, and the peer's receive is behind its own send. The very first send also blocks the host, while the two ranks connect.])

#graded([The skeleton has this deadlock], "14-no-group.txt",
  notes: [Real NCCL says nothing here, and between connected ranks small messages may even get through, because it has buffers. The simulator reports it at any size, with the call in which each rank is stuck. Repairing it is step 2.])

#slide([A group runs its calls at the same time], {
  listing(lesson-block(lab, "ncclGroupStart"), stress: "ncclGroupEnd")
}, point: [One kernel sends to both neighbours, and receives from both.], source: [From the lesson.],
  notes: [A group does for NCCL what starting all requests and waiting once does for MPI. It also saves time, since the whole exchange costs one launch and one latency, however many messages it has.])

#mistake([A kernel inside the group runs before it], {
  timeline(y: 30, h: 60, names: 130, axis: none, ([the code], call(0, 2, [start]), message(2, 3, [send, receive]), edges(5, 2.5, [edges]), call(7.5, 2, [end])))
  timeline(y: 190, h: 60, names: 130, ([the stream], wrong(0, 4, [edges, with old halos]), message(4, 3, [send, receive])))
}, point: [NCCL's work enters the stream at `ncclGroupEnd`.], source: sketch,
  notes: [The source reads in the right order, which makes this one hard to see. A launch is enqueued at once, while the group's calls are only collected. Keep everything but NCCL's calls outside the group.])

#slide([The all-reduce stays on the GPUs], listing(comments-above(lesson-block(lab, "ncclAllReduce"))),
  point: [First reduce on the GPUs, and then copy one value to the host.], source: [From the lesson.],
  notes: [Compare with lab 13, where the copy came first and the reduction second. A later kernel could use the result with no host involved. With millions of values and a sum, this same call averages the gradients of a neural network.])

#predict([Slabs get thinner. How does a step's time change?], timeline(y: 40, pitch: 80, h: 54, names: 190, axis: none,
  ([128 planes], kernel(0, 10, [68 µs])), ([16 planes], kernel(0, 1.25, [8 µs])), ([exchange, edges], message(0, 4.4, [30 µs]))),
  ([It falls to 8 µs], [It stops at 30 µs], [It stops at 38 µs]), source: [Planes of 256 × 256, on eight GPUs in two nodes.],
  notes: [B. The two streams run beside each other, so a step takes the longer of them and not their sum. Ask where the two are equal. Below that thickness, adding GPUs gains nothing at all.])

#measured([NCCL beside MPI], bench-lines(bench("14-bench.csv"), names: 330),
  point: [Staging costs far more than the choice of library.], source: [Planes of 256 × 256, on eight GPUs. `halolab bench 14 --solution`],
  notes: [While the exchange is hidden, the two lower lines are one. Where it shows, NCCL saves a little. Its large gain is over staging, on a machine whose MPI is not CUDA-aware. The latencies are published figures, and not measurements of ours.])

#recap([NCCL's calls are stream work, so the host need not wait.], [Put a step's sends and receives in one group.], [Order takes the place of tags.],
  notes: [A step now has no host code in it, only calls that enqueue. That is exactly what a CUDA graph can record, and the next lab does so. It also removes a good part of the latency that is left.])

#your-turn(notes: [Allow 90 minutes. Let students meet the deadlock before they read the repair. Step 4 has no TODO: once the cases pass, the grader points at the overlap, and they bring their design from lab 13 without its waits on the host.])
