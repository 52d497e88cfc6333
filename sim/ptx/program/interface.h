// What the interpreter and its caller tell each other. The caller reads PTX text into a module
// (parse/unit.h), asks for a kernel (decode/kernel.h) and runs it (exec/grid.h).
//
// The interpreter owns registers and shared, local and parameter memory. Every other address is
// the caller's business, reached through PtxHost. One launch runs at a time, though
// others may be parked.
#ifndef HALOLAB_SIM_PTX_PROGRAM_INTERFACE_H
#define HALOLAB_SIM_PTX_PROGRAM_INTERFACE_H

#include "sim/ptx/bytes/unwritten.h"
#include "sim/trace/completion.h"
#include "sim/trace/counts.h"
#include "support/list.h"

#include <stdbool.h>
#include <stdint.h>

enum { PTX_MESSAGE_SIZE = 256, PTX_MOST_ARGUMENTS = 8 };

typedef struct PtxModule PtxModule;

// A place in the user's source. `file` is NULL if the PTX names none.
typedef struct {
    const char *file;
    int line;
} PtxLine;

// A __device__, __constant__ or __managed__ variable.
typedef struct {
    const char *name;
    size_t size;
    bool constant, managed;
} PtxVariable;

typedef struct {
    size_t offset, size;
} PtxParameter;

typedef struct {
    const char *name;
    const PtxParameter *parameters;
    size_t parameter_count, parameter_bytes;
    size_t shared_bytes, local_bytes; // static shared memory a block; stack a thread
    unsigned max_threads;             // from __launch_bounds__, or 0
    int target;                       // 75 for sm_75
    unsigned estimated_registers;
    bool uses_library; // whose functions have rules of their own for signals
    bool uses_flags;   // it may order its accesses with work outside it
    struct Function *function;
} PtxKernel;

PtxModule *ptx_module_create(void);
void ptx_module_free(PtxModule *module);

size_t ptx_variable_count(const PtxModule *module);
PtxVariable ptx_variable(const PtxModule *module, size_t index);
// Writes a variable's first value. `addresses` says where each variable lives.
void ptx_variable_initialise(const PtxModule *module, size_t index, uint8_t *bytes,
                             const uint64_t *addresses);

// The offsets within which one line read or wrote a region. Atomics write.
typedef struct {
    PtxLine line;
    bool write;
    uint64_t start, end;
} PtxReach;

// A range of addresses that kernels may use. The interpreter adds to the sets and the list.
typedef struct {
    uint64_t base, size;
    uint8_t *bytes;
    bool read_only, on_host;
    // The interpreter's own notes on this launch: threads could race for it; a byte was written
    // twice.
    bool watched, rewritten;
    ByteSet read, written;
    ByteSet updated;        // by atomics; if it was not created, they go in `written`
    ByteSet system_updated; // by those of system scope instead; the interpreter creates it
    LIST(PtxReach) reaches;
    uint8_t stored_reals; // the sizes of the floats and doubles that it computed, and 1 for others
    Unwritten unwritten;
} PtxRegion;

static inline void ptx_region_free_sets(PtxRegion *region) {
    byte_set_free(&region->read);
    byte_set_free(&region->written);
    byte_set_free(&region->updated);
    byte_set_free(&region->system_updated);
}

typedef struct {
    PtxLine line;
    unsigned block[3], thread[3];
} PtxThread;

typedef enum { PTX_GLOBAL, PTX_SHARED, PTX_LOCAL, PTX_PARAMETER } PtxSpace;

typedef struct {
    PtxThread where;
    PtxSpace space;
    uint64_t address, size;
    uint64_t space_size; // for the interpreter's own spaces
    bool write, misaligned;
} PtxBadAccess;

typedef struct {
    PtxThread where;
    bool write, atomic;
} PtxRacer;

typedef enum {
    PTX_PLAIN_WRITE,
    PTX_NOT_ACQUIRED,
    PTX_STALE_LOAD, // `writer` is then the load that filled the cache
    PTX_COUNT_READ,
    PTX_DATA_READ,
    PTX_NARROW_SCOPE,
    PTX_COPY_PENDING
} PtxRaceCause;

