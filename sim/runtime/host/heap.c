// Stands between a program and its heap, so that a finding can say where a block came from. One
// thread's new block may be another's old one, which is no race. So a block is held back until the
// trace says that it was freed.
#include "sim/runtime/host/heap.h"

#include "sim/ptx/bytes/host_poison.h"
#include "sim/runtime/base/call_stack.h"
#include "sim/runtime/base/finding.h"
#include "sim/runtime/base/process.h"
#include "sim/runtime/host/interpose.h"
#include "sim/runtime/memory/address_map.h"
#include "sim/runtime/memory/backing.h"
#include "sim/runtime/memory/heap_blocks.h"
#include "sim/runtime/memory/overflow.h"
#include "sim/runtime/queue/call.h"
#include "sim/runtime/queue/callback_data.h"
#include "sim/runtime/recording/host_accesses.h"
#include "sim/runtime/recording/threads.h"
#include "support/heap_margin.h"

#include <errno.h>
#include <malloc.h>
#include <sys/mman.h>

// Large blocks go back at once, so that using one afterwards crashes as it would have.
enum { LARGE_BYTES = 64 << 10, MOST_HELD = 1 << 15, MOST_HELD_BYTES = 8 << 20 };
// A block that is freed twice is looked for among this many.
enum { LATEST_HELD = 32 };
enum { SMALLEST_PAGE = 4096 };

// A call stack is slow to take, so after this many only large blocks get one.
enum { MOST_SMALL_PLACED = 1024 };

#define QUICK_THREAD_LOCAL _Thread_local __attribute__((tls_model("initial-exec")))

static QUICK_THREAD_LOCAL LIST(void *) held;
static QUICK_THREAD_LOCAL size_t held_bytes;
static bool follows_every_block;

void follow_every_heap_block(void) {
    follows_every_block = true;
}

// NULL while dlsym, which may itself allocate, is looking.
static RealFunction *find_allocator(RealFunction **cache, const char *name) {
    static QUICK_THREAD_LOCAL volatile bool looking;
    if (looking)
        return NULL;
    looking = true;
    RealFunction *real = find_real(cache, name, "libc.so.6");
    looking = false;
    return real;
}

