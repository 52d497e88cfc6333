#include "sim/runtime/host/task_dependences.h"

#include "sim/runtime/host/interpose.h"

enum { DEPEND_IN = 1 }; // in an omp_depend_t

// The list has its counts and then its addresses, the written ones first. In the longer form those
// of `mutexinoutset` come next, and pointers to omp_depend_t last.
Dependences dependences_read(void **depend) {
    Dependences all = {0};
    if (!depend)
        return all;
    const Word *counts = (const Word *)depend;
    bool longer = counts[0] == 0;
    size_t count = counts[longer], written = longer && count ? counts[2] + counts[3] : counts[1];
    size_t plain = longer && count ? written + counts[4] : count;
    for (size_t i = 0; i < count; i++) {
        void *entry = depend[(longer ? 5 : 2) + i];
        PUSH(all, {i < plain ? entry : *(void **)entry,
                   i < plain ? i < written : ((const Word *)entry)[1] != DEPEND_IN});
    }
    return all;
}

bool dependences_meet(const Dependences *a, const Dependences *b) {
    FOR_EACH (first, *a)
        FOR_EACH (second, *b)
            if ((first->writes || second->writes) &&
                (first->address == second->address || !first->address || !second->address))
                return true;
    return false;
}
