// What nvcc's -arch, -code and -gencode ask for, and how that is built for the simulator.
#ifndef HALOLAB_GRADER_RUN_GPU_CODE_H
#define HALOLAB_GRADER_RUN_GPU_CODE_H

#include "grader/process/job.h"

// The options' values. Starts as {0}.
typedef struct {
    const char *arch;
    Text codes;
    LIST(const char *) gencodes;
    bool is_output;     // -cubin or -ptx, whose file has room for one version
    long oldest_native; // see gpu_code_settle_native
} GpuCodeOptions;

// -arch=native must suit whichever machine is simulated later, but the source may need a new GPU.
// This finds the oldest architecture for which it compiles.
typedef bool CompileTest(long architecture, const void *context);
void gpu_code_settle_native(GpuCodeOptions *given, CompileTest *compiles, const void *context);

// Adds the options that build each version of the code as PTX, and that record which GPUs could
// have run it.
void add_gpu_code(Words *nvcc, const GpuCodeOptions *given);
void gpu_code_options_free(GpuCodeOptions *given);

#endif
