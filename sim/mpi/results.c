#include "sim/mpi/results.h"

#include "sim/mpi/lifetime.h"
#include "sim/runtime/api/for_libraries.h"

void note_stored(int *numbers, int count) {
    if (count > 0)
        halolab_sim_stores(numbers, (size_t)count * sizeof *numbers);
}

void store_result(int *result, int value) {
    *result = value;
    note_stored(result, 1);
}

// Each is passed on, and stores one number.
#define ASKS(name, parameters, ...)                                                                \
    int name parameters {                                                                          \
        TRY(P##name(__VA_ARGS__));                                                                 \
        note_stored(result, 1);                                                                    \
        return MPI_SUCCESS;                                                                        \
    }

// clang-format off
ASKS(MPI_Comm_rank, (MPI_Comm comm, int *result), comm, result)
ASKS(MPI_Comm_size, (MPI_Comm comm, int *result), comm, result)
ASKS(MPI_Group_rank, (MPI_Group group, int *result), group, result)
ASKS(MPI_Group_size, (MPI_Group group, int *result), group, result)
ASKS(MPI_Type_size, (MPI_Datatype type, int *result), type, result)
ASKS(MPI_Cart_rank, (MPI_Comm comm, const int place[], int *result), comm, place, result)
ASKS(MPI_Get_count, (const MPI_Status *status, MPI_Datatype type, int *result), status, type, result)
ASKS(MPI_Get_elements, (const MPI_Status *status, MPI_Datatype type, int *result), status, type, result)
ASKS(MPI_Test_cancelled, (const MPI_Status *status, int *result), status, result)
// clang-format on

int MPI_Cart_shift(MPI_Comm comm, int axis, int distance, int *source, int *destination) {
    TRY(PMPI_Cart_shift(comm, axis, distance, source, destination));
    note_stored(source, 1);
    note_stored(destination, 1);
    return MPI_SUCCESS;
}

int MPI_Cart_coords(MPI_Comm comm, int rank, int most_axes, int place[]) {
    int axes = 0;
    TRY(PMPI_Cart_coords(comm, rank, most_axes, place));
    TRY(PMPI_Cartdim_get(comm, &axes));
    note_stored(place, axes < most_axes ? axes : most_axes);
    return MPI_SUCCESS;
}
