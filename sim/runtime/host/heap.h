#ifndef HALOLAB_SIM_RUNTIME_HOST_HEAP_H
#define HALOLAB_SIM_RUNTIME_HOST_HEAP_H

// Otherwise memory/heap_blocks.h knows only the large blocks, and the first of the small ones. Call
// it before the program has a second thread.
void follow_every_heap_block(void);

#endif
