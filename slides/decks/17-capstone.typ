#import "../theme/lib.typ": *
#let lab = "17-capstone"
#show: deck.with(lab)

// A domain of `rows` by `columns` cells, whose interior rows are shared by `gpus`.
#let plate(x, y, columns, rows, gpus, side: 36, marked: ()) = for row in range(rows) {
  cells(x, y + row * side, w: side, h: side - 3, range(columns).map(column => {
    let gpu = calc.quo(calc.max(row - 1, 0) * gpus, rows - 2)
    if row in (0, rows - 1) or column in (0, columns - 1) { (none, muted, "tint") }
    else if (column, row) in marked { (none, copy-colour, "solid") }
    else { (none, owner(gpu), "tint") }
  }))
}

#cover([One program, from an empty file to a cluster], plate(10, 6, 10, 8, 3),
  notes: [In every lab so far, the kit owned main and called the student's functions. Today it gives a specification and nothing else. The result is a program that they can take to any cluster. No new CUDA is needed: the work is choosing and joining what they know.])

#slide([This time, all of it is yours], cards(y: 50, height: 230, size: 24,
  ([Until now], [a harness, a header, \ a Makefile, \ and steps to fill in]), ([In this lab], [`main`, the files, the timers, \ the Makefile \ and the job script], good),
), point: [It builds and runs with no part of the kit.],
  notes: [Ask who has written a CUDA program from its first line. Usually few have. The grader runs make and then the program, as a colleague would. Even the macro that checks CUDA calls has to be their own now.])

#slide([Poisson's equation, by Jacobi sweeps], {
  plate(20, 26, 10, 8, 2, marked: ((3, 3), (5, 3), (4, 2), (4, 4)))
  say(182, 150, [*u*], size: 22)
  say(430, 60, [−∇²u = f], anchor: "w", size: 30)
  say(430, 135, [new u = (four neighbours + spacing² × f) / 4], anchor: "w", size: 22, colour: copy-colour)
  say(430, 205, [The grey cells are the domain boundary.], anchor: "w", size: 22, colour: muted)
  say(430, 240, [They never change.], anchor: "w", size: 22, colour: muted)
}, point: [It is the diffusion stencil in two dimensions, with a source.],
  notes: [Think of a plate whose rim is held at given temperatures, with heaters f inside. We want its steady state. A sweep replaces each interior cell from the old values alone, so it needs two buffers. Both buffers need the boundary, which is the first mistake that most people make.])

#slide([A file comes in, and a file goes out], {
  let fields(y, items) = {
    let x = 0
    for (w, words, colour) in items { tile(x, y, w - 4, 60, words, colour: colour, size: 17); x += w }
  }
  say(0, 30, [*input*], anchor: "w", size: 22)
  fields(52, ((56, [`nx`], muted), (56, [`ny`], muted), (136, [`max_sweeps`], muted), (146, [`check_every`], muted),
    (126, [`tolerance`], copy-colour), (106, [`spacing`], copy-colour), (117, [u], owner(0)), (117, [f], owner(1))))
  say(0, 190, [*output*], anchor: "w", size: 22)
  fields(212, ((56, [`nx`], muted), (56, [`ny`], muted), (106, [`sweeps`], muted), (126, [`residual`], copy-colour), (117, [u], owner(0))))
}, point: [`./poisson INPUT OUTPUT`],
  notes: [Both files are binary. The grey fields are ints, and all the rest are floats. The two arrays include the boundary. The lesson has a sample with its answer, and a small C program that writes larger inputs. Suggest getting the files right before any kernel is written.])

