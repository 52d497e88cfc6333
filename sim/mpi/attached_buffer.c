#include "sim/mpi/attached_buffer.h"

#include "sim/mpi/lifetime.h"
#include "sim/runtime/api/for_libraries.h"

static _Atomic size_t attached_bytes;

int MPI_Buffer_attach(void *buffer, int size) {
    TRY(PMPI_Buffer_attach(buffer, size));
    attached_bytes = (size_t)size;
    return MPI_SUCCESS;
}

int MPI_Buffer_detach(void *buffer, int *size) {
    attached_bytes = 0;
    halolab_sim_record(&(HostCall){OPERATION_NOTE, BUFFER_DETACHED, .aside = true});
    return PMPI_Buffer_detach(buffer, size);
}

size_t require_attached_buffer(const char *call, size_t bytes) {
    if (bytes > attached_bytes)
        stop_rank("mpi-error",
                  "Give MPI_Buffer_attach room for all messages in flight, with MPI_BSEND_OVERHEAD "
                  "for each.",
                  "%s sends %zu bytes, but the attached buffer has %zu", call, bytes,
                  (size_t)attached_bytes);
    return attached_bytes;
}
