// blame.h's question, for a build. build.h declares the function.
#include "grader/judge/build.h"

#include "grader/run/blame.h"
#include "grader/run/control.h"
#include "grader/system/confinement.h"
#include "grader/system/files.h"
#include "grader/system/status.h"

enum { SHOWN_LINES = 14 };

static bool says_broken(const Lab *lab, const Ending *ending) {
    static const char *const signs[] = {"No space left on device", "Disk quota exceeded",
                                        "halolab: cannot"};
    // In a Makefile, a bad option or library is the student's.
    bool broken = !lab->has_makefile &&
                  (output_holds(ending, "nvcc fatal") || output_holds(ending, "cannot find -l"));
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        broken = broken || output_holds(ending, signs[i]);
    return broken;
}

// As nvcc's front end reports one, once all of the headers have been read.
static bool names_error_in_answer(const Lab *lab, const Ending *ending) {
    Text first = {0};
    add_first_output(&first, ending, "): error", 1);
    const char *name = strstr(text_string(&first), lab->source);
    bool named = name && name[strlen(lab->source)] == '(' && strstr(name, "): error");
    text_free(&first);
    return named;
}

bool blame_build(const Lab *lab, const Ending *ending, int tries) {
    if (*ending->trouble)
        give_up("%s", ending->trouble);
    if (ending->how == ENDED_UNSTARTED)
        give_up("cannot run %s: %s. See docs/install.md.", lab->has_makefile ? "make" : "nvcc",
                strerror(ending->code));
    if (ended_well(ending))
        return false;
    if (deserves_retry_after_pause(ending, tries))
        return true;
    if (!answer_is_untrusted() && names_error_in_answer(lab, ending))
        return false;
    require_scratch_space();
    bool broken = says_broken(lab, ending);
    if (broken && !answer_is_untrusted())
        give_up_quoting("the compiler cannot work on this computer", ending, SHOWN_LINES);
    // Whatever it said: a header that the sandbox hides reads like any other error.
    control_build(lab->problem,
                  lab->uses_mpi || (lab->may_use_mpi && output_holds(ending, "mpicxx")));
    return (broken || ran_short(ending)) && tries < MOST_TRIES;
}
