# Hints that hold in every lab. docs/learning.md describes the format.
format: 1

# Given when nothing more particular is known.
stages:
  build:
    - Fix only the first error, and check again. The later ones often follow from it.
    - If the line that is named looks right, read the one before it.
  result:
    - >-
      Compare this case with the last one that passes. Your mistake is probably in whatever is new
      in this case.
    - >-
      The message lists sizes after "The problem". Give them to `halolab run`, and find the smallest
      sizes that still fail. Then print a few values with printf, which works in kernels too.
  safety:
    - Open each line that the finding names. For each, say which GPU, stream and thread it is for.
    - docs/findings.md has an example and a cure for every kind of finding.
  technique:
    - >-
      The result is right, but not by the means that the lab teaches. The check says what it
      measured.
    - >-
      `halolab check NN --html page.html` draws what ran where, and what moved over which link.
      Compare that with the lesson.
  speed:
    - The check says where the time went. Begin with the largest part.
    - >-
      `halolab run NN` draws a few steps. Look for a gap in which a GPU does nothing, and ask what
      it is waiting for.

# By words in the compiler's message.
errors:
  is undefined:
    - A name must be declared above its first use, and inside the same braces or outer ones.
    - >-
      Check its spelling and its capitals. A member needs its struct, as in `solver->gpus`. A helper
      or a kernel goes above the function that calls it.
  expected a:
    - The compiler names the place where it noticed. What is missing is usually just before it.
    - Look for a lost semicolon or bracket. `CUDA_CHECK(call(...));` ends with two brackets.
  has no member:
    - The struct has no field of that name. Open its definition, in your file or in common/include/.
    - CUDA's own structs spell their fields in camel case, such as `totalGlobalMem`.
  must have class type: &arrow
    - Is the thing on the left a struct, or a pointer to one?
    - A pointer takes `->`, and a struct takes a dot. `solver->problem.nz` has one of each.
  instead of to a pointer type: *arrow
  is incompatible with parameter:
    - Compare your arguments, one by one, with the function's declaration.
    - >-
      A call that gives something back takes an address, as in `&count`. A kernel takes its Problem
      by value, and the helpers take a pointer to it.
  an entity of type:
    - A .cu file is C++, which converts fewer pointers by itself than C does.
    - Cast what malloc returns. A pointer to const cannot be stored in a plain pointer.
  too few arguments:
    - Compare the call with its declaration. cudaMemcpy needs a direction after its size.
  __host__ function:
    - A kernel can call only code that is compiled for the GPU.
    - >-
      Mark your own helper `__device__`. The helpers in the lab's header are for the host, so work
      their value out in the kernel, or pass it in.
  must be configured:
    - A kernel is not called like a function. It needs a grid size and a block size.
    - Put `<<<blocks, threads>>>` between its name and its arguments.
  undefined reference:
    - It compiled, but the linker found no body for the name that it quotes.
    - >-
      If the name is one that the lab asks for, restore its name and parameters from the header. If
      it is OpenMP's or MPI's, the Makefile lacks an option when it links.
  missing separator:
    - That message is from make. A command in a Makefile starts with a tab, and spaces will not do.

