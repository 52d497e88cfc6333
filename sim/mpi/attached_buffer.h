// The buffer that MPI_Bsend needs. Open MPI lets short messages pass without one.
#ifndef HALOLAB_SIM_MPI_ATTACHED_BUFFER_H
#define HALOLAB_SIM_MPI_ATTACHED_BUFFER_H

#include <stddef.h>

// Ends the rank unless the buffer could hold a message of this size. Returns the buffer's.
size_t require_attached_buffer(const char *call, size_t bytes);

#endif
