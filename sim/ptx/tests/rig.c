#include "sim/ptx/tests/rig.h"

#include <string.h>

// Far apart in their upper halves only, so that code that compares 32 bits confuses them.
static const uint64_t BASES[BUFFERS] = {0x7100000000, 0x7200000000};

Rig *rig_create(void) {
    Rig *rig = memset(allocate_aligned(sizeof *rig), 0, sizeof *rig);
    for (int i = 0; i < BUFFERS; i++)
        rig->regions[i] = (PtxRegion){.base = BASES[i],
                                      .size = BUFFER_BYTES,
                                      .bytes = rig->bytes[i],
                                      .read = byte_set_create(BUFFER_BYTES),
                                      .written = byte_set_create(BUFFER_BYTES)};
    rig->blocks = 1;
    rig->module = ptx_module_create();
    return rig;
}

void rig_free(Rig *rig) {
    for (int i = 0; i < BUFFERS; i++) {
        byte_set_free(&rig->regions[i].read);
        byte_set_free(&rig->regions[i].written);
        LIST_FREE(rig->regions[i].reaches);
    }
    LIST_FREE(rig->outcome.traffic);
    LIST_FREE(rig->races);
    ptx_module_free(rig->module);
    free(rig);
}

static PtxRegion *find_region(void *context, uint64_t address) {
    Rig *rig = context;
    for (int i = 0; i < BUFFERS; i++)
        if (address - BASES[i] < BUFFER_BYTES)
            return &rig->regions[i];
    return NULL;
}

static bool count_bad_access(void *context, const PtxBadAccess *access) {
    (void)access;
    ((Rig *)context)->bad_accesses++;
    return true;
}

static void keep_race(void *context, const PtxRace *race) {
    PUSH(((Rig *)context)->races, *race);
}

static void count_divergence(void *context, const PtxThread *one, const PtxThread *other,
                             bool skips) {
    (void)skips;
    (void)one;
    (void)other;
    ((Rig *)context)->divergent_barriers++;
}

bool rig_run(Rig *rig, const char *text, unsigned threads) {
    if (!ptx_module_add(rig->module, text, rig->error))
        return false;
    const PtxKernel *kernel = ptx_kernel(rig->module, "k", rig->error);
    if (!kernel)
        return false;
    uint8_t *parameters = allocate(kernel->parameter_bytes + sizeof BASES, 1);
    memcpy(parameters, BASES, sizeof BASES);
    // Every variable lies at the start of the buffer IN.
    uint64_t *addresses = allocate(ptx_variable_count(rig->module) + 1, sizeof *addresses);
    for (size_t i = 0; i < ptx_variable_count(rig->module); i++)
        addresses[i] = BASES[IN];
    PtxLaunch launch = {.kernel = kernel,
                        .grid = {rig->blocks, 1, 1},
                        .block = {threads, 1, 1},
                        .parameters = parameters,
                        .variable_addresses = addresses,
                        .multiprocessors = 1,
                        .resident_blocks = rig->blocks,
                        .host = {.context = rig,
                                 .find_region = find_region,
                                 .bad_access = count_bad_access,
                                 .race = keep_race,
                                 .divergent_barrier = count_divergence}};
    ptx_run(&launch, &rig->outcome);
    free(addresses);
    free(parameters);
    return true;
}

uint32_t random_below(uint64_t *state, uint32_t limit) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)((*state >> 32) * limit >> 32);
}
