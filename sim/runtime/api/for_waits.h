// What the simulator offers its MPI layer so that either can prove a deadlock.
#ifndef HALOLAB_SIM_RUNTIME_API_FOR_WAITS_H
#define HALOLAB_SIM_RUNTIME_API_FOR_WAITS_H

#include "sim/runtime/base/sleeping_threads.h"
#include "sim/runtime/ranks/standstill.h"

// These stand for their namesakes in those two headers.
void halolab_sim_library_threads_begin(void);
void halolab_sim_library_threads_end(void);
bool halolab_sim_others_are_asleep(const ThreadIds *waiting);
void halolab_sim_note_thread_idle(const uint64_t *counter, uint64_t value);
void halolab_sim_set_message_waits(void (*look)(MessageWait *waits));

// A call of the program's has asked in vain.
void halolab_sim_note_poll(void);

#endif
