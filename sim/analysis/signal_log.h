// The signals that each stream has sent to each word, as far as a later wait can ask about them.
#ifndef HALOLAB_SIM_ANALYSIS_SIGNAL_LOG_H
#define HALOLAB_SIM_ANALYSIS_SIGNAL_LOG_H

#include "sim/analysis/deliveries.h"
#include "sim/analysis/walk.h"

typedef struct {
    Tick tick;
    OperationId previous; // of the same sender, or 0
    SignalUse use;
    Access put; // its sender's latest that has such a signal, if any
    Clock clock;
    bool is_needed;
} Signal;

typedef struct {
    int rank, stream;
    size_t to_come;
    LIST(Signal) signals;
    Access put;
    LIST(void *) waiting; // the caller's, for its next signal
} Sender;

typedef LIST(Sender *) Senders;

typedef struct {
    Table senders, words;
    Table named; // of each stream: its operations that later ones meet
} SignalLog;

SignalLog signal_log_create(const Census *census);
void signal_log_free(SignalLog *log);

Sender *sender_to(SignalLog *log, const Operation *operation, FlagPlace word);
// All of the run's, with those that have sent nothing yet.
const Senders *senders_to(SignalLog *log, FlagPlace word);

// For each operation. It opens its puts with a signal in the deliveries.
void signal_log_add(SignalLog *log, Deliveries *deliveries, WalkStep step, Place place);
// How many of the sender's signals that are kept come up to that operation. If it is 0, or of the
// sender's stream and met by the one in hand, the signals just before and after it are kept.
size_t signals_up_to(const Sender *sender, OperationId id);

void hold_put(const Access *put, Deliveries *deliveries, Walk *walk);
void signal_log_sweep(SignalLog *log, Deliveries *deliveries, Walk *walk);

#endif
