#include "grader/lab/later_labs.h"

#include "grader/system/tree.h"
#include "grader/workspace/kit.h"

bool is_later_lab(const char *name) {
    static const char *const later[] = {"13-mpi-overlap", "14-nccl", "15-graphs", "16-nvshmem",
                                        "17-capstone"};
    for (size_t i = 0; i < COUNT_OF(later); i++)
        if (equal(name, later[i]))
            return true;
    return false;
}

bool gives_way_in(const char *labs, const char *name) {
    if (!is_later_lab(name))
        return false;
    Words others = tree_names_if_any(labs);
    bool is_taken = false;
    FOR_EACH (other, others) {
        char *end, *description = format_string("%s/%s/lab.yml", labs, *other);
        is_taken |= strtol(*other, &end, 10) == strtol(name, NULL, 10) && *end == '-' &&
                    !equal(*other, name) && tree_has(description);
        free(description);
    }
    words_free(&others);
    return is_taken;
}

bool lab_gives_way(const char *name) {
    return is_later_lab(name) && gives_way_in(workspace_path("labs"), name);
}
