// Command lines for nvcc.
#ifndef HALOLAB_GRADER_NVCC_H
#define HALOLAB_GRADER_NVCC_H

#include "grader/system/words.h"

// nvcc with its host compiler.
Words nvcc_command(void);

// nvcc with `arguments`, changed so that the program runs on the simulator: kernels are kept as
// PTX text with line numbers, and the simulator takes the place of the CUDA runtime.
Words nvcc_for_simulator(const char *const *arguments);

#endif
