#include "sim/mpi/signature.h"

#include "sim/mpi/type_parts.h"
#include "sim/runtime/api/for_libraries.h"

// Two names for one representation, such as MPI_LONG and MPI_INT64_T, do no harm.
typedef enum { UNTYPED, CHARACTER, SIGNED, UNSIGNED, REAL, LOGICAL } Representation;

typedef struct {
    MPI_Datatype handle;
    const char *name;
    Representation representation;
    unsigned size;
} BasicType;

#define BASIC(handle, representation, type)                                                        \
    { handle, #handle, representation, sizeof(type) }

// The first stands for MPI_PACKED too, and for whatever is not listed.
static const BasicType basics[] = {
    BASIC(MPI_BYTE, UNTYPED, char),
    BASIC(MPI_FLOAT, REAL, float),
    BASIC(MPI_DOUBLE, REAL, double),
    BASIC(MPI_INT, SIGNED, int),
    BASIC(MPI_LONG, SIGNED, long),
    BASIC(MPI_LONG_LONG, SIGNED, long long),
    BASIC(MPI_SHORT, SIGNED, short),
    BASIC(MPI_UNSIGNED, UNSIGNED, unsigned),
    BASIC(MPI_UNSIGNED_LONG, UNSIGNED, long),
    BASIC(MPI_UNSIGNED_LONG_LONG, UNSIGNED, long long),
    BASIC(MPI_UNSIGNED_SHORT, UNSIGNED, short),
    BASIC(MPI_CHAR, CHARACTER, char),
    BASIC(MPI_SIGNED_CHAR, CHARACTER, char),
    BASIC(MPI_UNSIGNED_CHAR, CHARACTER, char),
    BASIC(MPI_INT8_T, CHARACTER, char),
    BASIC(MPI_UINT8_T, CHARACTER, char),
    BASIC(MPI_INT16_T, SIGNED, int16_t),
    BASIC(MPI_INT32_T, SIGNED, int32_t),
    BASIC(MPI_INT64_T, SIGNED, int64_t),
    BASIC(MPI_UINT16_T, UNSIGNED, int16_t),
    BASIC(MPI_UINT32_T, UNSIGNED, int32_t),
    BASIC(MPI_UINT64_T, UNSIGNED, int64_t),
    BASIC(MPI_AINT, SIGNED, MPI_Aint),
    BASIC(MPI_OFFSET, SIGNED, MPI_Offset),
    BASIC(MPI_COUNT, SIGNED, MPI_Count),
    BASIC(MPI_LONG_DOUBLE, REAL, long double),
    BASIC(MPI_C_BOOL, LOGICAL, bool),
    BASIC(MPI_CXX_BOOL, LOGICAL, bool),
    BASIC(MPI_2INT, SIGNED, int),
    BASIC(MPI_C_FLOAT_COMPLEX, REAL, float),
    BASIC(MPI_C_DOUBLE_COMPLEX, REAL, double),
    BASIC(MPI_CXX_FLOAT_COMPLEX, REAL, float),
    BASIC(MPI_CXX_DOUBLE_COMPLEX, REAL, double),
};

// Each is a value and then an int.
static const MPI_Datatype pairs[][2] = {{MPI_FLOAT_INT, MPI_FLOAT},
                                        {MPI_DOUBLE_INT, MPI_DOUBLE},
                                        {MPI_LONG_INT, MPI_LONG},
                                        {MPI_SHORT_INT, MPI_SHORT},
                                        {MPI_LONG_DOUBLE_INT, MPI_LONG_DOUBLE}};

static uint64_t size_of(MPI_Datatype type) {
    MPI_Count size;
    PMPI_Type_size_x(type, &size);
    return (uint64_t)size;
}

static uint64_t times(uint64_t a, uint64_t b, uint64_t plus) {
    const uint64_t prime = (1ULL << 61) - 1;
    return (uint64_t)(((unsigned __int128)a * b + plus) % prime);
}

static TypeDigest joined(TypeDigest a, TypeDigest b) {
    if (a.bytes == 0 || b.bytes == 0)
        return a.bytes ? a : b;
    return (TypeDigest){times(a.sum, b.power, b.sum), times(a.power, b.power, 0),
                        a.bytes + b.bytes};
}

static TypeDigest repeated(TypeDigest part, uint64_t count) {
    TypeDigest all = {0};
    for (; count > 0; count /= 2, part = joined(part, part))
        all = count % 2 ? joined(all, part) : all;
    return all;
}

static void add_run(Signature *signature, TypeRun run) {
    if (run.bytes == 0 || signature->cut_short)
        return;
    if (signature->run_count > 0 && signature->runs[signature->run_count - 1].type == run.type)
        signature->runs[signature->run_count - 1].bytes += run.bytes;
    else if (signature->run_count < MOST_TYPE_RUNS)
        signature->runs[signature->run_count++] = run;
    else
        signature->cut_short = true;
}

static TypeRun run_of(MPI_Datatype predefined) {
    TypeRun run = {0, size_of(predefined)};
    for (size_t i = 1; i < COUNT_OF(basics) && !run.type; i++)
        run.type = basics[i].handle == predefined ? i : 0;
    return run;
}

NumberType number_type_in(MPI_Datatype type) {
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        type = pairs[i][0] == type ? pairs[i][1] : type;
    const BasicType *basic = &basics[run_of(type).type];
    if (basic->representation != SIGNED && basic->representation != UNSIGNED &&
        basic->representation != REAL)
        return (NumberType){0};
    return (NumberType){basic->name, basic->size, basic->representation == REAL};
}

static void add_predefined(Signature *signature, MPI_Datatype type) {
    TypeRun run = run_of(type);
    const BasicType *basic = &basics[run.type];
    TypeDigest byte = {basic->size << 8 | basic->representation, 0x1f3d5b79a2c4e681, 1};
    add_run(signature, run);
    signature->digest = joined(signature->digest, repeated(byte, run.bytes));
    signature->has_untyped |= basic->representation == UNTYPED;
}

static Signature of_predefined(MPI_Datatype type) {
    Signature signature = {0};
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        if (pairs[i][0] == type) {
            add_predefined(&signature, pairs[i][1]);
            type = MPI_INT;
        }
    }
    add_predefined(&signature, type);
    return signature;
}

