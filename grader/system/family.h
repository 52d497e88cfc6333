// All the descendants of this process, found through /proc.
#ifndef HALOLAB_GRADER_FAMILY_H
#define HALOLAB_GRADER_FAMILY_H

#include <stdint.h>

typedef struct {
    int processes;
    double processor_seconds;
    uint64_t memory_bytes; // resident
} Usage;

Usage family_usage(void);
// To all but `spared`, which may be 0.
void family_signal(int number, int spared);

#endif
