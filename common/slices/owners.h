// A thread-safe table of address ranges and the slices that own them.
#ifndef HALOLAB_SLICES_OWNERS_H
#define HALOLAB_SLICES_OWNERS_H

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct {
    void *start;
    size_t bytes; // at least 1
    int device;
    int kind; // for the table's user
} Owned;

// Starts as {.lock = PTHREAD_MUTEX_INITIALIZER}.
typedef struct {
    pthread_mutex_t lock;
    Owned *ranges; // sorted and disjoint
    size_t count, capacity;
} Owners;

// Ranges that the new one overlaps must have been released unseen, and are dropped.
void owners_add(Owners *owners, Owned range);

// Each returns false if there is no such range.
bool owners_find(Owners *owners, const void *address, Owned *found); // containing `address`
bool owners_take(Owners *owners, const void *start, Owned *taken);   // starting at `start`
bool owners_take_any(Owners *owners, int device, Owned *taken);      // owned by `device`

size_t owners_bytes(Owners *owners, int device, int kind);

#endif
