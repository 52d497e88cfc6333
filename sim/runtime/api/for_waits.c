#include "sim/runtime/api/for_waits.h"

#include "sim/runtime/queue/polling.h"

void halolab_sim_library_threads_begin(void) {
    library_threads_begin();
}

void halolab_sim_library_threads_end(void) {
    library_threads_end();
}

bool halolab_sim_others_are_asleep(const ThreadIds *waiting) {
    return others_are_asleep(waiting);
}

void halolab_sim_note_thread_idle(const uint64_t *counter, uint64_t value) {
    note_thread_idle(counter, value);
}

void halolab_sim_note_poll(void) {
    note_poll(POLL_BY_CALL);
}

void halolab_sim_set_message_waits(void (*look)(MessageWait *waits)) {
    set_message_waits(look);
}