# For the labs that have a check of this name, and no hints of their own for it.
checks:
  there and back with no steps:
    - >-
      No kernel runs here. The field only goes to the GPUs and comes back, so look at those two
      copies.
    - Pointers count floats, and copies count bytes. Do the two copies use the same places and size?
    - >-
      A slab's own planes start at plane 1 of its buffer, and at plane `first_z` of the field. There
      are `planes` of them, without the halos.
  one GPU:
    - One slab has no neighbours, so the exchange is not to blame. Look at the launch and the swap.
    - The kernel wants pointers to the slab's first own plane, not to the start of its buffers.
    - >-
      Add one plane to both `now` and `next` in the launch. After it, swap the two pointers in the
      slab itself.
  two GPUs:
    - >-
      One slab works, so look at the slab boundary. Draw both buffers, and number their planes from
      0.
    - >-
      A buffer has its lower halo at 0, its own planes from 1 to `planes`, and its upper halo at
      `planes + 1`. Which plane should arrive in which?
    - >-
      The lower slab's last own plane goes to the upper slab's plane 0. The upper slab's plane 1
      goes to the lower slab's upper halo. Both are in `now`, and the kernel needs each slab's
      `first_z`.
  three GPUs, and a remainder: &remainder
    - Here the slabs differ in size, and one has a neighbour on both sides.
    - >-
      Print every slab's `first_z` and `planes`. Does each start where the last ended, and the last
      end at nz?
    - >-
      Let slab g start at nz * g / gpus, multiplying first, and end where slab g + 1 starts. An
      offset into a neighbour's buffer needs the neighbour's `planes`.
  four GPUs, and a remainder: *remainder
  hardly more planes than GPUs:
    - Work your split out by hand for 5 planes on 4 GPUs. Every slab needs at least one plane.
    - In a slab of one plane, the first own plane is also the last, and both neighbours need it.
    - >-
      Rounding the size up gives 2, 2, 1 and 0. Round each slab's start down instead, and take the
      difference of two starts as the size.
  eight GPUs:
    - Does anything in your answer assume at most four GPUs, or slabs of one size?
    - Size every array by the number of GPUs. Then try your split by hand with this case's numbers.
  eight GPUs, a plane or two each:
    - Some slabs here have a single plane, and this machine does not link every pair.
    - A slab of one plane sends that same plane both ways, and takes a halo from each side.
    - >-
      Ask about peer access for each slab boundary, and use the neighbour's own `planes` to find its
      upper halo.
  four GPUs, all linked:
    - The middle slabs have two neighbours here, and the slabs differ in size.
    - Whose `planes` do you use to find a neighbour's upper halo?
    - >-
      It is the neighbour's `planes + 1`. Treat the two sides with two separate `if`s, so that a
      middle slab does both.
  four GPUs, one pair linked: &unlinked
    - Enabling peer access fails for a pair that has no link. Do you ask first, for this very pair?
    - Neither the GPUs' model nor the answer for another pair tells you.
    - >-
      Call cudaDeviceCanAccessPeer for each slab boundary and direction, and skip only the enabling
      when it says no. A peer copy works either way.
  three GPUs, none linked: *unlinked
  every GPU computes its slab:
    - Which GPU is current when you allocate a slab, and when you launch its kernel?
    - Memory, streams and launches all go to the device that is current at the time of the call.
    - >-
      Make the slab's GPU current at the top of each loop over slabs. The steps themselves must be
      taken by kernels, during solver_advance.
  only halo planes move:
    - Count the bytes that one step copies. How many of them does a neighbour's kernel read?
    - >-
      The stencil reaches one cell in z, so a neighbour needs one plane of yours, however thick the
      slab.
    - >-
      Every copy inside the time loop is `plane_bytes` long. Whole slabs move only in solver_create
      and solver_fetch.
  the fetch only fetches, and finishes:
    - Does solver_fetch launch anything? Can it return while one of its copies is still on the way?
    - >-
      Take the steps in solver_advance. In solver_fetch use cudaMemcpy, which returns when it is
      done, or wait for each stream after an asynchronous copy.

