// Which slice each event was created on.
#ifndef HALOLAB_SLICES_EVENTS_H
#define HALOLAB_SLICES_EVENTS_H

#include "wrap.h"

#include <stdbool.h>

// True if `event` is known to belong to a slice other than `device`.
bool event_is_foreign(cudaEvent_t event, int device);

// Destroys the events of `device`.
void events_reset(int device);

#endif
