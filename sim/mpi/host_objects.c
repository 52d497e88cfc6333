#include "sim/mpi/host_objects.h"

__attribute__((constructor)) static void follow_heap(void) {
    halolab_sim_follow_heap();
}

static uintptr_t end_of(HostBytes bytes) {
    return (uintptr_t)bytes.start + bytes.bytes;
}

Holder object_holding(HostBytes span) {
    HostObject block = halolab_sim_block_at(span.start);
    if (!block.bytes.start)
        return variable_holding(span);
    return end_of(span) > end_of(block.bytes) ? (Holder){.overrun = block} : (Holder){0};
}

void check_array(const char *call, const void *array, int count, size_t element_bytes) {
    HostBytes span = {array, (size_t)count * element_bytes};
    HostObject object = array && count > 1 ? object_holding(span).overrun : (HostObject){0};
    if (object.bytes.start)
        halolab_sim_report_overrun(call, span, (size_t)count, &object);
}