#slide([Stop at the first checked sweep below the tolerance], {
  let height(n) = 270 * calc.pow(n, -0.6)
  for n in range(1, 17) {
    let is-checked = calc.rem(n, 4) == 0
    tile(n * 44, 295 - height(n), 34, height(n), colour: if is-checked { copy-colour } else { muted }, look: if n > 12 { "dashed" } else if is-checked { "solid" } else { "tint" }, radius: 2)
    say(n * 44 + 17, 315, str(n), size: 18, colour: if is-checked { copy-colour } else { muted })
  }
  wire((30, 225), (755, 225), colour: accent, dash: "dashed", width: 2.5)
  say(762, 225, [tolerance], anchor: "w", colour: accent)
  say(100, 40, [residual: the largest change of any cell], anchor: "w", size: 22)
  arrow((545, 150), (545, 215), colour: copy-colour)
  say(545, 130, [stop here], colour: copy-colour, size: 22)
}, point: [Here `check_every` is 4. Sweep `max_sweeps` is always checked.], source: sketch,
  notes: [Sweep ten is already below the line, but it is not checked, so the program goes on to twelve. The rule is exact so that every right program writes the same field. The residual is a maximum, which is the same in any order, and the grader keeps the tolerance far from every checked value.])

#ask([What if each rank goes by its own residual?], timeline(y: 50, pitch: 90, h: 56, size: 20, axis: none,
  ([rank 0], kernel(0, 3, [sweeps]), call(3, 3, [below: it stops])), ([rank 1], kernel(0, 3, [sweeps]), call(3, 3, [not yet]), idle(6, 4, [?])),
), ([It is right, and a little faster], [The field is slightly wrong], [Rank 1 waits for ever]),
  notes: [C. Rank 1 does another sweep and then waits for a halo that rank 0 will never send. The decision to stop must be the same everywhere, so it needs a reduction whose result every rank gets. That is an all-reduce with the maximum.])

#slide([Choose your method], facts(size: 21,
  ([method], [labs], [several nodes?], [the grader starts]),
  ([one thread], [07, 09], no[no], [one process]),
  ([OpenMP threads], [05], no[no], [one process]),
  ([MPI], [06, 13], yes[yes], [a rank for each GPU]),
  ([NCCL, with or without graphs], [14, 15], yes[yes], [a rank for each GPU]),
  ([NVSHMEM], [16], yes[yes], [a rank for each GPU]),
), point: [Each of them can earn full marks.],
  notes: [The grader sees from the built program whether it needs ranks, so nothing has to be declared. Where a case has two nodes, a single process gets the same GPUs in one node. Advise students to take the method that they could debug at midnight, and to say why in their report.])

#slide([It must work on machines that you have not seen], cards(y: 50, height: 230, size: 23,
  ([Other links], [no peer access, \ or only between \ some pairs]), ([Two nodes], [ranks dealt round-robin, \ and an MPI that \ is not CUDA-aware]), ([Little memory], [the domain \ does not fit \ on one GPU]),
), point: [Ask the machine. Assume nothing about it.],
  notes: [Each card is an earlier lab's lesson. Ask for peer access pair by pair. Choose the GPU by the local rank, and ask MPI whether it takes device pointers. Allocate a slab and its halos, and never the whole domain. One machine is chosen at random, so it cannot be learnt by heart.])

#mistake([The residual is set to 0 only once], {
  for (i, n) in (4, 8, 12, 16).enumerate() {
    let height = 500 * calc.pow(n, -0.6)
    tile(120 + i * 170, 290 - height, 50, height, colour: accent, look: "solid", radius: 2)
    tile(176 + i * 170, 72, 50, 218, colour: bad, look: "solid", radius: 2)
    say(173 + i * 170, 312, [sweep #n], size: 19, colour: muted)
  }
  say(120, 30, [the true residual], anchor: "w", colour: accent, size: 22)
  say(736, 30, [what `atomicMax` has kept], anchor: "e", colour: bad, size: 22)
}, point: [A maximum never falls, so the program never converges.], source: sketch,
  notes: [The first check is right, which makes this hard to see in a small test. After it, the word on the GPU still holds the old maximum. The program then runs to its limit of sweeps, and writes a perfectly good field for the wrong sweep.])

#graded([It knows when you should have stopped], "17-never-reset.txt",
  notes: [The grader first compares the field with the reference for the number of sweeps that the file names. Here that agrees, so the sweep itself is right. Only then does it look at the stopping rule. The last lines say how the program was started, and on what.])

