// A local variable that a call goes on using after it has returned. It must last until then.
#ifndef HALOLAB_SIM_MPI_LOAN_H
#define HALOLAB_SIM_MPI_LOAN_H

#include "sim/mpi/data.h"

// All zero for other memory.
typedef struct {
    FrameId frame;
    InnerScope scope;
} Loan;

Loan borrow(const Data *data);

// For the call that completes the work which `origin` began. Returns whether the variable is still
// there. If not, that is a finding, and a store would corrupt the stack.
bool give_back(const Loan *loan, const RankCall *origin);

#endif
