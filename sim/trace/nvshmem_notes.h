// The names of notes that say what NVSHMEM uses a buffer for. Each has one footprint in it, of no
// bytes. Also the advice that a kernel's own check shares with the trace's.
#ifndef HALOLAB_SIM_TRACE_NVSHMEM_NOTES_H
#define HALOLAB_SIM_TRACE_NVSHMEM_NOTES_H

#define SYMMETRIC_OBJECT "symmetric object"
// Every collective of a team writes it, so two that nothing orders are a race.
#define TEAM_WORKSPACE "team workspace"

#define NBI_ADVICE                                                                                 \
    "An nbi call uses its buffers until a quiet or a barrier. Neither a fence nor the end of its " \
    "kernel completes it."

#endif
