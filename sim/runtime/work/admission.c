#include "sim/runtime/work/admission.h"

#include "sim/runtime/queue/executor.h"
#include "support/text.h"

#include <stdio.h>

static const Launch *fillers[MOST_GPUS];

static bool loads_all_at_start(void) {
    const char *mode = getenv("CUDA_MODULE_LOADING");
    return mode && equal(mode, "EAGER");
}

void kernel_load(Kernel *kernel, const Device *device) {
    KernelSettings *settings = &kernel->settings[device->index];
    bool waits = !settings->is_loaded && !executor_is_idle() && !loads_all_at_start();
    settings->is_loaded = true;
    if (!waits)
        return;
    Operation earlier = {0};
    operation_follow_device(&earlier, device);
    FOR_EACH (id, earlier.after)
        PUSH(settings->load_follows, *id);
    operation_free(&earlier);
}

static bool is_loading(const Launch *launch) {
    FOR_EACH (id, launch->kernel->settings[launch->device->index].load_follows)
        if (is_held(*id))
            return true;
    return false;
}

void note_waiting_blocks(const Launch *launch, unsigned blocks) {
    const Launch **filler = &fillers[launch->device->index];
    if (blocks > 0 && blocks >= launch->resident)
        *filler = launch;
    else if (*filler == launch)
        *filler = NULL;
}

bool may_start(const Launch *launch) {
    return !fillers[launch->device->index] && !is_loading(launch);
}

void explain_delay(const Launch *launch, Blockage *blockage) {
    if (is_loading(launch)) {
        snprintf(blockage->what, sizeof blockage->what,
                 "cannot be loaded until the GPU's earlier work is done");
        snprintf(blockage->advice, sizeof blockage->advice,
                 "CUDA loads a kernel at its first use. Call cudaFuncGetAttributes for it on each "
                 "GPU, before any work that waits for it. Or set CUDA_MODULE_LOADING=EAGER.");
    } else {
        snprintf(blockage->what, sizeof blockage->what,
                 "cannot start, since the waiting blocks of kernel %s fill the GPU",
                 fillers[launch->device->index]->kernel->name);
        snprintf(
            blockage->advice, sizeof blockage->advice,
            "A block keeps its place while it waits. Wait in a kernel of one block, or with an "
            "event, and do the work in another.");
    }
    blockage->is_root = true;
}
