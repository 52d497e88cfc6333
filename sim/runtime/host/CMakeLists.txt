# The program calls these, and the simulator does not.
halolab_layer(runtime-host OBJECT USES runtime-work
    SOURCES array_bounds.c atomics.c c_streams.c channels.c deadlines.c dealing.c floating_work.c
            gpu_flags.c heap.c held_tasks.c hooks.c input_output.c interpose.c locks_in_hand.c
            openmp.c pthreads.c signal_handlers.c stuck_locks.c task_dependences.c task_events.c
            task_gpus.c task_ids.c tasks.c threads_memory.c timers.c turns.c)

# Given to gcc as -specs, this adds the hooks of hooks.c and array_bounds.c when compiling, without
# linking the sanitizers' libraries. A struct's copy stays whole, or it would look like a use of each
# member. A temporary shares no variable's place, or MPI would take it for that variable. A
# function with variables on the stack is not inlined, so that its return is seen. And a call
# stays in its own scope and a variable in one place, by which MPI tells that it has ended.
set(watch_host -fsanitize=thread,bounds -fno-plt -fno-inline-atomics -fno-builtin-memcpy
               -fno-builtin-memmove -fno-builtin-memset -fno-builtin-memcmp -fno-tree-sra
               -fno-ipa-sra -fstack-reuse=named_vars --param=large-stack-frame=0
               --param=large-stack-frame-growth=0 --param=early-inlining-insns=0
               -fno-crossjumping -fno-tree-tail-merge -fno-partial-inlining -fno-var-tracking)
# By the version of the compiler that reads the file. The second fills new local variables with
# STACK_POISON, which a call of memset would make look like the program's own.
list(APPEND watch_host "%{%:gt(%(version) 10):-Wno-tsan --param=tsan-distinguish-volatile=1}"
                       "%{%:gt(%(version) 11):-ftrivial-auto-var-init=pattern}")
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
    list(APPEND watch_host -mmemset-strategy=rep_8byte:-1:noalign)
endif()
list(JOIN watch_host " " watch_host)
file(GENERATE OUTPUT "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/watch-host.specs"
     CONTENT "*cc1_options:\n+ ${watch_host}\n\n")