static bool is_uniform(const Signature *signature) {
    return signature->run_count == 1 && !signature->cut_short;
}

static void add_block(Signature *signature, MPI_Datatype type, int count) {
    Signature part = signature_of(type);
    uint64_t bytes = size_of(type) * (uint64_t)count;
    if (part.digest.bytes > 0)
        signature->digest =
            joined(signature->digest, repeated(part.digest, bytes / part.digest.bytes));
    signature->has_untyped |= part.has_untyped && bytes > 0;
    if (is_uniform(&part))
        return add_run(signature, (TypeRun){part.runs[0].type, bytes});
    for (uint64_t added = 0; added < bytes && !signature->cut_short;) {
        for (const TypeRun *run = part.runs; run < part.runs + part.run_count; run++) {
            add_run(signature, *run);
            added += run->bytes;
        }
        signature->cut_short |= part.cut_short;
    }
}

// Every kind of type but a struct only repeats its part.
Signature signature_of(MPI_Datatype type) {
    TypeParts parts = parts_of(type);
    Signature signature = {0};
    if (parts.combiner == MPI_COMBINER_STRUCT)
        for (int i = 0; i < parts.type_count; i++)
            add_block(&signature, parts.types[i], parts.numbers[1 + i]);
    else
        signature = parts.type_count > 0 ? signature_of(parts.types[0]) : of_predefined(type);
    parts_free(&parts);
    return signature;
}

typedef struct {
    const Signature *signature;
    int run;
    uint64_t end; // of that run, in the data
} Walk;

static Walk walk_through(const Signature *signature) {
    return (Walk){signature, 0, is_uniform(signature) ? UINT64_MAX : signature->runs[0].bytes};
}

// False where nothing more is known.
static bool walk_to(Walk *walk, uint64_t byte) {
    if (byte < walk->end)
        return true;
    walk->run = (walk->run + 1) % walk->signature->run_count;
    walk->end += walk->signature->runs[walk->run].bytes;
    return walk->run > 0 || !walk->signature->cut_short;
}

static TypeClash digests_clash(const Signature *given, const Signature *taken, uint64_t bytes) {
    const TypeDigest *a = &given->digest, *b = &taken->digest;
    if (repeated(*a, b->bytes).sum == repeated(*b, a->bytes).sum ||
        (is_uniform(given) && given->has_untyped) || (is_uniform(taken) && taken->has_untyped))
        return (TypeClash){0};
    if (!given->has_untyped && !taken->has_untyped && bytes % a->bytes == 0 &&
        bytes % b->bytes == 0)
        return (TypeClash){"a long struct with other types", "a long struct"};
    halolab_sim_unchecked(
        "two long struct types differ, but only their first members could be compared",
        "Give both ends the same datatype.");
    return (TypeClash){0};
}

TypeClash signatures_clash(const Signature *given, const Signature *taken, uint64_t bytes) {
    enum { MOST_COMPARED = 4 * MOST_TYPE_RUNS * MOST_TYPE_RUNS }; // since the runs repeat
    if (given->run_count == 0 || taken->run_count == 0)
        return (TypeClash){0};
    Walk one = walk_through(given), other = walk_through(taken);
    uint64_t byte = 0;
    for (int i = 0; i < MOST_COMPARED && byte < bytes; i++) {
        if (!walk_to(&one, byte) || !walk_to(&other, byte))
            return digests_clash(given, taken, bytes);
        const BasicType *a = &basics[given->runs[one.run].type];
        const BasicType *b = &basics[taken->runs[other.run].type];
        if (a->representation != UNTYPED && b->representation != UNTYPED &&
            (a->representation != b->representation || a->size != b->size))
            return (TypeClash){a->name, b->name};
        byte = one.end < other.end ? one.end : other.end;
    }
    return (TypeClash){0};
}
