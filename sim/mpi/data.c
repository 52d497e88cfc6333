#include "sim/mpi/data.h"

#include "sim/mpi/host_objects.h"
#include "sim/mpi/layout.h"
#include "sim/mpi/lifetime.h"
#include "sim/mpi/signature.h"
#include "sim/mpi/variable_types.h"

#include <stdlib.h>

static bool is_translated(const char *call, uintptr_t address) {
    return (uintptr_t)halolab_sim_bytes(call, (HostBytes){(void *)address, 1}, 1) != address;
}

HostBytes extent_of(const void *buffer, MPI_Datatype type, MPI_Count first, MPI_Count end) {
    MPI_Count lower, stride, true_lower, width;
    PMPI_Type_get_extent_x(type, &lower, &stride);
    PMPI_Type_get_true_extent_x(type, &true_lower, &width);
    MPI_Count offset = true_lower + (stride < 0 ? end - 1 : first) * stride;
    return (HostBytes){(void *)((uintptr_t)buffer + (uintptr_t)offset),
                       (size_t)(width + (end - first - 1) * llabs(stride))};
}

// `count` elements, which lie among those from `first` up to `end`.
static Data data_among(const char *call, const void *buffer, MPI_Datatype type, MPI_Count count,
                       MPI_Count first, MPI_Count end) {
    Data data = {.host = (void *)buffer};
    MPI_Count size;
    // Open MPI refuses bad arguments itself, when it is handed them.
    if (buffer == MPI_IN_PLACE || count <= 0 || type == MPI_DATATYPE_NULL ||
        PMPI_Type_size_x(type, &size) != MPI_SUCCESS || size == 0)
        return data;
    HostBytes span = extent_of(buffer, type, first, end);
    uintptr_t start = (uintptr_t)span.start, offset = start - (uintptr_t)buffer;
    data.bytes = (size_t)(count * size);
    if (buffer == MPI_BOTTOM && data.bytes != span.bytes) {
        // Its parts may lie in several buffers, which one pointer cannot translate.
        if (is_translated(call, start) || is_translated(call, start + span.bytes - 1))
            halolab_sim_unsupported("MPI_BOTTOM with device memory");
        return data;
    }
    data.host = (void *)((uintptr_t)halolab_sim_bytes(call, span, (size_t)(end - first)) - offset);
    Holder holder = data.host == buffer ? object_holding(span) : (Holder){0};
    if (holder.overrun.bytes.start && (count > 1 || !is_made_of_addresses(type)))
        halolab_sim_report_overrun(call, span, (size_t)(end - first), &holder.overrun);
    check_variables_type(call, type, span, &holder);
    data.scope = holder.scope;
    return data;
}

Data data_of(const char *call, const void *buffer, int count, MPI_Datatype type) {
    return data_of_blocks(call, &(Blocks){buffer, type, .count = count}, only(0));
}

typedef struct {
    MPI_Count offset, count;
} ElementRange;

// Finds the chosen blocks that are not empty, and returns how many.
static int stretches_of(const Blocks *blocks, RankSet chosen, ElementRange stretches[MOST_RANKS]) {
    int found = 0;
    MPI_Count next = 0;
    for (int i = 0; i < MOST_RANKS && chosen >> i; i++) {
        ElementRange block = {blocks->offsets ? blocks->offsets[i] : next,
                              blocks->counts ? blocks->counts[i] : blocks->count};
        next = block.offset + block.count;
        if (chosen & only(i) && block.count < 0 && getenv(SAMPLE_VARIABLE))
            halolab_sim_error(OVERFLOW, "an MPI call is given a count that has become negative",
                              "MPI's counts are ints. Count in a larger datatype than bytes.");
        if (chosen & only(i) && block.count > 0)
            stretches[found++] = block;
    }
    return found;
}

Data data_of_blocks(const char *call, const Blocks *blocks, RankSet chosen) {
    if (blocks->buffer == MPI_IN_PLACE)
        return (Data){.host = MPI_IN_PLACE};
    ElementRange stretches[MOST_RANKS];
    MPI_Count total = 0, first = INT64_MAX, end = INT64_MIN;
    for (int i = 0, count = stretches_of(blocks, chosen, stretches); i < count; i++) {
        ElementRange block = stretches[i];
        total += block.count;
        first = block.offset < first ? block.offset : first;
        end = block.offset + block.count > end ? block.offset + block.count : end;
    }
    Data data = data_among(call, blocks->buffer, blocks->type, total, first, end);
    data.blocks = *blocks;
    data.chosen = data.bytes > 0 ? chosen : 0;
    return data;
}

int check_buffer(const void *buffer, int count, MPI_Datatype type, MPI_Comm comm) {
    MPI_Request checked;
    TRY(PMPI_Send_init(buffer, count, type, MPI_PROC_NULL, 0, comm, &checked));
    return PMPI_Request_free(&checked);
}

static ElementRange range_of(const Data *data, int block) {
    ElementRange ranges[MOST_RANKS];
    return stretches_of(&data->blocks, data->chosen & only(block), ranges) ? ranges[0]
                                                                           : (ElementRange){0};
}

size_t block_bytes(const Data *data, int block) {
    MPI_Count count = range_of(data, block).count, size = 0;
    if (count > 0)
        PMPI_Type_size_x(data->blocks.type, &size);
    return (size_t)(count * size);
}

static void *start_of(const Data *data, ElementRange range) {
    MPI_Count lower, stride;
    PMPI_Type_get_extent_x(data->blocks.type, &lower, &stride);
    return (void *)((uintptr_t)data->host + (uintptr_t)(range.offset * stride));
}

