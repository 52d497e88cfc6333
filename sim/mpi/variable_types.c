#include "sim/mpi/variable_types.h"

#include "sim/mpi/signature.h"
#include "sim/mpi/type_parts.h"
#include "support/text.h"

typedef struct {
    NumberType named, held;
} Mismatch;

static MPI_Count lowest_byte(MPI_Datatype type) {
    MPI_Count lowest, width;
    PMPI_Type_get_true_extent_x(type, &lowest, &width);
    return lowest;
}

// Looks at the first element of each block. `start` is that of the type's lowest byte.
static bool find_mismatch(const Holder *holder, MPI_Datatype type, uintptr_t start,
                          Mismatch *found) {
    if (!is_derived(type)) {
        NumberType named = number_type_in(type);
        NumberType held = named.name ? number_held_at(holder, start) : (NumberType){0};
        *found = (Mismatch){named, held};
        return held.name && (named.size != held.size || named.is_real != held.is_real);
    }
    TypeParts parts = parts_of(type);
    bool mismatch = false;
    if (parts.combiner != MPI_COMBINER_STRUCT && parts.type_count > 0)
        mismatch = find_mismatch(holder, parts.types[0], start, found);
    for (int i = 0; parts.combiner == MPI_COMBINER_STRUCT && i < parts.type_count && !mismatch;
         i++) {
        MPI_Count offset = parts.offsets[i] + lowest_byte(parts.types[i]) - lowest_byte(type);
        mismatch = parts.numbers[1 + i] > 0 &&
                   find_mismatch(holder, parts.types[i], start + (uintptr_t)offset, found);
    }
    parts_free(&parts);
    return mismatch;
}

void check_variables_type(const char *call, MPI_Datatype type, HostBytes span,
                          const Holder *holder) {
    Mismatch found;
    if (!holder->name || !find_mismatch(holder, type, (uintptr_t)span.start, &found))
        return;
    // Structs may travel as so many words, which works between nodes of one kind.
    if (sole_predefined_type(type) != MPI_DATATYPE_NULL && are_whole_structs(holder, span))
        return;
    char *message =
        format_string("%s names %s for the variable `%s`, which holds %s%s", call, found.named.name,
                      holder->name, found.held.name, is_derived(type) ? " there" : "");
    halolab_sim_error("mismatched-types", message, TYPES_ADVICE);
    free(message);
}
