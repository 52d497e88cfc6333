// The functions that a built program needs from shared libraries. Weak ones do not count: the kit's
// own code for real GPUs refers to NVSHMEM in that way.
#ifndef HALOLAB_GRADER_RUN_IMPORTS_H
#define HALOLAB_GRADER_RUN_IMPORTS_H

#include <stdbool.h>

// False too for a file that is no 64-bit ELF program. A student's Makefile may have written
// anything.
bool imports_any(const char *program, bool (*is_sought)(const char *symbol));

#endif
