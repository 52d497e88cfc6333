// Keeps the releases of each flag in a buffer, for flags.c.
#ifndef HALOLAB_SIM_RUNTIME_WORK_FLAG_RECORDS_H
#define HALOLAB_SIM_RUNTIME_WORK_FLAG_RECORDS_H

#include "sim/runtime/work/flag_store.h"
#include "sim/runtime/work/flags.h"

typedef struct {
    uint64_t before, value; // of the flag
    bool has_value;
    bool is_merged; // it stands for its party's earlier ones too
    FlagChange change;
    uint32_t round;
    int rank;
    Party party;
    Stamp for_gpu, for_all;
} Release;

typedef struct {
    uint64_t key; // one more than the flag's offset
    Stored releases;
    uint32_t count, capacity;
    bool is_coarse;
    bool is_tested; // so that its old releases matter
    // What flag_prepare has said of the next release.
    FlagChange change;
    uint64_t before;
    uint32_t writes;
} FlagRecord;

struct FlagTable {
    Stored records; // a hash table
    size_t count, capacity;
    bool is_shared;
};

static inline Release *releases_of(const FlagRecord *record) {
    return store_at(record->releases);
}

static inline bool same_party(const Release *a, const Release *b) {
    return a->rank == b->rank && a->party.device == b->party.device &&
           a->party.line == b->party.line;
}

// A record lasts until the next one is made. The first has no releases if the flag is new.
const FlagRecord *record_if_any(Flag flag);
FlagRecord *record_of(Flag flag);

// Returns where the release now is.
Release *record_add(const FlagTable *table, FlagRecord *record, Release release);

void records_copy(FlagTable *to, const FlagTable *from);
void records_free(FlagTable *table);

#endif
