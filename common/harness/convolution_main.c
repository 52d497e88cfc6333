// The harness for convolution.h.
#include "common/harness/harness.h"

#include "common/problems/convolution_problem.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

int main(int count, char **arguments) {
    const Settings *settings = harness_start(count, arguments);
    FilterJob job = convolution_job(settings);
    int gpus = (int)setting(settings, "gpus");
    float *signal = harness_floats(job.samples), *kept = harness_floats(output_count(&job));
    memset(signal, 0, job.samples * sizeof *signal);

    harness_phase("create");
    Filter *filter = filter_create(&job, signal, gpus);
    harness_wait(gpus, "filter_create");
    for (int run = 0; run < FILTER_RUNS; run++) {
        convolution_signal(settings, run, signal);
        double start = harness_phase("work");
        const float *output = filter_run(filter);
        harness_report("work_seconds", harness_phase("harness") - start);
        if (!output) {
            fputs("filter_run returned NULL\n", stderr);
            exit(1);
        }
        // Taken before waiting: the outputs must be complete on return.
        memcpy(kept, output, output_count(&job) * sizeof *kept);
        harness_wait(gpus, "filter_run");
        harness_output(kept, output_count(&job));
        harness_report("output_address", (double)(uintptr_t)output);
    }
    harness_phase("destroy");
    filter_destroy(filter);
    harness_wait(gpus, "filter_destroy");
    harness_report("work_units", 1);
    harness_report("finished", 1);
    free(signal);
    free(kept);
    return 0;
}
