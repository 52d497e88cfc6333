#import "../theme/lib.typ": *
#show: deck.with("opening")

#let h100 = machine-file("nvlink4").gpus.first()
#let scaling = bench("09-bench.csv", sweep: "Strong scaling").filter(row => "07" in row.series)

#cover([Why one is not enough, and how this course works], {
  for (a, b) in ((0, 1), (0, 2), (0, 3), (1, 2), (1, 3), (2, 3)) {
    peer-link(..(a, b).map(i => (80 + 220 * calc.rem(i, 2), 60 + 180 * calc.quo(i, 2))))
  }
  for i in range(4) { gpu(5 + 220 * calc.rem(i, 2), 10 + 180 * calc.quo(i, 2), i) }
}, notes: [Ask who has written a CUDA kernel, and who has used two GPUs at once. Neither is needed: the course assumes C and nothing else, and nobody needs a GPU. Today has three parts: why several GPUs, what the machines look like, and how the labs work.])

#slide([One problem runs through the whole course], {
  for (frame, spread) in (1.2, 4.5, 13).enumerate() {
    for i in range(81) {
      let (x, y) = (calc.rem(i, 9), calc.quo(i, 9))
      let heat = calc.exp(-(calc.pow(x - 4, 2) + calc.pow(y - 4, 2)) / spread) * (1, 0.7, 0.45).at(frame)
      tile(25 + frame * 290 + x * 25.5, 30 + y * 25.5, 24, 24, colour: color.mix((bad, heat), (paper, 1 - heat)), look: "solid", radius: 0)
    }
    say(140 + frame * 290, 295, ([at first], [later], [later still]).at(frame), size: 22)
    if frame > 0 { arrow((frame * 290 - 25, 145), (frame * 290 + 14, 145)) }
  }
}, point: [The _heat equation_: in each step, every cell mixes with its six neighbours.], source: [A sketch of one plane of the box.],
  notes: [The arithmetic is deliberately dull, so that all the attention can go to where the data are and who waits for whom. The same pattern, a stencil on a mesh, is at the heart of weather, seismic and fluid codes. Only labs 00 and 03 do something else.])

#slide([The first reason: speed], bench-bars(scaling, name: row => if row.point == "1" [1 GPU] else [#row.point GPUs], names: 150),
  point: [Each GPU brings its own memory bandwidth.], source: [One step at 512³, with lab 07's peer copies. `halolab bench 09 --solution`],
  notes: [A step is limited by how fast memory can be read and written, and four GPUs have four memories. A simulation may take millions of steps, so this is the difference between a weekend and a night. Warn them that this is the good case: their first version will gain about half as much.])

#slide([The second reason: memory], {
  let each = h100.memory_mib / 1024
  say(840, 56, [Each box is the memory of one GPU.], anchor: "e", colour: muted, size: 22)
  for (row, n) in (1024, 2048, 3072, 4096).enumerate() {
    let need = 8 * calc.pow(n / 1024, 3)
    let y = 30 + row * 76
    say(100, y + 26, [#n³], anchor: "e", size: 24)
    for i in range(calc.ceil(need / each)) {
      tile(120 + i * 88, y, 82, 52, look: "empty")
      tile(120 + i * 88, y, 82 * calc.min(1, need / each - i), 52, colour: owner(i), look: "solid", radius: 3)
    }
    say(130 + calc.ceil(need / each) * 88, y + 26, [*#need GiB*], anchor: "w", size: 22)
  }
}, point: [Twice the resolution takes eight times the memory.], source: [Two buffers of n³ floats. An H100 has #calc.round(h100.memory_mib / 1024) GiB, from sim/machines/nvlink4.yml.],
  notes: [This is only arithmetic: two buffers, and four bytes a cell. Past the second row no amount of patience helps, because the problem does not fit. Large neural networks are spread over GPUs for the same reason.])

#slide([Nothing spreads the work for you], {
  host(40, 20, [*host*: an ordinary CUDA program], w: 780)
  for i in range(4) {
    wire((125 + i * 203, 70), (125 + i * 203, 160), colour: faint)
    gpu(40 + i * 203, 160, i, if i == 0 [*all the data* \ *all the work*] else { text(muted)[idle] }, w: 170, h: 140, size: 22)
  }
  arrow((125, 72), (125, 157), colour: owner(0), width: 6)
}, point: [You divide the data, you move it, and you say who waits for whom.],
  notes: [Put a CUDA program on a machine with four GPUs, and it uses GPU 0. The GPUs do not pool into one large one. The three jobs in the last line are the course: dividing is labs 01 to 04, moving is 04 to 08, and ordering is in every one of them.])

#slide([Three shapes of machine: a GPU in each node], cluster(0, 35, 4, 1),
  point: [A process for each GPU, and messages between them.],
  notes: [A node is one computer, with its own memory and operating system. Here all that passes between GPUs crosses the network, so the tool is MPI, in lab 06. It grows to any size, and it is what a room of workstations gives you.])

