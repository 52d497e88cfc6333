// Errors that the layer raises itself, where the runtime would see nothing wrong.
#ifndef HALOLAB_SLICES_ERRORS_H
#define HALOLAB_SLICES_ERRORS_H

#include "wrap.h"

// Makes `error` the calling thread's last error, and returns it.
cudaError_t fail(cudaError_t error);

// Zeroed memory for the layer's own records. Ends the program if there is none.
void *new_record(size_t bytes);

#endif