# By the kind of finding. A lab's own hints for that kind come after these.
findings:
  race:
    - >-
      The finding names two operations on the same bytes. Decide which must come first. Then look
      for the line of your code that makes sure of it.
    - >-
      Work runs in the order of your calls only within one stream. To order two streams, use an
      event, or let the host wait. To order two threads, use a barrier, but remember that a barrier
      does not wait for any GPU.
  shared-race:
    - >-
      One thread of a block uses shared memory that another thread writes. What makes the two wait
      for each other?
    - >-
      Put `__syncthreads()` between filling a tile and reading it, and again before the tile is
      refilled.
  kernel-race:
    - A kernel's threads run in any order. Two of them use the same address here, and one writes it.
    - >-
      Read from one buffer and write to another, and give each output to exactly one thread. Check
      that no two threads work out the same index.
  divergent-barrier:
    - Every thread of a block must reach the same `__syncthreads()`. Which threads go another way?
    - Move the barrier out of the `if`, and put the condition on the loads and stores around it.
  deadlock:
    - >-
      For each wait that the finding lists, say what would end it: which thread, stream or rank has to
      act? Why can it not?
    - >-
      Whatever ends a wait must not be behind that wait, in the same stream or after the host's
      synchronise. Inside a block, every thread must reach the same `__syncthreads()`.
  gpu-overfilled:
    - Which ranks use this GPU, and how much does each allocate on it?
    - Give each rank a GPU of its own with `cudaSetDevice`, by its rank within the node.
  wrong-architecture:
    - Compare the `-arch` of the build with the compute capability of the GPU.
    - Build for the oldest GPU that the program will meet, or add a `-gencode` for each.
  not-symmetric:
    - Where did the remote address come from? Another PE can find only symmetric memory.
    - Allocate it with `nvshmem_malloc`, and name the remote place by your own pointer to it.
  invalid-pe:
    - Work out the PE's number for the first PE and for the last.
    - A PE at an edge has no neighbour on that side. Skip the call there.
  unequal-allocation:
    - Every PE must call `nvshmem_malloc` with the same size, in the same order. Do the slabs differ?
    - Allocate the size of the largest slab on every PE, and use a part of it.
  nvshmem-misuse:
    - Who may make this call, and when? Some are for one thread, and some for a whole warp or block.
    - Call `nvshmem_init` first. Make a collective call once on each PE, from one thread or one group.
  barrier-not-reached:
    - A barrier waits for the whole team. Which thread never gets there?
    - >-
      A thread with nothing to do must skip the work, not the barrier. Take the barrier out of the
      `if`.
  out-of-bounds:
    - >-
      Compare the size that was allocated with the furthest byte that is used. The finding gives
      both lines.
    - >-
      Sizes are in bytes, and pointer arithmetic is in elements. A launch is rounded up to whole
      blocks, so its last threads must test their index and do nothing.
  misaligned:
    - >-
      A float4 must lie at a multiple of 16 bytes. For which sizes is your index not a multiple of
      4?
    - Use vector loads only when nx is a multiple of 4, and x is a multiple of 4 too.
  use-after-free:
    - The finding says where the buffer was freed. What still has its address, or is still using it?
    - >-
      Allocate once, when the solver is made, and free once, when it is destroyed. Swap pointers in
      between.
  unwritten-value:
    - New memory holds arbitrary values. Which copy or kernel was meant to fill these bytes?
    - >-
      Clearing the buffer would only hide it. Look for a copy that is too short or lands in the
      wrong place, a launch that covers too little, or a halo that is never filled.
  call-in-host-function:
    - A stream's host function runs on a thread of CUDA's own. What does yours call?
    - Enqueue that work in the stream instead, after the function or in its place.
  unset-constant:
    - Each GPU has its own copy of a `__constant__` variable. Which copies did you set?
    - cudaMemcpyToSymbol sets the current GPU's, so call it inside the loop, after cudaSetDevice.
  device-pointer-on-host:
    - >-
      What cudaMalloc gives is an address on the GPU. The host can pass it on, but cannot read or
      write the memory.
    - Use cudaMemcpy in place of memcpy or `[]`, and cudaFree in place of free.
  host-pointer-in-kernel:
    - A kernel cannot reach ordinary host memory. Where does each pointer that it gets come from?
    - >-
      Give it memory from cudaMalloc, or mapped memory. Pass a small struct by value, not by its
      address.
  bad-address:
    - Print the pointers just before that line. Is one null, or not what the allocation gave?
    - >-
      Check that every buffer is allocated, for every GPU, and stored in the struct and not in a
      copy of it.
  wrong-direction:
    - >-
      cudaMemcpy takes the destination first, like an assignment. Does the direction agree with the
      pointers?
    - cudaMemcpyDefault works the direction out from the two addresses.
  bad-symbol:
    - cudaMemcpyToSymbol takes the variable itself, with no `&` and no quotes.
  bad-free:
    - Which call allocated this pointer, and has it been moved or freed since?
    - >-
      cudaMalloc goes with cudaFree, cudaMallocHost and cudaHostAlloc with cudaFreeHost, and malloc
      with free.
  wrong-device:
    - A stream or an event belongs to the GPU that was current when it was made. Which was that?
    - >-
      Call cudaSetDevice before you create it, and again before you launch. An event is recorded in
      a stream of its own GPU, though any stream may wait for it. An OpenMP task needs a call of its
      own, since any thread may run it.
  no-such-device:
    - >-
      Devices are numbered from 0, on each node. Print the number that you ask for, beside the
      count.
    - At the ends, there is no GPU `gpu - 1` or `gpu + 1`.
  no-peer-access:
    - Peer access has a direction. Which GPU runs the kernel, and whose memory does it touch?
    - >-
      Make the GPU that runs the kernel current, and enable access to the other. If the pair has no
      link, the data must be copied.
  bad-capture:
    - Read the calls from cudaStreamBeginCapture to cudaStreamEndCapture. None of them runs yet.
    - >-
      Allocate before the capture, and wait after the launch. Inside it, give all work a stream
      that has joined by waiting for an event, and let each rejoin the first stream in the same way.
  bad-graph:
    - Draw the nodes and their edges on paper.
    - Each edge joins two different nodes of one graph, once, and no path leads back to its start.
  bad-handle:
    - Follow this handle back. Was it created, for this GPU too, and not yet destroyed?
    - Create it through the address of the struct's own field, and destroy it only at the very end.
  launch-shape:
    - Print the grid and the block before the launch.
    - >-
      A block has at most 1024 threads in all. No dimension may be 0, so skip a launch that has
      nothing to do. A kernel with many registers needs smaller blocks, or `__launch_bounds__`.
  overflow:
    - >-
      An `int` holds at most 2,147,483,647. Which of your indices, offsets or byte counts passes
      that on this domain?
    - >-
      A product of two `int`s is an `int`, wherever it is stored. Convert the first factor to `size_t`.
  mpi-deadlock:
    - >-
      Write down the call that each rank is in. For each, which rank would have to act, and why can
      it not?
    - >-
      Every receive needs a send with its rank and tag. MPI_Sendrecv posts both at once, so neither
      waits for the other.
  needs-buffering:
    - MPI_Send may wait until the message is received. What if every rank is in MPI_Send?
    - Use MPI_Sendrecv, or post the receives with MPI_Irecv before any send.
  truncated-message:
    - A count is of elements of the datatype, not of bytes. Work out the bytes at both ends.
    - Use the same count and the same datatype in the send and in its receive.
  unfinished-request:
    - MPI_Isend and MPI_Irecv only start a transfer. Where does this one end?
    - >-
      Keep every request, the sends' too, and pass them all to MPI_Waitall before you use the
      buffers.
  unreceived-message:
    - Count one rank's sends and its neighbour's receives, in the first step and in the last.
    - Each send needs one receive with the same tag. At the domain boundary, send to MPI_PROC_NULL.
  mismatched-collective:
    - A collective is one call that all ranks make together. Is this one inside an `if`?
    - >-
      Every rank calls it, in the same order and with the same root, even one that has nothing to
      give. Each takes exactly as many elements as the other gives it.
  mismatched-types:
    - What type do the two buffers have, and what does each call say that it is?
    - Name MPI_FLOAT for floats, MPI_DOUBLE for doubles and MPI_INT for ints, at both ends.
  window-epoch:
    - Which call opens the epoch that this one belongs to, and which call closes it?
    - >-
      Put the accesses between two calls of MPI_Win_fence on every rank, or between MPI_Win_lock and
      MPI_Win_unlock of their target.
  mismatched-message:
    - Each ncclSend meets the peer's next ncclRecv. Write both ranks' calls side by side.
    - Give the two the same count and type, and make them in the same order at both ends.
  ungrouped-calls:
    - An NCCL call may wait for the other GPUs' calls. Who makes those, while this thread waits?
    - Put the calls for all the GPUs between ncclGroupStart and ncclGroupEnd.
  shared-gpu:
    - Which GPU is current in each rank when it makes its communicator?
    - Call cudaSetDevice first, with the rank's number within its node.
  nccl-error:
    - The finding says what NCCL refuses. Print that call's arguments on the first and the last rank.
    - NCCL has no MPI_PROC_NULL. Leave out the call for a neighbour that does not exist.
  invalid-request:
    - >-
      The first and the last rank make fewer requests than the others. What is in the rest of their
      array?
    - >-
      Start each as MPI_REQUEST_NULL, or always make the call, with MPI_PROC_NULL for a missing
      neighbour.
  thread-level:
    - Which threads can reach that call, and which level of thread support was MPI started with?
    - >-
      Under MPI_THREAD_FUNNELED, put the call in `#pragma omp master`, which has no barrier of its
      own. Under MPI_THREAD_SERIALIZED any thread may call, with a barrier or a lock between calls.
  device-pointer-in-mpi:
    - This machine's MPI takes host memory only. Where does the buffer in that call lie?
    - Copy it to the host, send it from there, receive into host memory, and copy that to the GPU.
  mpi-error:
    - >-
      The finding quotes MPI's complaint. Print that call's arguments on the first and the last
      rank.
    - >-
      There is no rank below 0 or above the last. Name MPI_PROC_NULL there, and the call does
      nothing.
  early-exit:
    - One rank stopped, and MPI then stopped the others. Read what it printed last.
    - >-
      A failed CUDA_CHECK names its line. What is different for that rank, such as its device or its
      slab?
  assertion: &stopped
    - A kernel stopped itself, at the line and in the thread that the finding names.
    - Print that thread's indices and values just before the line. printf works in a kernel.
  trap: *stopped
  bad-call:
    - >-
      The kernel recursed too deep, or called or freed through a bad pointer. No lab needs any of
      those.
  crash:
    - >-
      Host code crashed, at the line that the finding names. Which pointer there can be null, or out
      of range?
    - >-
      `halolab run NN --gdb`, with the case's sizes, stops at the crash. Type `run`, then
      `backtrace`, and `print` the pointers.
  time-limit:
    - The finding says where the program was. What ends that loop, and does it ever change?
    - >-
      An unsigned counter is never below 0, and a stride may be 0. Under `halolab run NN --gdb`,
      Ctrl-C stops the loop, so that you can print them.
  still-waiting:
    - This thread or rank only waits. Find the one that it waits for, and see what that was doing.
    - >-
      All must reach the same barriers the same number of times. Is a loop's counter shared between
      threads?
  unsupported:
    - >-
      The simulator lacks something that you use, which is no mistake. Every lab can be done without
      it.
    - docs/simulator.md lists what it covers.
