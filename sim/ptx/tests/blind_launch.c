#include "sim/ptx/tests/blind_launch.h"

#include "sim/ptx/decode/kernel.h"
#include "sim/ptx/exec/grid.h"
#include "sim/ptx/state/state.h"
#include "support/tests/fuzzing.h"

enum { BUFFERS = 3, BUFFER_BYTES = 8192, THREADS = 40, BLOCKS = 2 };
// The runtime asks its machine for a variable's memory, and is refused what is too much.
enum { LARGEST_VARIABLE = 1 << 20, MOST_BAD_ACCESSES = 2000 };
enum { MOST_JUMPS = 2000 };

static int jumps_left;

// A kernel has every right to loop for ever. The linker sends its jumps through here (--wrap).
Handler __real_run_jump, __wrap_run_jump;

const Op *__wrap_run_jump(HANDLER) {
    if (--jumps_left < 0)
        stop_launch(warp, op, first_lane(warp->active), PTX_TRAP, "too many jumps");
    return __real_run_jump(warp, op, registers, out);
}

// The buffers that arguments point to, and then the variables.
typedef struct {
    PtxRegion *regions;
    uint64_t *addresses;
    size_t count, bad_accesses;
} Memory;

static uint64_t base_of(size_t region) {
    return (0x7100 + (uint64_t)region) << 32;
}

static PtxRegion *find_region(void *context, uint64_t address) {
    Memory *memory = context;
    uint64_t index = (address - base_of(0)) >> 32;
    return index < memory->count && address - base_of(index) < memory->regions[index].size
               ? &memory->regions[index]
               : NULL;
}

static bool count_bad_access(void *context, const PtxBadAccess *access) {
    return !access->misaligned && ++((Memory *)context)->bad_accesses < MOST_BAD_ACCESSES;
}

static void check_printed(void *context, const char *text, size_t length) {
    (void)context;
    REQUIRE(length == 0 || text[length] == '\0');
}

static uint64_t heap_allocate(void *context, uint64_t size) {
    (void)context;
    return size <= BUFFER_BYTES ? base_of(BUFFERS - 1) : 0;
}

static bool heap_free(void *context, uint64_t address) {
    (void)context;
    return address == base_of(BUFFERS - 1);
}

static void check_thread(const PtxThread *where) {
    REQUIRE(where->thread[0] < THREADS && where->block[0] < BLOCKS);
}

static void check_race(void *context, const PtxRace *race) {
    (void)context;
    check_thread(&race->writer.where);
    check_thread(&race->other.where);
}

static void check_divergence(void *context, const PtxThread *one, const PtxThread *other,
                             bool skips) {
    (void)context, (void)skips;
    check_thread(one);
    check_thread(other);
}

static Mark mark_absent_lane(void *context, const PtxThread *where, int lane) {
    (void)context, (void)lane;
    check_thread(where);
    return 1;
}

static Mark mark_unset_variable(void *context, const PtxThread *where) {
    return mark_absent_lane(context, where, 0);
}

static Mark mark_unwritten(void *context, const PtxThread *where, uint64_t address) {
    (void)context, (void)address;
    check_thread(where);
    return 1;
}

static void check_use(void *context, Mark mark, const PtxThread *where, PtxUse use) {
    (void)context, (void)mark, (void)use;
    check_thread(where);
}

static void add_region(Memory *memory, size_t size, bool read_only) {
    size = size ? size : 1;
    memory->regions[memory->count] = (PtxRegion){.base = base_of(memory->count),
                                                 .size = size,
                                                 .bytes = allocate(size, 1),
                                                 .read_only = read_only,
                                                 .read = byte_set_create(size),
                                                 .written = byte_set_create(size),
                                                 .updated = byte_set_create(size)};
    memory->count++;
}

// The powers of two, their neighbours, and the negatives of those.
static uint64_t edge_value(size_t index) {
    uint64_t value = (1ULL << index % 64) + index % 3 - 1;
    return index % 5 == 0 ? -value : value;
}

static Memory memory_for(const PtxModule *module) {
    size_t variables = ptx_variable_count(module);
    Memory memory = {.regions = allocate(BUFFERS + variables, sizeof(PtxRegion)),
                     .addresses = allocate(variables, sizeof(uint64_t))};
    while (memory.count < BUFFERS)
        add_region(&memory, BUFFER_BYTES, false);
    for (size_t i = 0; i < BUFFER_BYTES / sizeof(uint64_t); i++)
        ((uint64_t *)memory.regions[0].bytes)[i] = edge_value(i);
    memory.regions[BUFFERS - 1].unwritten = unwritten_create(BUFFER_BYTES);
    for (size_t i = 0; i < variables; i++)
        memory.addresses[i] = base_of(BUFFERS + i);
    for (size_t i = 0; i < variables; i++) {
        PtxVariable variable = ptx_variable(module, i);
        bool fits = variable.size <= LARGEST_VARIABLE;
        add_region(&memory, fits ? variable.size : 0, variable.constant);
        if (fits)
            ptx_variable_initialise(module, i, memory.regions[BUFFERS + i].bytes, memory.addresses);
    }
    return memory;
}

static void memory_free(Memory *memory) {
    for (PtxRegion *region = memory->regions; region < memory->regions + memory->count; region++) {
        ptx_region_free_sets(region);
        unwritten_free(&region->unwritten);
        LIST_FREE(region->reaches);
        free(region->bytes);
    }
    free(memory->regions);
    free(memory->addresses);
}

// What is as wide as a pointer points to a buffer, and anything narrower is a small number.
static uint8_t *arguments_for(const PtxKernel *kernel, size_t buffer) {
    uint8_t *bytes = allocate(kernel->parameter_bytes, 1);
    for (size_t i = 0; i < kernel->parameter_count; i++) {
        PtxParameter parameter = kernel->parameters[i];
        for (size_t at = 0; at + sizeof(uint64_t) <= parameter.size; at += sizeof(uint64_t))
            memcpy(bytes + parameter.offset + at, &(uint64_t){base_of(buffer++ % BUFFERS)},
                   sizeof(uint64_t));
        if (parameter.size > 0 && parameter.size < sizeof(uint64_t))
            bytes[parameter.offset] = 5;
    }
    return bytes;
}

void launch_briefly(const PtxModule *module, const PtxKernel *kernel) {
    // The second launch meets what the first left in the kernel, and other buffers.
    for (size_t turn = 0; turn < 2; turn++) {
        Memory memory = memory_for(module);
        uint8_t *arguments = arguments_for(kernel, 2 * turn);
        PtxLaunch launch = {.kernel = kernel,
                            .grid = {turn ? 1 : BLOCKS, 1, 1},
                            .block = {turn ? 32 : THREADS, 1, 1},
                            .dynamic_shared_bytes = 256 * turn,
                            .parameters = arguments,
                            .variable_addresses = memory.addresses,
                            .multiprocessors = 1,
                            .resident_blocks = BLOCKS,
                            .host = {&memory, find_region, count_bad_access, check_printed,
                                     heap_allocate, heap_free, check_race, check_divergence,
                                     mark_unwritten, check_use,
                                     .absent_lane_read = mark_absent_lane, mark_unset_variable}};
        PtxOutcome outcome;
        jumps_left = MOST_JUMPS;
        ptx_run(&launch, &outcome);
        LIST_FREE(outcome.traffic);
        free(arguments);
        memory_free(&memory);
    }
}
