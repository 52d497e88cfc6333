// What nvcc's -arch, -code and -gencode ask for, and how that is built for the simulator.
#ifndef HALOLAB_GRADER_RUN_GPU_CODE_H
#define HALOLAB_GRADER_RUN_GPU_CODE_H

#include "grader/process/job.h"

// The options' values. Starts as {0}.
typedef struct {
    const char *arch;
    Text codes;
    LIST(const char *) gencodes;
    bool is_output; // -cubin or -ptx, whose file has room for one version
} GpuCodeOptions;

// Adds the options that build each version of the code as PTX, and that record which GPUs could
// have run it.
void add_gpu_code(Words *nvcc, const GpuCodeOptions *given);
void gpu_code_options_free(GpuCodeOptions *given);

#endif
