// NCCL connects two ranks when they first need it, and holds up the host of each until the other
// has made its call too.
#ifndef HALOLAB_SIM_RUNTIME_NCCL_CONNECTIONS_H
#define HALOLAB_SIM_RUNTIME_NCCL_CONNECTIONS_H

#include "sim/runtime/nccl/communicator.h"

// A group offers all of its connections before it waits for any. The wait orders nothing.
void connections_offer(const Communicator *comm, const Calls *calls);
void connections_await(const Communicator *comm, const Calls *calls);

#endif