#define ALLOCATOR(name, a, b, c)                                                                   \
    ({                                                                                             \
        static RealFunction *cache;                                                                \
        RealFunction *real = find_allocator(&cache, #name);                                        \
        real ? (void *)CALL_REAL(real, a, b, c, 0) : NULL;                                         \
    })

static void really_free(void *block) {
    ALLOCATOR(free, block, 0, 0);
}

static void free_held_blocks(void) {
    if (!held.items)
        return;
    FOR_EACH (block, held)
        really_free(*block);
    really_free((void *)held.items);
    held = (__typeof__(held)){0};
    held_bytes = 0;
}

__attribute__((constructor)) static void on_load(void) {
    when_frees_are_recorded(free_held_blocks);
}

static bool is_watched(const void *block, const void *caller) {
    return block && watch != &no_watch && is_programs_call(caller);
}

static void check_refused_size(size_t size) {
    ENTER_ANYWAY("malloc");
    if (entered == cudaSuccess)
        check_allocation_size(size);
}

static void *note_block(const void *caller, void *block, size_t size) {
    static QUICK_THREAD_LOCAL int placed;
    if (!block && size > 0 && is_programs_call(caller) && is_sampled_run())
        check_refused_size(size);
    if (this_thread.blocked_in) // MPI_Init loads plug-ins, which are not yet known as system code
        return block;
    bool is_placed = size >= LARGE_BYTES || placed < MOST_SMALL_PLACED;
    if (size == 0 || !(is_placed || follows_every_block) || !is_watched(block, caller))
        return block;
    Site site = is_placed ? program_stack() : (Site){0};
    placed += is_placed && size < LARGE_BYTES;
    if (is_placed)
        host_takes(site, 0, block, size);
    heap_blocks_add(block, size, site);
    return block;
}

// So that the simulator can tell what the program has not written. That includes the margin, which
// realloc may add to the block. Filling takes time, which matters once the program has been
// checked.
static void fill_from(const void *caller, uint8_t *block, size_t kept) {
    enum { MOST_FILLED_BYTES = 256 << 20 };
    static int fills = -1;
    if (!is_watched(block, caller) || this_thread.blocked_in)
        return;
    if (fills < 0)
        fills = !is_sampled_run() && !getenv(TIMING_VARIABLE) && !getenv(UNCHECKED_VARIABLE);
    size_t start = round_up(kept, sizeof(uint32_t));
    size_t end = malloc_usable_size(block) / sizeof(uint32_t) * sizeof(uint32_t);
    if (fills && end > start)
        (end - start > MOST_FILLED_BYTES ? backing_poison_pages
                                         : fill_with_host_poison)(block + start, end - start);
}

static void *note_new_block(const void *caller, void *block, size_t size) {
    fill_from(caller, block, 0);
    return note_block(caller, block, size);
}

// Libraries' blocks too, since one of theirs may lie just before one of the program's.
static size_t padded(size_t size) {
    return size == 0 || size > SIZE_MAX - 2 * HEAP_MARGIN ? size : size + 2 * HEAP_MARGIN;
}

void *malloc(size_t size) {
    return note_new_block(CALLER, ALLOCATOR(malloc, padded(size), 0, 0), size);
}

void *calloc(size_t nmemb, size_t size) {
    size_t bytes;
    if (__builtin_mul_overflow(nmemb, size, &bytes))
        return note_block(CALLER, ALLOCATOR(calloc, nmemb, size, 0), SIZE_MAX);
    void *block = ALLOCATOR(calloc, padded(bytes), 1, 0);
    fill_from(CALLER, block, bytes);
    return note_block(CALLER, block, bytes);
}

void *aligned_alloc(size_t alignment, size_t size) {
    return note_new_block(CALLER, ALLOCATOR(memalign, alignment, padded(size), 0), size);
}

void *memalign(size_t alignment, size_t size) {
    return note_new_block(CALLER, ALLOCATOR(memalign, alignment, padded(size), 0), size);
}

int posix_memalign(void **memptr, size_t alignment, size_t size) {
    if (alignment < sizeof(void *) || (alignment & (alignment - 1)) != 0)
        return EINVAL;
    void *block = note_new_block(CALLER, ALLOCATOR(memalign, alignment, padded(size), 0), size);
    if (block)
        *memptr = block;
    return block ? 0 : ENOMEM;
}

// The C library would crash, far from the cause. CUDA's buffers start at a page, as few others do.
static bool refuse_cuda_memory(const void *pointer) {
    if ((uintptr_t)pointer % SMALLEST_PAGE != 0 || this_thread.in_callback)
        return false;
    ENTER_ANYWAY("free");
    const Allocation *allocation = entered == cudaSuccess ? allocation_at(pointer) : NULL;
    if (!allocation || allocation->buffer.kind == MEMORY_REGISTERED)
        return false;
    Finding finding = {.kind = "bad-free",
                       .severity = SEVERITY_ERROR,
                       .advice = allocation->buffer.kind == MEMORY_PINNED
                                     ? "Pinned memory is given back with cudaFreeHost."
                                     : "It is given back with cudaFree."};
    locate(&finding, call_site(), "called here");
    locate(&finding, allocation->buffer.site, "allocated here");
    report(&finding, "free or delete is given %s, which CUDA allocated",
           describe_allocation(allocation).text);
    return true;
}

void free(void *ptr) {
    if (ptr)
        heap_blocks_remove(ptr);
    if (!is_watched(ptr, CALLER))
        return really_free(ptr);
    if (process_has_started() && refuse_cuda_memory(ptr))
        return;
    callback_data_note_free(CALLER, ptr);
    bool twice = false; // the C library should get to say so now
    for (size_t age = 1; age <= held.count && age <= LATEST_HELD; age++)
        twice |= held.items[held.count - age] == ptr;
    size_t size = malloc_usable_size(ptr);
    if (size > 0)
        host_gives_back(CALLER, ptr, size);
    PUSH(held, ptr);
    held_bytes += size;
    if (twice || size == 0 || size >= LARGE_BYTES || held.count == MOST_HELD ||
        held_bytes > MOST_HELD_BYTES)
        thread_record_pending();
}

static void give_back_now(const void *caller, const void *start, size_t size) {
    host_gives_back(caller, start, size);
    thread_record_pending();
}

void *realloc(void *ptr, size_t size) {
    if (ptr)
        heap_blocks_remove(ptr);
    size_t had = malloc_usable_size(ptr);
    if (is_watched(ptr, CALLER) && had > 0)
        give_back_now(CALLER, ptr, had);
    void *block = ALLOCATOR(realloc, ptr, padded(size), 0);
    fill_from(CALLER, block, had < size ? had : size);
    return note_block(CALLER, block, size);
}

int __wrap_munmap(void *start, size_t size) {
    if (is_watched(start, CALLER) && size > 0)
        give_back_now(CALLER, start, size);
    return munmap(start, size);
}
