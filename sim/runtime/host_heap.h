// Stands between a program and its heap, so that a finding can say where a block came from. One
// thread's new block may be another's old one, which is no race. So a block is held back until the
// trace says that it was freed.
#ifndef HALOLAB_SIM_RUNTIME_HOST_HEAP_H
#define HALOLAB_SIM_RUNTIME_HOST_HEAP_H

// The calling thread's frees are in the trace, and can now be carried out.
void host_heap_release(void);

#endif