#slide([Three shapes of machine: one node, many GPUs], cluster(0, 70, 1, 4),
  point: [One process can drive them all, and linked GPUs can bypass the host.],
  notes: [The thick line stands for direct links: NVLink, often through an NVSwitch, or a shared PCIe switch. Not every machine has them, nor every pair in one machine. One thread can run the lot, or there can be a thread for each GPU. Most of the course takes place here.])

#slide([Three shapes of machine: many nodes of many], cluster(0, 35, 2, 4),
  point: [Fast links inside a node, and a network such as InfiniBand between nodes.],
  notes: [Today's supercomputers and training clusters are of this shape. Point out that the GPUs' numbers start again in each node, which is the trap of lab 06. Some neighbours are near and some are far, so the best route differs from one pair to the next.])

#slide([Distance costs bandwidth], bars((
  ([a GPU's own memory], h100.memory_gb_per_s), ([a linked GPU], machine-file("nvlink4").links.first().gb_per_s),
  ([the host], h100.host_gb_per_s), ([another node], machine-file("cluster").mpi.between_nodes.gb_per_s),
), "Simulated on nvlink4; the last on cluster", unit: "GB/s", names: 210, w: 840),
  point: [Leave the data where they are, and move as little as you can.], source: [The rates in sim/machines/. The first and third were measured on an H100; the others follow published figures.],
  notes: [The scale is linear on purpose. The first bar counts bytes read plus bytes written, and the others one direction. Own memory is about a hundred times as wide as the network. Nearly every design decision in the course follows from this chart.])

#slide([Domain decomposition, and halo exchange], {
  slabs(40, 20, 4, w: 780, h: 220, gap: 70, depth: 50, names: i => [*GPU #i*])
  for i in range(3) { arrow((178 + i * 200, 165), (236 + i * 200, 165), both: true, colour: ink, width: 3) }
  say(230, 300, [work: *128 planes* for each GPU], size: 24)
  say(630, 300, [exchange: *1 plane* each way], size: 24)
}, point: [That is why a slow link can be enough.], source: [A 512³ domain on four GPUs.],
  notes: [Each GPU keeps its slab for the whole run, and needs only the nearest plane from each neighbour. The ratio of 128 to 1 is of the same order as the ratio of bandwidths on the last slide, so the exchange is neither free nor ruinous. That is what makes the problem interesting.])

#ask([GPU 0 does not wait for the copy. What happens?], timeline(y: 50, pitch: 110, h: 54, size: 20,
  ([GPU 0], kernel(0, 5.9, [kernel]), kernel(6, 4, [kernel, which reads the copy])),
  ([GPU 1], kernel(0, 3.6, [kernel]), copy(3.6, 2, [copy to GPU 0])),
), ([CUDA reports an error], [The answer is wrong], [Usually, the answer is right]), source: sketch,
  notes: [C, and that is the trouble. In the picture the copy happens to finish first, and on a given machine it may do so on every run. Then a faster GPU or a busier link changes the timing, and the results are slightly wrong with no message. Tests of the output cannot be trusted to find this.])

