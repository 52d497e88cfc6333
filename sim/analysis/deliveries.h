// Follows which of NVSHMEM's open transfers are sure to be complete at each place in a trace.
//
// A channel is the transfers of one lane and one kind to one PE. Whatever completes one of them
// completes the earlier ones too, so it is enough to know how far each quiet or signal reached.
// A put with a signal also arrives with that signal, which says nothing of any other put.
#ifndef HALOLAB_SIM_ANALYSIS_DELIVERIES_H
#define HALOLAB_SIM_ANALYSIS_DELIVERIES_H

#include "sim/analysis/access_index.h"
#include "sim/analysis/sure_order.h"

typedef struct Deliveries Deliveries;

Deliveries *deliveries_create(void);
void deliveries_free(Deliveries *deliveries);

// For each operation, in this order: the signals that it receives; each transfer that it opens,
// whose channel is returned; and its own quiet, fence and signals.
void deliveries_receive(Deliveries *deliveries, const Operation *operation, Place place);
OperationId deliveries_open(Deliveries *deliveries, const Operation *operation,
                            const OpenTransfer *transfer, Place place);
void deliveries_order(Deliveries *deliveries, const Operation *operation, Place place,
                      Future future);

// These take an open transfer's access, whose `instance` is its channel.
bool was_called_before(const Deliveries *deliveries, const Access *open, const Clock *clock);
bool is_complete_at(Deliveries *deliveries, const Access *open, const Clock *clock);
bool is_fenced_at(const Deliveries *deliveries, const Access *open, const Clock *clock);

// The second forgets all that is of no use to the accesses which the first has been given.
void deliveries_keep(Deliveries *deliveries, const Access *open);
void deliveries_forget(Deliveries *deliveries);

static inline const OpenTransfer *transfer_of(const Access *open) {
    return (const OpenTransfer *)open->footprint;
}

#endif
