#include "owners.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static uintptr_t end_of(Owned range) {
    return (uintptr_t)range.start + range.bytes;
}

static size_t first_ending_after(const Owners *owners, const void *address) {
    size_t low = 0, high = owners->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (end_of(owners->ranges[middle]) <= (uintptr_t)address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static Owned remove_at(Owners *owners, size_t i) {
    Owned removed = owners->ranges[i];
    owners->count--;
    memmove(&owners->ranges[i], &owners->ranges[i + 1], (owners->count - i) * sizeof(Owned));
    return removed;
}

static void insert_at(Owners *owners, size_t i, Owned range) {
    if (owners->count == owners->capacity) {
        owners->capacity = 2 * owners->capacity + 16;
        Owned *grown = realloc(owners->ranges, owners->capacity * sizeof(Owned));
        if (!grown) {
            fputs("halolab: out of host memory\n", stderr);
            abort();
        }
        owners->ranges = grown;
    }
    memmove(&owners->ranges[i + 1], &owners->ranges[i], (owners->count - i) * sizeof(Owned));
    owners->ranges[i] = range;
    owners->count++;
}

void owners_add(Owners *owners, Owned range) {
    pthread_mutex_lock(&owners->lock);
    size_t i = first_ending_after(owners, range.start);
    while (i < owners->count && (uintptr_t)owners->ranges[i].start < end_of(range))
        remove_at(owners, i);
    insert_at(owners, i, range);
    pthread_mutex_unlock(&owners->lock);
}

bool owners_find(Owners *owners, const void *address, Owned *found) {
    pthread_mutex_lock(&owners->lock);
    size_t i = first_ending_after(owners, address);
    bool exists = i < owners->count && (uintptr_t)owners->ranges[i].start <= (uintptr_t)address;
    if (exists)
        *found = owners->ranges[i];
    pthread_mutex_unlock(&owners->lock);
    return exists;
}

bool owners_take(Owners *owners, const void *start, Owned *taken) {
    pthread_mutex_lock(&owners->lock);
    size_t i = first_ending_after(owners, start);
    bool exists = i < owners->count && owners->ranges[i].start == start;
    if (exists)
        *taken = remove_at(owners, i);
    pthread_mutex_unlock(&owners->lock);
    return exists;
}

bool owners_take_any(Owners *owners, int device, Owned *taken) {
    pthread_mutex_lock(&owners->lock);
    size_t i = owners->count;
    while (i > 0 && owners->ranges[i - 1].device != device)
        i--;
    if (i > 0)
        *taken = remove_at(owners, i - 1);
    pthread_mutex_unlock(&owners->lock);
    return i > 0;
}

size_t owners_bytes(Owners *owners, int device, int kind) {
    size_t bytes = 0;
    pthread_mutex_lock(&owners->lock);
    for (size_t i = 0; i < owners->count; i++)
        if (owners->ranges[i].device == device && owners->ranges[i].kind == kind)
            bytes += owners->ranges[i].bytes;
    pthread_mutex_unlock(&owners->lock);
    return bytes;
}
