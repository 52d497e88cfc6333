#include "mapping.h"

#include <stdlib.h>

int mapping_gpus_used(Mapping mapping) {
    return mapping.gpus < mapping.devices ? mapping.gpus : mapping.devices;
}

int mapping_gpu(Mapping mapping, int device) {
    return device * mapping_gpus_used(mapping) / mapping.devices;
}

int mapping_first_device(Mapping mapping, int gpu) {
    int used = mapping_gpus_used(mapping);
    return (gpu * mapping.devices + used - 1) / used;
}

int mapping_sharers(Mapping mapping, int gpu) {
    return mapping_first_device(mapping, gpu + 1) - mapping_first_device(mapping, gpu);
}

int mapping_parse_count(const char *text) {
    char *end;
    long count = strtol(text, &end, 10);
    return *end == '\0' && count >= 1 && count <= MAX_DEVICES ? (int)count : 0;
}
