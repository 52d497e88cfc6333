// The simulator's own locks, which are no part of the program's order.
#ifndef HALOLAB_SIM_RUNTIME_BASE_OWN_LOCK_H
#define HALOLAB_SIM_RUNTIME_BASE_OWN_LOCK_H

#include <pthread.h>
#include <threads.h>

typedef struct {
    mtx_t *lock;
    int cancel_state;
} HeldLock;

// A thread that was cancelled meanwhile would never give it back.
static inline HeldLock own_lock_take(mtx_t *lock) {
    HeldLock held = {lock, 0};
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &held.cancel_state);
    mtx_lock(lock);
    return held;
}

static inline void own_lock_leave(const HeldLock *held) {
    mtx_unlock(held->lock);
    pthread_setcancelstate(held->cancel_state, NULL);
}

// Holds a lock to the end of the block. C's mutexes do not go through host/pthreads.c. glibc takes
// one that is all zero as free.
#define HOLD(lock)                                                                                 \
    __attribute__((cleanup(own_lock_leave), unused)) HeldLock held = own_lock_take(&(lock))

#endif
