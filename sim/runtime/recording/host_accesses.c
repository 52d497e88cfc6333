#include "sim/runtime/recording/host_accesses.h"

#include "sim/runtime/base/sparse_set.h"
#include "sim/runtime/memory/host_buffers.h"
#include "sim/runtime/memory/host_stack.h"
#include "sim/runtime/memory/unwritten_on_host.h"
#include "sim/runtime/recording/threads.h"

#include <string.h>

// Enough to get from the depths of std::copy to the program's own line.
enum { MOST_CALLERS = 7 };

// What one instruction has touched.
typedef struct Trail {
    Site site;
    Use use;
    Cursor *cursor;  // NULL unless it is in `used`. Another trail may have taken it since
    ByteRange first; // access
    SparseSet earlier;
} Trail;

typedef struct {
    ByteRange range;
    Site site;
    uint32_t buffer;
    bool freed; // or else allocated
    bool by_return;
} HeapChange;

typedef struct {
    Watch watch;
    Table trails;
    LIST(Trail *) used;
    LIST(HeapChange) blocks;
} Collection;

bool host_code_is_watched;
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

static void keep_site(Site *kept, Site site) {
    memset(kept, 0, sizeof *kept);
    kept->frame_count = site.frame_count;
    memcpy(kept->frames, site.frames, sizeof site.frames);
}

static Trail *trail_at(Cursor *cursor, uintptr_t key, uintptr_t start, size_t size) {
    Collection *collection = (Collection *)watch;
    Trail *trail = TABLE_AT(&collection->trails, key, Trail);
    if (!trail->cursor) {
        set_site(&trail->site, key / USES);
        trail->use = (Use)(key % USES);
        trail->cursor = cursor;
        trail->first = (ByteRange){start, size, 0, 1};
        PUSH(collection->used, trail);
    }
    return trail;
}

void host_access_elsewhere(Cursor *cursor, uintptr_t key, uintptr_t start, size_t size) {
    if (watch->paused || size == 0)
        return;
    if (watch == &no_watch)
        cursor = watch_start()->cursors + (cursor - no_watch.cursors);
    if (start - watch->own_variables.offset < watch->own_variables.length) {
        OwnUse *use = &watch->own_use;
        bool reads = key % USES <= USE_MOVE;
        use->is_led |= reads && (size == sizeof(void *) || !use->has_written);
        *(reads ? &use->has_read : &use->has_written) = true;
    }
    if (cursor->key)
        sparse_set_add(&cursor->trail->earlier, cursor->start, cursor->end - cursor->start);
    *cursor = (Cursor){key, start, start + size,
                       cursor->key == key ? cursor->trail : trail_at(cursor, key, start, size)};
}

void host_access_by_call(Site site, const void *address, size_t size) {
    Collection *collection = (Collection *)watch;
    size_t used = collection->used.count;
    // A header's wrapper may be called from many lines. The key must still have room for the use.
    uint64_t code = site.frames[0] + 1 + (site.frames[1] << 48) / (2 * USES);
    host_access((const void *)(uintptr_t)code, address, size, USE_WRITE);
    if (collection->used.count > used)
        keep_site(&LAST(collection->used)->site, site);
}

void host_gives_back(const void *code, const void *address, size_t size) {
    Collection *collection = (Collection *)watch_start();
    PUSH(collection->blocks, {.range = {(uintptr_t)address, size, 0, 1}, .freed = true});
    if (code)
        set_site(&LAST(collection->blocks).site, (uintptr_t)code);
}

void host_leaves_frame(const void *code, const void *address, size_t size) {
    host_gives_back(code, address, size);
    LAST(((Collection *)watch)->blocks).by_return = true;
}

void host_takes(Site site, uint32_t buffer, const void *address, size_t size) {
    Collection *collection = (Collection *)watch_start();
    PUSH(collection->blocks,
         {.range = {buffer ? 0 : (uintptr_t)address, size, 0, 1}, .buffer = buffer});
    keep_site(&LAST(collection->blocks).site, site);
}

void host_accesses_pause(bool paused) {
    if (watch != &no_watch)
        watch->paused = paused;
}

bool host_accesses_pending(void) {
    const Collection *collection = (Collection *)watch;
    return watch != &no_watch && collection->used.count + collection->blocks.count > 0;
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
        if (trail->use == USE_WRITE && trail->first.length == sizeof kernel &&
            memcmp((void *)(uintptr_t)trail->first.offset, &kernel, sizeof kernel) == 0) {
            Footprint footprint = drain_trail(trail);
            LIST_FREE(footprint.ranges);
            memmove(&collection->used.items[i], &collection->used.items[i + 1],
                    (--collection->used.count - i) * sizeof(Trail *));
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
        sparse_set_add_ranges(&all, &footprint->ranges);
    }
    if (first)
        first->bytes = sparse_set_drain_count(&all);
}

// The footprints of instructions are in the order of their first uses, and before those of blocks.
static void check_unwritten(const Collection *collection, const Operation *operation) {
    for (size_t i = 0; i < operation->footprints.count; i++) {
        const Footprint *footprint = &operation->footprints.items[i];
        if (!footprint->write && !footprint->allocation &&
            collection->used.items[i]->use != USE_MOVE)
            unwritten_on_host_check(footprint, collection->used.items[i]->first.length);
        for (size_t k = 0; footprint->write && k < footprint->ranges.count; k++)
            (footprint->allocation ? unwritten_on_host_forget
                                   : unwritten_on_host_note_write)(footprint->ranges.items[k]);
    }
}

void host_accesses_drain(Operation *operation) {
    if (!host_accesses_pending())
        return;
    Collection *collection = (Collection *)watch;
    FOR_EACH (trail, collection->used)
        PUSH(operation->footprints, drain_trail(*trail));
    FOR_EACH (footprint, operation->footprints) {
        host_buffers_note(footprint);
        for (size_t i = 0; footprint->write && i < footprint->ranges.count; i++)
            host_stack_note_write(footprint->ranges.items[i]);
    }
    count_bytes(operation, false);
    count_bytes(operation, true);
    FOR_EACH (memory, collection->blocks) {
        PUSH(operation->footprints, {.buffer = memory->buffer,
                                     .write = memory->freed,
                                     .allocation = true,
                                     .by_return = memory->by_return,
                                     .site = memory->site.frame_count ? &memory->site : NULL});
        PUSH(LAST(operation->footprints).ranges, memory->range);
    }
    if (unwritten_on_host_exists())
        check_unwritten(collection, operation);
    collection->used.count = collection->blocks.count = 0;
}

void watch_end(void) {
    if (watch == &no_watch)
        return;
    Collection *collection = (Collection *)watch;
    watch = &no_watch;
    table_free(&collection->trails);
    LIST_FREE(collection->used);
    LIST_FREE(collection->blocks);
    free(collection);
}
