// Device functions that the interpreter's caller supplies, for a library such as NVSHMEM.
#ifndef HALOLAB_SIM_PTX_EXEC_LIBRARY_CALLS_H
#define HALOLAB_SIM_PTX_EXEC_LIBRARY_CALLS_H

#include "sim/ptx/program/interface.h"

void call_library(struct Warp *warp, const struct Op *op, const char *name, uint32_t lanes);

// For such a function. The calling thread reads a flag, and follows those who released it.
void ptx_acquire(const PtxLibraryCall *call, PtxFlag flag);
// The calling thread leaves a transfer open, or makes a fence or a quiet.
void ptx_leave_open(const PtxLibraryCall *call, const PtxTransfer *transfer);
// The put with a signal that the thread has just left open, if any, has its signal here.
void ptx_name_signal(const PtxLibraryCall *call, uint64_t address);
void ptx_settle(const PtxLibraryCall *call, bool is_quiet);
// The releases so far take effect now, each with the value that its flag has now.
void ptx_publish(const PtxLibraryCall *call);
// The thread has looked at memory, so the loop that it is in may be waiting for others.
void ptx_note_poll(const PtxLibraryCall *call);

#endif
