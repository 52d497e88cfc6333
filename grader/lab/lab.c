#include "grader/lab/lab.h"

#include "grader/lab/expression.h"

char *lab_size_error(const Lab *lab, const Settings *size) {
    if ((setting(size, "threads") > 0) != lab->on_cpu)
        return copy_string(lab->on_cpu ? "threads must be at least 1"
                                       : "this lab takes no threads");
    if ((setting(size, "ranks") > 0) != lab->uses_mpi)
        return copy_string(lab->uses_mpi ? "ranks must be at least 1" : "this lab takes no ranks");
    return size_error(lab->problem, size);
}

const Case *run_of(const Case *test, size_t index) {
    return index == 0 ? test : index <= test->also.count ? &test->also.items[index - 1] : NULL;
}

size_t runs_showing_technique(const Lab *lab) {
    size_t count = 0;
    FOR_EACH (test, lab->cases)
        FOR_EACH_RUN (run, test)
            count += run->shows_technique;
    return count;
}

Settings case_variables(const Lab *lab, const Case *test) {
    Settings variables = size_variables(lab->problem, &test->size);
    int linked = 0;
    for (int gpu = 1; gpu < test->machine.gpu_count; gpu++)
        linked += test->machine.link_rate[gpu - 1][gpu] > 0;
    settings_set(&variables, "linked_seams", linked);
    settings_set(&variables, "unlinked_seams", test->machine.gpu_count - 1 - linked);
    settings_set(&variables, "cuda_aware", test->machine.cuda_aware);
    return variables;
}

char *case_set_gpu_memory(const Lab *lab, Case *test) {
    Settings variables = case_variables(lab, test);
    double bytes;
    char *error = evaluate(test->gpu_memory, &variables, &bytes);
    if (!error && (bytes < 4096 || bytes > 1e12 || test->random_machine))
        error = copy_string("`gpu_memory` is from 4096 bytes to 1e12, on a named machine");
    for (int gpu = 0; !error && gpu < test->machine.gpu_count; gpu++) {
        test->machine.gpus[gpu].memory_bytes = (uint64_t)bytes;
        test->machine.gpus[gpu].context_bytes = 0;
    }
    return error;
}

char *case_set_machine(const Lab *lab, Case *test, const char *name) {
    test->machine_name = file_name(name);
    test->random_machine = equal(name, "random");
    Machine machine;
    char *error = machine_load(&machine, test->random_machine ? DEFAULT_MACHINE : name);
    if (error)
        return error;
    test->machine = machine_for_size(&machine, &test->size);
    if (test->placement >= 0)
        test->machine.round_robin = test->placement;
    if (test->scale >= 0)
        test->machine.scale = test->scale;
    FOR_EACH (further, test->also)
        if (!further->has_own_machine && (error = case_set_machine(lab, further, name)))
            return error;
    return test->gpu_memory ? case_set_gpu_memory(lab, test) : NULL;
}

char *bound_error(const Lab *lab, const char *bound) {
    char *error = NULL;
    FOR_EACH (test, lab->cases)
        FOR_EACH_RUN (run, test) {
            Settings variables = case_variables(lab, run);
            double value;
            if (run->shows_technique && !error)
                error = evaluate(bound, &variables, &value);
        }
    return error;
}

void lab_free(Lab *lab) {
    FOR_EACH (technique, lab->techniques)
        LIST_FREE(technique->requirements);
    LIST_FREE(lab->techniques);
    LIST_FREE(lab->speeds);
    FOR_EACH (test, lab->cases)
        LIST_FREE(test->also);
    LIST_FREE(lab->cases);
    words_free(&lab->also_hand_in);
    words_free(&lab->given);
    words_free(&lab->machine_files);
    arena_free(&lab->strings);
}