// A write, and another access to the same byte.
typedef struct {
    PtxRacer writer, other;
    PtxSpace space;
    uint64_t address;
    bool same_block, same_warp;
    bool after_idle_release; // a flag has been set that was set already, or was never cleared
    bool after_barging;      // a lock has been taken with no atomic
    PtxRaceCause cause;
} PtxRace;

// How a value from never-written memory has come to matter.
typedef enum { PTX_USE_BRANCH, PTX_USE_ADDRESS, PTX_USE_HOST } PtxUse;

// A kernel that uses flags tells of its accesses in pieces, which its caller numbers from 1. Each
// follows the pieces that it names. See check/handoff.h.
typedef uint32_t PtxPiece;
typedef LIST(PtxPiece) PtxPieces;

typedef struct {
    PtxRegion *region;
    uint64_t offset;
    uint32_t length;
    bool write, atomic, system_wide;
    bool updates; // it both reads and writes, in one step
} PtxTouch;

typedef LIST(PtxTouch) PtxTouches;

// Some bytes of a region. `test` is whatever a library's function gave to ptx_acquire, or NULL.
typedef struct {
    PtxRegion *region;
    uint64_t offset;
    uint32_t size;
    const void *test;
} PtxFlag;

// One end of a transfer that a library's function has left open.
typedef struct {
    const char *call;
    PtxRegion *region;
    uint64_t offset, length;
    bool write;
    OpenKind kind;
    int target;
    uint64_t word;   // that an OPEN_WORD stores
    uint64_t signal; // the address of an OPEN_SIGNALLED's
} PtxTransfer;

typedef LIST(PtxTransfer) PtxTransfers;

// A piece that touches nothing itself. Its quiet or fence covers its transfers, and all before it.
typedef struct {
    PtxTransfers transfers;
    bool quiets, fences;
    LIST(PtxFlag) signals; // that are released with it
    bool is_repeat;        // the piece for other GPUs has had the same signals
} PtxMarks;

// A thread uses the bytes of a transfer that may not be complete.
typedef struct {
    const PtxTransfer *transfer;
    PtxThread caller, user;
    bool write;
} PtxEarlyUse;

typedef struct {
    PtxPiece (*record)(void *context, const PtxTouches *touches, const PtxPieces *after);
    PtxPiece (*mark)(void *context, const PtxMarks *marks, const PtxPieces *after);
    void (*early_use)(void *context, const PtxEarlyUse *use);
    // Whoever acquires the flag follows one of the two pieces. `for_all` may be 0. If they are
    // coarse, they may cover more than the flag does.
    void (*release)(void *context, PtxFlag flag, PtxPiece for_gpu, PtxPiece for_all,
                    bool is_coarse);
    // A piece that follows what others have released there, and `earlier`; or 0 if there is
    // nothing.
    PtxPiece (*acquire)(void *context, PtxFlag flag, PtxPiece earlier);
} PtxFlagHost;

// A kernel's call of a function whose name starts with this goes to the interpreter's caller.
#define PTX_LIBRARY_PREFIX "__halolab_"

typedef struct {
    const char *name;
    PtxThread where;
    uint64_t arguments[PTX_MOST_ARGUMENTS], result;
    struct Warp *warp; // for exec/library_calls.h, with `op` and `lane`
    const struct Op *op;
    int lane;
    // A thread that waits holds up its whole warp, so that the kernel's cost does not depend on
    // when the wait ends. It is told if others could go on, and may let them.
    bool holds_others, lets_others_go;
} PtxLibraryCall;

typedef enum {
    PTX_CALL_RETURNS,
    PTX_CALL_WAITS, // the thread makes the same call again later
    PTX_CALL_FAILS, // the launch ends as it does after a bad access
    PTX_CALL_UNKNOWN,
} PtxCallEnd;

