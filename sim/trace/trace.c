#include "sim/trace/trace.h"

const char *const memory_kind_names[] = {"pageable", "pinned",   "registered", "managed",
                                         "device",   "variable", "heap"};
const char *const operation_kind_names[] = {"kernel", "copy",    "fill",       "callback", "order",
                                            "wait",   "mark",    "host",       "note",     "free",
                                            "send",   "receive", "collective", "piece"};
const char *const route_names[] = {"none", "host", "up", "down", "local", "peer", "staged"};
const char *const severity_names[] = {"warning", "warning", "error", "unsupported"};

void operation_free(Operation *operation) {
    FOR_EACH (footprint, operation->footprints)
        LIST_FREE(footprint->ranges);
    LIST_FREE(operation->footprints);
    FOR_EACH (transfer, operation->open)
        LIST_FREE(transfer->footprint.ranges);
    LIST_FREE(operation->open);
    LIST_FREE(operation->signals);
    LIST_FREE(operation->traffic);
    LIST_FREE(operation->reaches);
    LIST_FREE(operation->after);
    LIST_FREE(operation->met);
    LIST_FREE(operation->queues);
    LIST_FREE(operation->remote);
    LIST_FREE(operation->shipments);
}
