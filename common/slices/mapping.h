// Which physical GPU carries which logical device. Pure arithmetic: no CUDA here.
//
// With enough GPUs, logical device d is GPU d. With fewer, each GPU carries a run of consecutive
// devices, so that most neighbours share a GPU, and the runs differ in length by at most one.
#ifndef HALOLAB_SLICES_MAPPING_H
#define HALOLAB_SLICES_MAPPING_H

enum { MAX_DEVICES = 32 };

typedef struct {
    int devices; // logical, 1 to MAX_DEVICES
    int gpus;    // physical, at least 1
} Mapping;

int mapping_gpus_used(Mapping mapping);
int mapping_gpu(Mapping mapping, int device);

// A GPU in use carries `mapping_sharers` devices, starting at `mapping_first_device`.
int mapping_first_device(Mapping mapping, int gpu);
int mapping_sharers(Mapping mapping, int gpu);

// The device count that `text` spells, or 0 unless it is a whole number from 1 to MAX_DEVICES.
int mapping_parse_count(const char *text);

#endif
