// The entries of the program's own debugging information, as far as they say where variables lie
// and what they hold. `halolab cc` asks for version 4 of DWARF, and other units are left out.
#ifndef HALOLAB_SIM_MPI_DEBUG_ENTRIES_H
#define HALOLAB_SIM_MPI_DEBUG_ENTRIES_H

#include "support/list.h"

#include <stdbool.h>
#include <stdint.h>

enum {
    TAG_ARRAY = 0x01,
    TAG_CLASS = 0x02,
    TAG_PARAMETER = 0x05,
    TAG_MEMBER = 0x0d,
    TAG_POINTER = 0x0f,
    TAG_STRUCT = 0x13,
    TAG_BASE_CLASS = 0x1c,
    TAG_SUBRANGE = 0x21,
    TAG_BASIC_TYPE = 0x24,
    TAG_FUNCTION = 0x2e,
    TAG_VARIABLE = 0x34,
};

enum { ENCODING_REAL = 0x04, ENCODING_SIGNED = 0x05, ENCODING_UNSIGNED = 0x07 };

// Without optimisation, a word of the frame holds the address of an array of variable length, and
// another the last index of each such axis.
typedef enum {
    LIES_UNKNOWN,
    LIES_AT_ADDRESS,
    LIES_IN_FRAME,
    TOLD_IN_FRAME,
    LIES_IN_STRUCT
} Whereabouts;

// Entries refer to each other by offset, and 0 is none. Addresses are the file's, before loading.
typedef struct DebugEntry {
    uint32_t offset, parent, type;
    uint32_t original; // which has what this one leaves out
    uint32_t tag;
    Whereabouts whereabouts;
    int64_t location; // the address, or the distance from the canonical frame address or the struct
    uint64_t size;    // in bytes, or a subrange's elements; 0 if unknown
    const char *name;
    uint8_t encoding;                  // of a basic type
    uint32_t first_range, range_count; // of its code
} DebugEntry;

typedef struct {
    uint64_t start, end;
} CodeRange;

typedef struct {
    LIST(DebugEntry) entries; // by offset
    LIST(CodeRange) ranges;
} DebugEntries;

// Empty if the file has none. The names point into the file, which stays mapped.
DebugEntries debug_entries_read(const char *path);

// NULL if there is none at that offset.
const DebugEntry *debug_entry_at(const DebugEntries *all, uint32_t offset);

#endif
