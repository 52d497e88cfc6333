// The barrier that every collective is made of, in a kernel or a job alike.
//
// Each member counts its arrivals in a flag, which all the others wait for. It also leaves word of
// why it has come, so that members who disagree are found. Hold the flags' and the commons' locks.
#ifndef HALOLAB_SIM_RUNTIME_NVSHMEM_MEETING_H
#define HALOLAB_SIM_RUNTIME_NVSHMEM_MEETING_H

#include "sim/runtime/nvshmem/signals.h"
#include "sim/runtime/nvshmem/teams.h"
#include "sim/runtime/work/sharing.h"

// After the kinds of collective.
enum {
    MEET_TO_START = HALOLAB_REDUCESCATTER + 1,
    MEET_TO_ALLOCATE,
    MEET_TO_FREE,
    MEET_TO_SPLIT,
    MEET_TO_DESTROY,
    MEET_TO_END
};

// What must be the same for all.
typedef struct {
    int kind, type, detail;
    uint64_t count;
} Purpose;

// What each shows to the others: its copy of a new object.
typedef BufferName Card;

// Every member makes these calls, without the locks. The first waits for the others.
void venue_open(Team *team);
void venue_close(Team *team);

// A PE is in one collective of a team at a time. Returns false if `holder` must wait for another's.
// It also says so if a broadcast has no such root.
bool team_enter(Team *team, const void *holder, const Origin *origin, Purpose purpose, Card card);
const void *meeting_holder(const Team *team);
void team_leave(Team *team);

// NULL if a reset has freed it.
Allocation *workspace_of(const Team *team, int member);
// Returns what the caller must now release in its own workspace.
uint64_t team_arrive(Team *team);
// Ends the run if all have come and they disagree.
bool meeting_is_complete(const Team *team);
// Whether this PE goes on only after that member has come. It must wait for all here, but a
// broadcast promises less.
bool meeting_follows(const Team *team, int member, bool is_last);
// What the members' flags then satisfy.
Comparison meeting_comparison(const Team *team);
Card meeting_card(const Team *team, int member);

// For a deadlock.
extern const char meeting_advice[];
void explain_meeting(const Team *team, const void *holder, char *text, size_t size);

#endif