#slide([A checked sweep need not be slow], cards(y: 50, height: 230, size: 23, arrows: true,
  ([warp], [shuffles]), ([block], [shared \ memory]), ([GPU], [one atomic \ for each block]), ([all GPUs], [an all-reduce \ of one float]),
), point: [Reduce at each level, in the kernel that already has both values.],
  notes: [If every cell or every warp updates the same word, those atomics queue up, and can cost more than the sweep. A second kernel for the residual reads both fields again. The sweep's kernel has the old and the new value in registers, so the change is almost free there.])

#slide([The grader times the steady state], {
  timeline(y: 110, h: 70, names: 14, size: 19, axis: none, ([], call(0, 1.9, [read, upload]),
    ..range(20).map(i => (if i >= 6 and i < 16 { kernel } else { bar(kernel-colour, "tint") })(2 + i * 0.3, 0.24)), call(8.05, 1.95, [fetch, write])))
  bracket(335, 585, 196, [timed, gaps included, and doubled], size: 22, colour: accent)
  say(335, 80, [30%], colour: muted)
  say(585, 80, [80%], colour: muted)
  say(456, 40, [of the kernels' work], colour: muted)
}, point: [Three machines give three shares of the roofline. Their mean is your figure.], source: sketch,
  notes: [The time comes from the trace, and a program's own timers play no part. Kernels whose results are never used, such as a warm-up, are no work. The limit is twelve bytes a cell at the memory's bandwidth. The geometric mean of the three shares goes on the leaderboard, if you use it. It changes no score, and the page has no names unless your course file says so.])

#slide([On a cluster, Slurm starts the ranks], listing(lesson-block(lab, "#SBATCH"), stress: "srun"),
  point: [`sbatch job.sbatch` runs a rank for each of eight GPUs.], source: [From the lesson. Your site may also need an account and a partition.],
  notes: [Put your own site's account, partition and modules on the board. A login node often has no GPU, so the Makefile must let the architecture be named. Students with no cluster still write the script, and take their times from the simulator, labelled as such.])

#predict([One GPU needs 155 µs a sweep. What do eight need?], timeline(y: 50, pitch: 100, h: 60, size: 22, axis: none,
  ([1 GPU], kernel(0, 10, [512 rows of 32,768 cells])), ([8 GPUs], kernel(0, 1.25, [64]), idle(1.25, 8.75, [?])),
), ([About 20 µs], [About 35 µs], [About 70 µs]), source: [Two simulated nodes. The exchange is overlapped, and staged through the host.],
  notes: [C. Most will say A, because a halo row crosses a link in under six microseconds. But the exchange is a chain of a kernel, two downloads, two messages and two uploads, each with its latency. B is what the same program reaches when MPI takes device pointers.])

#measured([The exchange sets a floor], bench-lines(bench("17-bench.csv", sweep: "Strong"), ideal: true, names: 290),
  point: [Your report explains a curve like this one, for your own program.], source: [512 rows of 32,768 cells, on two nodes. `halolab bench 17 --solution`],
  notes: [Two GPUs scale almost perfectly, because the interior still hides the exchange. From four on, the staged version gains nothing. A good report gives the parallel efficiency, names what limits it, and shows a timeline as evidence. A poor curve that is well explained is a good report.])

#recap([Get one GPU right before you add a second.], [Every GPU must take the same decision to stop.], [Measure against the roofline, and say what limits you.],
  notes: [Real solvers use multigrid or conjugate gradients, which need far fewer iterations than Jacobi. But they are built from the same two things, a halo exchange and a global reduction, so this program is their skeleton.])

#your-turn(notes: [Allow six to eight hours, over a week or two. The cases are in the order of the lesson's steps, so the first failure is the next thing to write. Students hand in their sources, the Makefile, the job script and the report. Give the report marks of its own in your course file.])
