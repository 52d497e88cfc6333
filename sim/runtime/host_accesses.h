// The loads and stores of host code that was compiled to report them (host_hooks.c).
#ifndef HALOLAB_SIM_RUNTIME_HOST_ACCESSES_H
#define HALOLAB_SIM_RUNTIME_HOST_ACCESSES_H

#include <stdbool.h>
#include <stddef.h>

// `code` is where the hook will return to.
void host_access(const void *code, const void *address, size_t size, bool write);

// Records the calling thread's accesses so far as one operation. Needs the lock.
void host_accesses_record(void);

#endif
