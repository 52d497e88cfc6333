// What a task's `depend` clauses name.
#ifndef HALOLAB_SIM_RUNTIME_HOST_TASK_DEPENDENCES_H
#define HALOLAB_SIM_RUNTIME_HOST_TASK_DEPENDENCES_H

#include "support/list.h"

#include <stdbool.h>

typedef struct {
    void *address; // NULL is omp_all_memory
    bool writes;
} Dependence;

typedef LIST(Dependence) Dependences;

// From the list that gcc gives libgomp, which may be NULL. The caller frees the result.
Dependences dependences_read(void **depend);
// Whether they put two sibling tasks in order.
bool dependences_meet(const Dependences *a, const Dependences *b);

#endif