void block_pack(const Data *data, int block, void *packed) {
    ElementRange range = range_of(data, block);
    if (range.count > 0)
        PMPI_Pack(start_of(data, range), (int)range.count, data->blocks.type, packed,
                  (int)block_bytes(data, block), &(int){0}, MPI_COMM_SELF);
}

void block_unpack(const Data *data, int block, const void *packed) {
    ElementRange range = range_of(data, block);
    if (range.count > 0)
        PMPI_Unpack(packed, (int)block_bytes(data, block), &(int){0}, start_of(data, range),
                    (int)range.count, data->blocks.type, MPI_COMM_SELF);
}

Scratch scratch_for(int count, MPI_Datatype type) {
    enum { PADDING = 32 }; // a program's own operation may copy whole structs
    HostBytes extent = extent_of(NULL, type, 0, count);
    Scratch scratch = {.memory = allocate(extent.bytes + PADDING, 1)};
    void *first = (void *)((uintptr_t)scratch.memory - (uintptr_t)extent.start);
    scratch.data = (Data){first, .blocks = {first, type, .count = count}, .chosen = only(0)};
    scratch.data.bytes = block_bytes(&scratch.data, 0);
    return scratch;
}

HostSpans spans_of(const Data *data) {
    HostSpans spans = {0};
    ElementRange stretches[MOST_RANKS];
    for (int i = 0, count = stretches_of(&data->blocks, data->chosen, stretches); i < count; i++)
        layout_add(&spans, (uintptr_t)data->blocks.buffer, stretches[i].offset, stretches[i].count,
                   data->blocks.type);
    spans_tidy(&spans);
    return spans;
}

size_t block_start(const Data *data, int block) {
    size_t start = 0;
    for (int earlier = 0; earlier < block; earlier++)
        start += block_bytes(data, earlier);
    return start;
}

void leave_holes(Delivered delivered, const RankCall *origin, const Data *data) {
    if (delivered.holes->summary.bytes == 0)
        return;
    Phrase sender = sender_in_words(origin);
    delivered.sender = sender.text;
    delivered.place = &origin->place;
    HostSpans spans = spans_of(data);
    halolab_sim_leave_holes(&delivered, NULL, &spans);
    LIST_FREE(spans);
}

HostBytes extent_of_block(const Data *data, int block) {
    ElementRange range = range_of(data, block);
    return range.count > 0 ? extent_of(data->blocks.buffer, data->blocks.type, range.offset,
                                       range.offset + range.count)
                           : (HostBytes){0};
}

// Each block of a collective is a message of its own.
static void gather_pieces(const char *call, const Data *data, const HostSpans *spans,
                          bool unpacks) {
    if (spans->count > (size_t)__builtin_popcountll(data->chosen))
        halolab_sim_pack(call, spans, unpacks);
}

Stamp record_touching(HostCall call, Data read, Data written) {
    call.read = spans_of(&read);
    call.written = spans_of(&written);
    MPI_Datatype element = read.bytes > 0 && read.host != read.blocks.buffer
                               ? sole_predefined_type(read.blocks.type)
                               : MPI_DATATYPE_NULL;
    NumberType named = element == MPI_DATATYPE_NULL ? (NumberType){0} : number_type_in(element);
    call.real_type = named.is_real ? named.name : NULL;
    call.real_bytes = named.size;
    gather_pieces(call.name, &read, &call.read, false);
    Stamp stamp = halolab_sim_record(&call);
    if (call.kind == OPERATION_WAIT || call.kind == OPERATION_HOST)
        gather_pieces(call.name, &written, &call.written, true);
    LIST_FREE(call.read);
    LIST_FREE(call.written);
    return stamp;
}

static Data packed_part(const char *call, const void *packed, int start, int end) {
    return data_of(call, (const char *)packed + start, end - start, MPI_BYTE);
}

int MPI_Pack(const void *buffer, int count, MPI_Datatype type, void *packed, int size,
             int *position, MPI_Comm comm) {
    Data data = data_of(__func__, buffer, count, type);
    int start = position ? *position : 0;
    TRY(PMPI_Pack(data.host, count, type, data_of(__func__, packed, size, MPI_BYTE).host, size,
                  position, comm));
    record_touching((HostCall){OPERATION_HOST, .name = __func__}, data,
                    packed_part(__func__, packed, start, position ? *position : 0));
    return MPI_SUCCESS;
}

int MPI_Unpack(const void *packed, int size, int *position, void *buffer, int count,
               MPI_Datatype type, MPI_Comm comm) {
    Data data = data_of(__func__, buffer, count, type);
    int start = position ? *position : 0;
    TRY(PMPI_Unpack(data_of(__func__, packed, size, MPI_BYTE).host, size, position, data.host,
                    count, type, comm));
    record_touching((HostCall){OPERATION_HOST, .name = __func__},
                    packed_part(__func__, packed, start, position ? *position : 0), data);
    return MPI_SUCCESS;
}

int MPI_Reduce_local(const void *in, void *in_out, int count, MPI_Datatype type, MPI_Op op) {
    Data read = data_of(__func__, in, count, type),
         written = data_of(__func__, in_out, count, type);
    TRY(PMPI_Reduce_local(read.host, written.host, count, type, op));
    record_touching((HostCall){OPERATION_HOST, .name = __func__}, read, written);
    return MPI_SUCCESS;
}