typedef struct {
    void *context;
    // The region that holds `address`, if this launch may use it.
    PtxRegion *(*find_region)(void *context, uint64_t address);
    // True goes on, with the load giving all bits set and the store dropped; false stops.
    bool (*bad_access)(void *context, const PtxBadAccess *access);
    void (*print)(void *context, const char *text, size_t length);
    uint64_t (*heap_allocate)(void *context, uint64_t size);
    bool (*heap_free)(void *context, uint64_t address);
    // Both or neither: without them the interpreter does not look.
    void (*race)(void *context, const PtxRace *race);
    void (*divergent_barrier)(void *context, const PtxThread *one, const PtxThread *other,
                              bool skips);
    // Needed if a region has unwritten bytes. The first gives the mark for a load of them.
    Mark (*unwritten_loaded)(void *context, const PtxThread *where, uint64_t address);
    void (*unwritten_used)(void *context, Mark mark, const PtxThread *where, PtxUse use);
    // With this, a kernel that uses flags is told of in pieces.
    const PtxFlagHost *flags;
    PtxCallEnd (*library_call)(void *context, PtxLibraryCall *call);
    // Needed with unwritten_loaded. They give the mark for a shuffle from a lane that takes no
    // part, and for a register that its thread has not set.
    Mark (*absent_lane_read)(void *context, const PtxThread *where, int lane);
    Mark (*unset_variable_read)(void *context, const PtxThread *where);
    // Optional. A thread shuffles by __activemask() without looking at it.
    void (*assumed_mask)(void *context, const PtxThread *where);
} PtxHost;

typedef struct {
    const PtxKernel *kernel;
    unsigned grid[3], block[3];
    size_t dynamic_shared_bytes;
    const uint8_t *parameters;
    const uint64_t *variable_addresses;
    uint64_t grid_workspace; // zeroed memory for a cooperative launch's grid barrier, or 0
    unsigned multiprocessors, resident_blocks;
    bool ends_only; // run the last block and the first, and neither for long
    bool may_park;  // or else a kernel that polls in vain is a deadlock
    // The clock stands still for a thread that polls. The caller may change this while it is
    // parked.
    bool is_patient;
    PtxHost host;
} PtxLaunch;

typedef enum {
    PTX_FINISHED,
    PTX_BAD_ACCESS, // bad_access returned false
    PTX_ASSERT,
    PTX_TRAP,
    PTX_BAD_CALL, // through a wild pointer, too deep, or to free() with a wrong address
    PTX_DEADLOCK,
    PTX_UNSUPPORTED,
    PTX_PARKED, // its resident blocks poll, and it can be resumed
} PtxStatus;

// What one load, store or atomic instruction asked of global memory, summed over all warps.
//
// Each warp adds the distinct sectors that its lanes touch, and the bytes that they ask for, up to
// what those sectors hold. So bytes / (32 * sectors) is 1 for a coalesced access or a broadcast,
// and never more. __constant__ memory does not count.
typedef struct {
    PtxLine line;
    bool write;
    uint64_t bytes, sectors; // a sector is 32 bytes
} PtxTraffic;

// What a parked launch would do if no memory changed.
typedef enum {
    PTX_BUSY,     // go on working
    PTX_COUNTING, // poll, and count its tries or watch the clock, so it may give up
    PTX_TIRELESS, // the same, but it has tried millions of times
    PTX_STUCK,    // poll for ever
} PtxProspect;

typedef struct {
    PtxStatus status;
    PtxThread where;
    char message[PTX_MESSAGE_SIZE];
    bool forgot_accesses; // so that a race between two that lie far apart may have been missed
    bool missed_reads;    // of a buffer that it was not expected to write
    PtxCounts counts;
    LIST(PtxTraffic) traffic;
    // Of a parked launch:
    struct Grid *parked;
    PtxProspect prospect;
    bool polls; // memory, and not only through a library's functions
    unsigned waiting_blocks;
    bool blocks_wait; // for a place among the resident ones
} PtxOutcome;

#endif