#graded([So the grader checks the order, not the luck], "07-wait-before-record.txt",
  notes: [This is that very mistake, from lab 07. Nobody needs to follow the details yet. The simulator records what each operation touched and what the program did to order them, and names two lines that nothing orders. It says the same on every run.])

#slide([You do not need a GPU], {
  tile(0, 130, 150, 80, [your `.cu` file], colour: accent)
  arrow((153, 170), (197, 170))
  tile(200, 130, 150, 80, [the real `nvcc`])
  arrow((353, 155), (437, 85))
  arrow((353, 185), (437, 255))
  tile(440, 30, 220, 100, [*a simulated machine* \ with up to 16 GPUs], colour: accent)
  tile(440, 210, 220, 100, [*real GPUs* \ with `--on gpu`], look: "dashed")
  for y in (80, 260) { arrow((663, y), (707, y)) }
  say(716, 80, [result, races, \ technique, \ modelled time], anchor: "w")
  say(716, 260, [result, \ measured time], anchor: "w")
}, point: [Every chart in these slides says whether it was simulated or measured.],
  notes: [It is ordinary CUDA, and the same source runs on both. Be frank about the clock: it has been compared with one real H100, and the links between GPUs are modelled from published figures. docs/accuracy.md lists the hits and the misses.])

#slide([A check asks five questions], cards(arrows: true, y: 60, height: 210,
  ([build], [Does it compile?]), ([result], [Is the output right, at awkward sizes?]), ([safety], [Is it right by more than luck?]),
  ([technique], [Does it do what the lab teaches?]), ([speed], [Is it near the machine's limit?]),
), point: [It shows one thing to fix at a time.],
  notes: [Students can run the check as often as they like. Points come case by case, so one awkward size is not a cliff. A race fails its case even when the output is right. Technique is judged from what the program did, and never by searching its source.])

#slide([The labs], {
  let names = ("00-machine", "01-cpu-openmp", "02-single-gpu", "03-device-loop", "04-host-halo", "05-openmp", "06-mpi", "07-p2p-halo", "08-peer-access", "09-overlap")
  for (column, (heading, from, to)) in (([Groundwork], 0, 3), ([Who drives the GPUs?], 3, 7), ([A faster exchange], 7, 10)).enumerate() {
    tile(column * 292, 10, 276, 46, strong(heading), colour: accent, look: "solid", size: 22)
    for (row, name) in names.slice(from, to).enumerate() {
      tile(column * 292, 68 + row * 66, 276, 56, box(width: 256pt, align(left)[#text(accent, strong(name.slice(0, 2))) #h(3pt) #title-of(name)]), look: "plain", size: 18)
    }
  }
}, point: [Each is a lesson, one source file to fill in, and an experiment.],
  notes: [These ten are the core of the course, at one to two hours each. From lab 04 on the solver stays the same and one idea changes each time, so students carry their own code forward. Three electives follow, then four labs on NCCL, graphs and their like, and a capstone. Say here which labs you will set, and when they are due.])

#slide([Where it leads], bench-bars(bench("opening-ladder.csv").filter(row => row.lab < "10"), stress: row => "four" in row.point, names: 290),
  point: [One step at 512³. From lab 04 on, the kernel is the same.], source: [`halolab bench --solution`],
  notes: [Do not explain every bar. Compare the second with the last three: the same kernel, and nearly four times as fast. Then point at lab 06, where four GPUs lose to one well tuned GPU. How the data move decides which you get. This chart comes back at the end of lab 09.])

#slide([Start here], {
  commands("./halolab check 00", size: 28, width: 400)
  v(10pt)
  text(26pt)[It finds or installs the tools, and points at the first thing to do.]
  parbreak()
  text(26pt)[Then open `labs/00-machine/README.md`.]
}, point: [You need C, and Linux or WSL 2.],
  notes: [Have everyone run this before they leave, since the first run may download a toolchain and has to build the kit. The check is meant to fail at this point: it names the first TODO. Problems with installing are far easier to mend in the room.])
