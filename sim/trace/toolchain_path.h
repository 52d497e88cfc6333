// Tells the user's source files from the toolchain's, so that findings point at the user's lines.
#ifndef HALOLAB_SIM_TRACE_TOOLCHAIN_PATH_H
#define HALOLAB_SIM_TRACE_TOOLCHAIN_PATH_H

#include <stdbool.h>

bool is_toolchain_path(const char *path);

#endif
