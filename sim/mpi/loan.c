#include "sim/mpi/loan.h"

#include <stdlib.h>

Loan borrow(const Data *data) {
    Loan loan = {.scope = data->scope};
    for (RankSet left = data->chosen; left; left &= left - 1) {
        HostBytes block = extent_of_block(data, lowest(left));
        if (block.bytes > 0)
            loan.frame = halolab_sim_borrows(block);
    }
    return loan;
}

// A function's return is in the trace, where the search for races finds it.
bool give_back(const Loan *loan, const RankCall *origin) {
    if (halolab_sim_has_returned(loan->frame))
        return false;
    if (!loan->frame || !has_left(&loan->scope))
        return true;
    char *message = format_string("%s is still using the variable `%s` when its scope ends",
                                  name_of_call(origin).text, loan->scope.variable);
    Remark remarks[] = {{origin->place, "the variable is given to MPI here"},
                        {halolab_sim_site(), "MPI has it until here"}};
    halolab_sim_report(
        "use-after-free", message,
        "A variable ends with its block or function, and the compiler may then put "
        "another in its place. Declare it where it lasts until the call is complete.",
        remarks, COUNT_OF(remarks));
    free(message);
    return false;
}
