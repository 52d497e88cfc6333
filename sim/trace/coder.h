// Turns values into a trace's bytes, or back. One function serves both ways, so a record's layout
// is written down once (records.c). Numbers take a byte for each 7 bits.
#ifndef HALOLAB_SIM_TRACE_CODER_H
#define HALOLAB_SIM_TRACE_CODER_H

#include "support/table.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    const char *bytes; // followed by a zero
    size_t size;
} Blob;

typedef struct {
    bool reading;
    bool failed; // no room to write, or damage found; from then on values read as zero
    uint8_t *at, *end;
    // Writing: if set, a blob is spelt out once, and then named by its number.
    Table *numbers;
    // Reading: where blobs are kept, and those that have numbers.
    Arena *arena;
    LIST(Blob) numbered;
} Coder;

// Each returns the value that it was given when writing, and the next one when reading.
uint64_t code_number(Coder *coder, uint64_t value);
int code_int(Coder *coder, int value);
double code_double(Coder *coder, double value);
Blob code_blob(Coder *coder, Blob value);
// Writes NULL as "".
const char *code_string(Coder *coder, const char *value);
// Fails unless the value is below the limit.
uint64_t code_below(Coder *coder, uint64_t value, uint64_t limit);
// For the length of a list, each of whose items takes at least a byte.
size_t code_count(Coder *coder, size_t count);

// Codes a list's length, makes its room when reading, and then points `item` at each element.
#define CODE_EACH(coder, item, list)                                                               \
    (list).count = code_count(coder, (list).count);                                                \
    if ((coder)->reading && (list).count > 0) {                                                    \
        (list).capacity = (list).count;                                                            \
        (list).items = allocate((list).count, sizeof *(list).items);                               \
    }                                                                                              \
    FOR_EACH (item, list)

#endif
