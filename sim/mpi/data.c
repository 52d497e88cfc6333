#include "sim/mpi/data.h"

#include <stdlib.h>

static bool is_translated(const char *call, uintptr_t address) {
    return (uintptr_t)halolab_sim_bytes(call, (HostBytes){(void *)address, 1}) != address;
}

// `count` elements, which lie among those from `first` up to `end`.
static Data data_among(const char *call, const void *buffer, MPI_Datatype type, MPI_Count count,
                       MPI_Count first, MPI_Count end) {
    Data data = {.host = (void *)buffer};
    MPI_Count size, lower, stride, true_lower, width;
    // Open MPI refuses bad arguments itself, when it is handed them.
    if (buffer == MPI_IN_PLACE || count <= 0 || type == MPI_DATATYPE_NULL ||
        PMPI_Type_size_x(type, &size) != MPI_SUCCESS || size == 0)
        return data;
    PMPI_Type_get_extent_x(type, &lower, &stride);
    PMPI_Type_get_true_extent_x(type, &true_lower, &width);
    MPI_Count offset = true_lower + (stride < 0 ? end - 1 : first) * stride;
    uintptr_t start = (uintptr_t)buffer + (uintptr_t)offset;
    HostBytes span = {(void *)start, (size_t)(width + (end - first - 1) * llabs(stride))};
    data.bytes = (size_t)(count * size);
    if (data.bytes == span.bytes && size == width)
        data.touched = span;
    else if (buffer == MPI_BOTTOM) {
        // Its parts may lie in several buffers, which one pointer cannot translate.
        if (is_translated(call, start) || is_translated(call, start + span.bytes - 1))
            halolab_sim_unsupported("MPI_BOTTOM with device memory");
        return data;
    }
    data.host = (void *)((uintptr_t)halolab_sim_bytes(call, span) - (uintptr_t)offset);
    return data;
}

Data data_of(const char *call, const void *buffer, MPI_Count count, MPI_Datatype type) {
    return data_among(call, buffer, type, count, 0, count);
}

Data data_of_blocks(const char *call, const Blocks *blocks, int first, int end) {
    if (blocks->buffer == MPI_IN_PLACE)
        return (Data){.host = MPI_IN_PLACE};
    MPI_Count total = 0, lowest = INT64_MAX, highest = INT64_MIN, next = 0;
    for (int i = 0; i < end; i++) {
        MPI_Count count = blocks->counts ? blocks->counts[i] : blocks->count;
        MPI_Count offset = blocks->offsets ? blocks->offsets[i] : next;
        next = offset + count;
        if (i < first || count <= 0)
            continue;
        total += count;
        lowest = offset < lowest ? offset : lowest;
        highest = next > highest ? next : highest;
    }
    return data_among(call, blocks->buffer, blocks->type, total, lowest, highest);
}

int MPI_Pack(const void *buffer, int count, MPI_Datatype type, void *packed, int size,
             int *position, MPI_Comm comm) {
    return PMPI_Pack(data_of(__func__, buffer, count, type).host, count, type,
                     data_of(__func__, packed, size, MPI_BYTE).host, size, position, comm);
}

int MPI_Unpack(const void *packed, int size, int *position, void *buffer, int count,
               MPI_Datatype type, MPI_Comm comm) {
    return PMPI_Unpack(data_of(__func__, packed, size, MPI_BYTE).host, size, position,
                       data_of(__func__, buffer, count, type).host, count, type, comm);
}

int MPI_Reduce_local(const void *in, void *in_out, int count, MPI_Datatype type, MPI_Op op) {
    return PMPI_Reduce_local(data_of(__func__, in, count, type).host,
                             data_of(__func__, in_out, count, type).host, count, type, op);
}
