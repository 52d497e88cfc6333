// A growing array of any type. Starts as {0}; adding may move the items.
#ifndef HALOLAB_SUPPORT_LIST_H
#define HALOLAB_SUPPORT_LIST_H

#include "support/alloc.h"

#include <stdlib.h>

#define LIST(type)                                                                                 \
    struct {                                                                                       \
        __typeof__(type) *items;                                                                   \
        size_t count, capacity;                                                                    \
    }

#define PUSH(list, ...)                                                                            \
    do {                                                                                           \
        __typeof__(*(list).items) pushed = __VA_ARGS__;                                            \
        if ((list).count == (list).capacity || !(list).items) {                                    \
            (list).capacity = (list).capacity * 2 + 8;                                             \
            (list).items = reallocate((list).items, (list).capacity * sizeof(__typeof__(pushed))); \
        }                                                                                          \
        (list).items[(list).count++] = pushed;                                                     \
    } while (0)

#define LAST(list) ((list).items[(list).count - 1])

// `item` points at each element in turn.
#define FOR_EACH(item, list)                                                                       \
    for (__typeof__ (&*(list).items)(item) = (list).items;                                         \
         (item) && (item) < (list).items + (list).count; (item)++)

// For a list whose items all `hold` up to some point, and none after it: how many do. `item` points
// at the one to be judged.
#define COUNT_WHILE(item, list, hold)                                                              \
    ({                                                                                             \
        size_t held_below = 0, failed_from = (list).count;                                         \
        while (held_below < failed_from) {                                                         \
            size_t halfway = held_below + (failed_from - held_below) / 2;                          \
            __typeof__ (&*(list).items)(item) = &(list).items[halfway];                            \
            if (hold)                                                                              \
                held_below = halfway + 1;                                                          \
            else                                                                                   \
                failed_from = halfway;                                                             \
        }                                                                                          \
        held_below;                                                                                \
    })

#define LIST_FREE(list)                                                                            \
    (free((list).items), (list).items = NULL, (list).count = (list).capacity = 0)

#endif
