// The buffers that a program hands to MPI: where their bytes are, and which of them a call touches.
#ifndef HALOLAB_SIM_MPI_DATA_H
#define HALOLAB_SIM_MPI_DATA_H

#include "sim/mpi/transport.h"
#include "sim/mpi/variables.h"

#include <mpi.h>

// One block for each rank of a collective. Without `counts`, each has `count` elements; without
// `offsets`, they lie end to end.
typedef struct {
    const void *buffer;
    MPI_Datatype type;
    int count;
    const int *counts, *offsets;
} Blocks;

// All zero for an argument that means nothing on this rank.
typedef struct {
    void *host;   // the pointer to give Open MPI
    size_t bytes; // of data, without gaps
    Blocks blocks;
    RankSet chosen;   // the blocks that are meant
    InnerScope scope; // of a local variable
} Data;

// These end the rank with a finding if MPI cannot use the memory. MPI_IN_PLACE stays as it is.
Data data_of(const char *call, const void *buffer, int count, MPI_Datatype type);
Data data_of_blocks(const char *call, const Blocks *blocks, RankSet chosen);

// The bytes from the first of these elements to the last, if element 0 is at `buffer`.
HostBytes extent_of(const void *buffer, MPI_Datatype type, MPI_Count first, MPI_Count end);

// Has Open MPI judge the arguments.
int check_buffer(const void *buffer, int count, MPI_Datatype type, MPI_Comm comm);

// One block, without its gaps. One that is not chosen is empty.
size_t block_bytes(const Data *data, int block);
void block_pack(const Data *data, int block, void *packed);
void block_unpack(const Data *data, int block, const void *packed);

// Zeroed room for elements, with their gaps. The caller frees `memory`.
typedef struct {
    Data data;
    void *memory;
} Scratch;

Scratch scratch_for(int count, MPI_Datatype type);

// The caller frees the list.
HostSpans spans_of(const Data *data);

// From its first byte to its last.
HostBytes extent_of_block(const Data *data, int block);
// How many bytes the blocks before this one have.
size_t block_start(const Data *data, int block);

// For data that have just been recorded as received. `delivered` lacks its sender and place.
void leave_holes(Delivered delivered, const RankCall *origin, const Data *data);

// Records the call as touching exactly these bytes.
Stamp record_touching(HostCall call, Data read, Data written);

#endif
