#include "grader/problems/reference.h"

#include "grader/system/job.h"

#include <pthread.h>

enum { MOST_THREADS = 64, CELLS_WORTH_A_THREAD = 1 << 20 };

typedef struct {
    const Problem *problem;
    const float *in;
    float *out;
    int first_z, end_z;
    bool apart; // in a thread of its own
    pthread_t thread;
} Part;

static void *step_part(void *argument) {
    const Part *part = argument;
    diffusion_step_planes(part->problem, part->in, part->out, part->first_z, part->end_z);
    return NULL;
}

void reference_step(const Problem *problem, const float *in, float *out) {
    int count = (int)(grid_cells(problem) / CELLS_WORTH_A_THREAD) + 1;
    count = count < processor_count() ? count : processor_count();
    count = count < MOST_THREADS ? count : MOST_THREADS;
    Part parts[MOST_THREADS];
    for (int i = 0; i < count; i++) {
        Part *part = &parts[i];
        *part = (Part){.problem = problem,
                       .in = in,
                       .first_z = problem->nz * i / count,
                       .end_z = problem->nz * (i + 1) / count};
        part->out = out;
        part->apart = i + 1 < count && pthread_create(&part->thread, NULL, step_part, part) == 0;
        if (!part->apart)
            step_part(part);
    }
    for (int i = 0; i < count; i++)
        if (parts[i].apart)
            pthread_join(parts[i].thread, NULL);
}
