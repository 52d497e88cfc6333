// The steps that the schedule has yet to take, earliest first. Starts as {0}.
//
// Steps at one time go in an order that is the same on every run, which an operation's id is not.
#ifndef HALOLAB_SIM_CLOCK_AGENDA_H
#define HALOLAB_SIM_CLOCK_AGENDA_H

#include "sim/trace/trace.h"

// In the order in which they go. Only the last three compete for anything, so the others have all
// been taken by then, however many of them a run happened to have.
typedef enum {
    STEP_RETURN, // its call returns
    STEP_END,
    STEP_READY, // all that it follows has ended
    STEP_CALL,
    STEP_CLAIM, // it asks for its engine
    STEP_WORK,
} StepKind;

typedef struct {
    double time;
    StepKind kind;
    uint32_t turn; // counts the calls that the schedule has made
    Operation *operation;
} Step;

typedef LIST(Step) Agenda;

void agenda_add(Agenda *agenda, Step step);
// The next step is items[0].
Step agenda_take(Agenda *agenda);

#endif
