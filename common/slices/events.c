#include "events.h"

#include "errors.h"
#include "layout.h"
#include "owners.h"

static Owners events = {.lock = PTHREAD_MUTEX_INITIALIZER};

bool event_is_foreign(cudaEvent_t event, int device) {
    Owned owned;
    return owners_find(&events, event, &owned) && owned.device != device;
}

void events_reset(int device) {
    Owned owned;
    while (owners_take_any(&events, device, &owned))
        REAL(cudaEventDestroy)(owned.start);
}

WRAP(cudaEventCreateWithFlags, cudaEvent_t *event, unsigned flags) {
    bool is_slice = sliced();
    TRY(REAL(cudaEventCreateWithFlags)(event, flags));
    if (is_slice)
        owners_add(&events, (Owned){.start = *event, .bytes = 1, .device = current_device});
    return cudaSuccess;
}

WRAP(cudaEventCreate, cudaEvent_t *event) {
    return cudaEventCreateWithFlags(event, cudaEventDefault);
}

WRAP(cudaEventDestroy, cudaEvent_t event) {
    Owned owned;
    owners_take(&events, event, &owned);
    return REAL(cudaEventDestroy)(event);
}

WRAP(cudaEventElapsedTime, float *milliseconds, cudaEvent_t start, cudaEvent_t end) {
    Owned first;
    if (owners_find(&events, start, &first) && event_is_foreign(end, first.device))
        return fail(cudaErrorInvalidResourceHandle);
    return REAL(cudaEventElapsedTime)(milliseconds, start, end);
}
