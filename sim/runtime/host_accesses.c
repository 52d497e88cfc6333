#include "sim/runtime/host_accesses.h"

#include "sim/runtime/sparse_set.h"
#include "sim/runtime/threads.h"

#include <string.h>

// Enough to get from the depths of std::copy to the program's own line.
enum { MOST_CALLERS = 7 };

// What one instruction has touched.
typedef struct Trail {
    Site site;
    Use use;
    Cursor *cursor; // NULL unless it is in `used`. Another trail may have taken it since
    const void *const *first_word; // if its first access had the size of a pointer
    SparseSet earlier;
} Trail;

typedef struct {
    ByteRange range;
    Site site;
} GivenBack;

typedef struct {
    Watch watch;
    Table trails;
    LIST(Trail *) used;
    LIST(GivenBack) given_back;
} Collection;

Watch no_watch;
_Thread_local Watch *watch __attribute__((tls_model("initial-exec"))) = &no_watch;

Watch *watch_start(void) {
    if (watch == &no_watch) {
        watch = &NEW(Collection)->watch;
        thread_record_at_exit();
    }
    return watch;
}

// It is shared by its bytes, so the padding must be zero too.
static void set_site(Site *site, uintptr_t code) {
    memset(site, 0, sizeof *site);
    site->frames[site->frame_count++] = code - 1;
    for (unsigned i = 1; i <= watch->depth && i <= MOST_CALLERS; i++)
        site->frames[site->frame_count++] =
            (uintptr_t)watch->callers[(watch->depth - i) % KEPT_CALLERS] - 1;
}

static Trail *trail_at(Cursor *cursor, uintptr_t key, uintptr_t start, size_t size) {
    Collection *collection = (Collection *)watch;
    Trail *trail = TABLE_AT(&collection->trails, key, Trail);
    if (!trail->cursor) {
        set_site(&trail->site, key / USES);
        trail->use = (Use)(key % USES);
        trail->cursor = cursor;
        trail->first_word = size == sizeof(void *) ? (const void *const *)start : NULL;
        PUSH(collection->used, trail);
    }
    return trail;
}

void host_access_elsewhere(Cursor *cursor, uintptr_t key, uintptr_t start, size_t size) {
    if (watch->paused || size == 0)
        return;
    if (watch == &no_watch)
        cursor = watch_start()->cursors + (cursor - no_watch.cursors);
    if (cursor->key)
        sparse_set_add(&cursor->trail->earlier, cursor->start, cursor->end - cursor->start);
    *cursor = (Cursor){key, start, start + size,
                       cursor->key == key ? cursor->trail : trail_at(cursor, key, start, size)};
}

void host_gives_back(const void *code, const void *address, size_t size) {
    Collection *collection = (Collection *)watch_start();
    PUSH(collection->given_back, {.range = {(uintptr_t)address, size, 0, 1}});
    if (code)
        set_site(&LAST(collection->given_back).site, (uintptr_t)code);
}

void host_accesses_pause(bool paused) {
    if (watch != &no_watch)
        watch->paused = paused;
}

bool host_accesses_pending(void) {
    const Collection *collection = (Collection *)watch;
    return watch != &no_watch && collection->used.count + collection->given_back.count > 0;
}

static Footprint drain_trail(Trail *trail) {
    Footprint footprint = {.write = trail->use == USE_WRITE || trail->use == USE_ATOMIC_WRITE,
                           .atomic = trail->use >= USE_ATOMIC_READ,
                           .site = &trail->site};
    Cursor *cursor = trail->cursor;
    if (cursor->trail == trail) {
        if (trail->earlier.recent)
            sparse_set_add(&trail->earlier, cursor->start, cursor->end - cursor->start);
        else
            PUSH(footprint.ranges, {cursor->start, cursor->end - cursor->start, 0, 1});
        *cursor = (Cursor){0};
    }
    sparse_set_drain(&trail->earlier, &footprint.ranges);
    trail->cursor = NULL;
    return footprint;
}

void host_accesses_forget_stub(const void *kernel) {
    Collection *collection = (Collection *)watch;
    for (size_t i = watch == &no_watch ? 0 : collection->used.count; i-- > 0;) {
        Trail *trail = collection->used.items[i];
        if (trail->use == USE_WRITE && trail->first_word && *trail->first_word == kernel) {
            Footprint footprint = drain_trail(trail);
            LIST_FREE(footprint.ranges);
            collection->used.items[i] = collection->used.items[--collection->used.count];
            return;
        }
    }
}

// Several instructions often touch the same bytes, which count once.
static void count_bytes(Operation *operation, bool write) {
    SparseSet all = {0};
    Footprint *first = NULL;
    FOR_EACH (footprint, operation->footprints) {
        if (footprint->write != write)
            continue;
        first = first ? first : footprint;
        FOR_EACH (range, footprint->ranges)
            for (uint64_t piece = 0; piece < range->count; piece++)
                sparse_set_add(&all, range->offset + piece * range->stride, range->length);
    }
    ByteRanges unused = {0};
    if (first)
        first->bytes = sparse_set_drain(&all, &unused);
    LIST_FREE(unused);
}

void host_accesses_drain(Operation *operation) {
    if (!host_accesses_pending())
        return;
    Collection *collection = (Collection *)watch;
    FOR_EACH (trail, collection->used)
        PUSH(operation->footprints, drain_trail(*trail));
    count_bytes(operation, false);
    count_bytes(operation, true);
    FOR_EACH (memory, collection->given_back) {
        PUSH(operation->footprints, {.write = true,
                                     .allocation = true,
                                     .site = memory->site.frame_count ? &memory->site : NULL});
        PUSH(LAST(operation->footprints).ranges, memory->range);
    }
    collection->used.count = collection->given_back.count = 0;
}

void watch_end(void) {
    if (watch == &no_watch)
        return;
    Collection *collection = (Collection *)watch;
    watch = &no_watch;
    table_free(&collection->trails);
    LIST_FREE(collection->used);
    LIST_FREE(collection->given_back);
    free(collection);
}
