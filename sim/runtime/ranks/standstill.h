// Proves that no rank can go on, and says who waits for whom.
//
// A counter that all ranks share rises whenever something happens. A rank whose threads and streams
// all wait says so, with the count that it saw. If all ranks have, and keep looking in vain, that
// is a deadlock.
#ifndef HALOLAB_SIM_RUNTIME_RANKS_STANDSTILL_H
#define HALOLAB_SIM_RUNTIME_RANKS_STANDSTILL_H

#include "sim/machine/machine.h"
#include "sim/runtime/base/portable_site.h"

#include <limits.h>

// What a standstill can give to those who wait, before it is taken for a deadlock.
enum { WANTS_ROUND = 1, WANTS_TURN = 2, WANTS_TO_POLL = 4 };
typedef unsigned Wants; // a sum of them

typedef struct {
    uint32_t passes, due;
} PollTicket;

// Why a job or a thread cannot go on.
typedef struct {
    char who[96];     // "ncclSend on GPU 1"; it is filled in, and may be changed
    char what[256];   // "waits for rank 2 to post its ncclRecv"
    char advice[384]; // or ""
    PortableSite place;
    char file[PATH_MAX / 8]; // with `line`, a place in a kernel; or ""
    int line;
    bool may_give_up; // for all that is known, if it were run for long enough
    bool is_effect;   // it waits only for the others that its rank lists
    bool is_root;     // the others would go on but for this one
    Wants wants;
    PollTicket ticket; // if it wants to poll
} Blockage;

typedef LIST(Blockage) Blockages;

uint32_t changes_so_far(void);
void note_change(void);
// Returns when the count has risen, or after a moment. It needs no lock.
void await_change(uint32_t seen);

void note_jobs_pending(bool pending);
// The rank has looked, since the count was `seen`, and found that no job could go on. If
// `threads_wait`, no thread can either. A new list of blockages is needed only if `is_resting_at`
// is false.
void rest_at(uint32_t seen, bool threads_wait, const Blockages *blockages);
bool is_resting_at(uint32_t seen, bool threads_wait);
void note_rank_ended(void);

// What MPI knows of a rank whose threads all wait for messages that nobody has sent.
typedef struct {
    bool at_rest;
    char call[64], what[160];
    PortableSite place;
} MessageWait;

// `look` fills in one for each rank. It is called without the lock of the CUDA calls.
void set_message_waits(void (*look)(MessageWait *waits));
void look_at_message_waits(MessageWait *waits);

// What an atomic or a test of a flag returns depends on how far other ranks have come. So that runs
// repeat, it can wait for a turn, with a Blockage that says so. Where there would be a deadlock,
// the next rank that wants a turn gets it. Returns whether this one has.
bool take_turn(void);
// The count of changes, apart from the giving of turns.
uint32_t changes_besides_turns(void);

// A standstill at which anybody wants a round begins the next. What was done before it is then the
// same on every run, so a waiter that looks only at that needs no turn.
uint32_t rounds_so_far(void);

// For a host thread that polls. It may go on at the standstill after that many rounds and turns, or
// at any at which nobody else can.
PollTicket poll_ticket(uint32_t delay);
bool may_poll_again(PollTicket ticket);

// Whoever wants any of these says so, and the ranks then look for a standstill more often.
void hurry_standstill(void);

// For a rank whose threads wait. At a deadlock, one rank reports it, and all end.
void end_if_at_standstill(const MessageWait *waits);

#endif
