// What a program did on the simulated machine: its memory, its operations, what orders them, the
// bytes they touched, and its mistakes. Each process writes one file (writer.h);
// whoever started it reads them afterwards (reader.h).
#ifndef HALOLAB_SIM_TRACE_H
#define HALOLAB_SIM_TRACE_H

#include "sim/trace/byte_range.h"
#include "sim/trace/completion.h"

#include <stdbool.h>

// How the simulator in a program learns what to do.
#define TRACE_FOLDER_VARIABLE "HALOLAB_SIM_TRACE"
#define MACHINE_VARIABLE "HALOLAB_SIM_MACHINE"
#define ASSEMBLER_VARIABLE "HALOLAB_SIM_PTXAS"
#define SKIP_KERNELS_VARIABLE "HALOLAB_SIM_SKIP_KERNELS"
// A CUDA call that the simulator lacks does nothing, and a kernel ends at an instruction that it
// lacks. Such a run shows only how much further the program would get.
#define SKIP_MISSING_VARIABLE "HALOLAB_SIM_SKIP_MISSING"
// A kernel's threads are not checked for races with each other, and no finding says so. It is for
// a program that has been checked at a smaller size.
#define TIMING_VARIABLE "HALOLAB_SIM_TIMING"
// Only the first and the last block of each launch run, and large copies move nothing. So a problem
// of any size can be tried for overflow, though not for its result.
#define SAMPLE_VARIABLE "HALOLAB_SIM_SAMPLE"
// One of the next two changes how threads that want a lock are served: see runtime/host/turns.h.
#define LOCKS_VARIABLE "HALOLAB_SIM_LOCKS"
#define LOCKS_CONTRARY "contrary"
#define LOCKS_UNORDERED "unordered"
// The trace may grow to LONG_TRACE_MOST_BYTES, for a reader that needs only its findings.
#define LONG_TRACE_VARIABLE "HALOLAB_SIM_LONG_TRACE"
#define LONG_TRACE_MOST_BYTES (4000ULL << 20)
// Turns off the search for races and unwritten values, so that its cost can be measured. Only `cc`
// and `sim` obey it.
#define UNCHECKED_VARIABLE "HALOLAB_SIM_UNCHECKED"

enum {
    TRACE_FORMAT = 4,
    // Past this size a process records findings only, and a reader keeps no more operations.
    TRACE_MOST_BYTES = 64 << 20,
    SITE_FRAMES = 10,
    FINDING_LOCATIONS = 8,
    HIGHEST_PRIORITY = -5,
    NO_THREAD = 0,
    HOST = -1,              // in place of a device or stream
    FIRST_BRANCH = 1 << 30, // of the stream numbers that stand for the branches of graphs
};

// A place in the program: a line of a kernel, or a host call stack, which source_lines.h turns
// into a line when one is wanted.
typedef struct {
    const char *file;
    int line;
    int frame_count;
    uint64_t frames[SITE_FRAMES]; // innermost first
    int process;                  // in a merged trace, whose addresses those are
} Site;

typedef enum {
    MEMORY_PAGEABLE,
    MEMORY_PINNED,
    MEMORY_REGISTERED,
    MEMORY_MANAGED,
    MEMORY_DEVICE,
    MEMORY_VARIABLE, // __device__ or __constant__
    MEMORY_HEAP,     // from malloc in a kernel
    MEMORY_KINDS
} MemoryKind;

static inline bool on_device(MemoryKind kind) {
    return kind >= MEMORY_DEVICE;
}

// Host memory that ranks share lies in each at these addresses: rank r has the same bytes at
// SHARED_HOST_START + r * SHARED_HOST_BYTES.
#define SHARED_HOST_START 0x400000000000ULL
#define SHARED_HOST_BYTES (1ULL << 38)

// Buffer 0 stands for all pageable memory, and starts at address 0.
typedef struct {
    uint32_t id;
    MemoryKind kind;
    int device; // the one that was current, for memory that is not on a device
    uint64_t address, size;
    Site site;
    int rank; // in a merged trace: whose memory it is
    // An alias names another rank's buffer, so that this rank's footprints can lie in it.
    bool is_alias;
    int owner;
    uint32_t owners_id;
    int process; // in a merged trace: whose addresses host memory has
} Buffer;

typedef struct {
    uint32_t buffer;
    bool write;
    bool atomic;      // by atomics, which do not race with others of the same GPU, or of the host
    bool system_wide; // a kernel's atomics that hold against other GPUs' and the host's too
    bool in_call;     // finished when the call returns, though the rest of the work is not
    bool allocation;  // the bytes are allocated or freed: a write, unless malloc did it
    bool by_return;   // they are local variables, freed by their function's return
    bool afar;        // the buffer is in another node, so a Shipment carries its bytes
    uint64_t bytes;   // distinct ones; host code has its total in the first of each direction
    ByteRanges ranges;
    const Site *site; // for host code, the instruction; otherwise NULL
} Footprint;

// Where a flag is.
typedef struct {
    uint64_t buffer, offset;
} FlagPlace;

static inline bool same_flag(FlagPlace a, FlagPlace b) {
    return a.buffer == b.buffer && a.offset == b.offset;
}

typedef enum { SIGNAL_SETS, SIGNAL_ADDS, SIGNAL_AWAITED, SIGNAL_KINDS } SignalKind;

// A library changes a flag, or waits for it. Values are shifted up to fill 64 bits, so that they
// wrap round as the flag does.
typedef struct {
    FlagPlace word;
    SignalKind kind;
    uint64_t value; // that is stored; that is added, each time; or the first that ends the wait
    uint64_t span;  // how many values after that end the wait too
    bool is_repeat; // the piece before has told of it, for the waiters on other GPUs
} SignalUse;

// Bytes that stay in use after their operation has ended. Its footprints have them too.
typedef struct {
    Footprint footprint;
    OpenKind kind;
    Sides sides;      // whose quiet or fence covers it
    int target;       // the rank at the far end
    FlagPlace signal; // that an OPEN_SIGNALLED brings
} OpenTransfer;

// What the loads or stores of one line of a kernel asked for, and the 32-byte sectors that moved.
typedef struct {
    const char *file;
    int line;
    bool write;
    uint64_t bytes, sectors;
} Traffic;

// The stretch of a buffer within which one line of a kernel read or wrote.
typedef struct {
    const char *file;
    int line;
    uint32_t buffer;
    bool write;
    uint64_t start, end; // offsets
} Reach;

// Bytes that go between an operation's GPU and another, besides those of its footprints.
typedef struct {
    int node, device;
    bool inward;
    uint64_t bytes;
} Shipment;

// Of a kernel or a fill that has its GPU to itself, without starting it or crossing any link.
typedef struct {
    double seconds;
    double share; // of the GPU that it keeps busy meanwhile, above 0 and up to 1
} KernelCost;

typedef enum {
    OPERATION_KERNEL,
    OPERATION_COPY, // its first footprint is the source, its second the destination
    OPERATION_FILL,
    OPERATION_CALLBACK,
    OPERATION_ORDER, // no work: recording an event, waiting for one, or joining many streams
    OPERATION_WAIT,  // a host thread waits
    OPERATION_MARK,  // the program names the phase that follows
    OPERATION_HOST,  // what a thread's own code touched since its last operation, and whom it met
    OPERATION_NOTE,  // says something of the thread, such as SHARED_WORK
    OPERATION_FREE,
    // MPI. A send or a receive is posted by one operation, and completed by a later wait.
    OPERATION_SEND,
    OPERATION_RECEIVE,
    OPERATION_COLLECTIVE,
    // Work that was not finished when its call was recorded: see `job`.
    OPERATION_PIECE,
    OPERATION_KINDS
} OperationKind;

typedef enum {
    ROUTE_NONE,
    ROUTE_HOST,   // within the host
    ROUTE_UP,     // host to device
    ROUTE_DOWN,   // device to host
    ROUTE_LOCAL,  // within a device
    ROUTE_PEER,   // between devices, directly
    ROUTE_STAGED, // between devices, through the host
    ROUTES
} Route;

// Whose kernel it is, if not the program's own.
typedef enum { LIBRARY_NONE, LIBRARY_NCCL, LIBRARY_NVSHMEM, LIBRARIES } Library;

typedef uint32_t OperationId; // counts from 1, in the order of the calls; 0 is none

// The end of an operation of some rank, in a form that a message can carry.
typedef struct {
    int32_t rank;
    OperationId operation;
    double time;
} Stamp;

// The kind of a finding which a race between threads can cause, by luck.
#define UNWRITTEN_VALUE "unwritten-value"

// The kind of one that only a sampled run gives.
#define OVERFLOW "overflow"
#define LEAK "leak"

// The name of an operation which says that a lock went from one thread to another.
#define LOCK_PASSED "lock passed"
// The name of one which says that a task is in order only because it used what is its thread's.
#define TASK_USES_THREAD "task uses thread"
// The name of one which says that a second run would hold such a task back.
#define TASKS_HAVE_OTHER_ORDER "tasks have other order"
// The name of one which says that such a program has also read its standard input.
#define READ_INPUT "read input"
// The name of one which says that locks order nothing in this trace.
#define LOCKS_LEFT_OUT "locks left out"
// The name of one, at the program's end and with the place that made it, for each stream or event
// that was never destroyed.
#define NEVER_DESTROYED "never destroyed"
// The name of one for each time that a graph is instantiated, or updated as a whole.
#define GRAPH_BUILT "graph built"
// The name of an operation which says that luck decided this thread's part of its team's work.
#define SHARED_WORK "shared work"
// The name of one which says that the thread may be ordered in a way that the trace cannot show.
#define UNKNOWN_ORDER "unknown order"

// The name of a wait that only gives up a send's request, and leaves its bytes in use.
#define REQUEST_FREED "MPI_Request_free"
// The name of a note which says that the rank's buffered sends have all left.
#define BUFFER_DETACHED "MPI_Buffer_detach"

// The name of one for each call that locks, flushes or synchronises a shared window.
#define WINDOW_SYNCED "window synced"

// The names of operations that nothing follows. Each says something about its thread's next one:
// that a collective may wait for these ranks too, or that a receive or probe takes any source.
#define MAY_WAIT_FOR "may wait for"
#define FROM_ANY_RANK "from any rank"

// A rank below MPI_THREAD_MULTIPLE records a note where it starts MPI, which has the level's name.
// After that it records one, with the call's name, in each call that the level may forbid.
#define LEVEL_SINGLE "MPI_THREAD_SINGLE"
#define LEVEL_FUNNELED "MPI_THREAD_FUNNELED"
#define LEVEL_SERIALIZED "MPI_THREAD_SERIALIZED"
// At that level itself, a collective's note has its name, these words and a number.
#define ON_COMMUNICATOR " on communicator "
// So has the receive of a message that its thread has probed, with these and its envelope after.
#define AS_PROBED " as probed "

enum {
    NO_TEAM = -1,       // in place of an OpenMP thread number
    HOST_FUNCTION = -1, // in place of a pthread's number
};

// Puts threads in an order that is the same on every run.
static inline int thread_order(int team_thread, int pthread) {
    return (int)((unsigned)pthread * 1024 + (unsigned)team_thread);
}

// CUDA orders work by where it is put. Each of its rules says that an operation follows whatever
// earlier calls have added to one of these.
typedef enum {
    QUEUE_STREAM,
    QUEUE_EVENT,        // holds only the latest that was added
    QUEUE_DEVICE,       // all of a device's work
    QUEUE_BLOCKING,     // what its legacy default stream waits for
    QUEUE_FENCE,        // what all of its streams wait for
    QUEUE_SHARED_EVENT, // an event whose number means the same in every process
    QUEUE_KINDS
} QueueKind;

static inline bool is_event(QueueKind kind) {
    return kind == QUEUE_EVENT || kind == QUEUE_SHARED_EVENT;
}

typedef struct {
    QueueKind kind;
    int number; // of the stream, event or device
    bool adds;  // or else follows
} QueueUse;

typedef LIST(OperationId) OperationIds;

typedef struct {
    OperationId id;
    OperationKind kind;
    const char *name; // of the kernel, the call or the phase
    Site site;
    int thread, device, stream;
    OperationIds after; // earlier operations that had to finish before it started, on this run
    // What orders it on every run, besides its thread's earlier calls: see sure_order.h.
    OperationIds met;
    LIST(QueueUse) queues;
    bool unpromised;   // a wait that CUDA makes only in practice, or the free that makes it
    bool by_caller;    // made between two calls of the code under test; such a wait orders nothing
    bool one_way;      // a direct copy between two GPUs, of which only one has enabled access
    bool in_graph;     // a part of a graph's launch, which begins and ends in the program's stream
    double start, end; // simulated seconds
    double called;     // when its thread made the call
    // What let it start, or for a wait end: the operation that it last had to wait for, in its
    // queues or for an engine. If its call came later than that, its thread's previous operation.
    OperationId held_by;
    KernelCost cost;
    double busy;  // seconds that host code, allocating, freeing or a graph's launch takes alone
    int priority; // of its stream: from HIGHEST_PRIORITY up to 0
    int peer;     // the rank that a send goes to
    Route route;
    Library library;
    LIST(Footprint) footprints;
    LIST(Traffic) traffic;
    LIST(Reach) reaches;
    int team_thread;     // its OpenMP number, 0 for the main thread, or NO_TEAM
    int pthread;         // counts the threads that the program started from 1; or HOST_FUNCTION
    int stream_number;   // counts its device's streams; the legacy default stream is 0
    LIST(Stamp) remote;  // in any rank; merging moves them to `after` and `met`
    OperationId request; // for a wait, the send or receive that it completes
    OperationId matched; // for a receive's wait in a merged trace, the send
    int rank, node;      // in a merged trace
    LIST(Shipment) shipments;
    // Work that has to wait, or that a flag cuts, is recorded at its call as `is_job`, and again in
    // pieces as it is done. A piece has no thread, follows what its job follows and what it meets,
    // and takes `busy` seconds to start. Whatever follows the job follows all of its pieces.
    bool is_job;
    OperationId job;   // of a piece
    bool by_luck;      // its remote stamps order it on this run only
    bool is_whole;     // a piece that stands for the work which its job describes
    bool in_pieces;    // in a merged trace, a job that is timed piece by piece
    bool is_contested; // for a while, in a merged trace: its wait for an event orders nothing
    // See completion.h. A quiet or a fence covers the transfers that the operation follows.
    LIST(OpenTransfer) open;
    Sides quiets, fences;
    uint64_t signalled; // a bit for each rank in whose memory it sets a flag
    LIST(SignalUse) signals;
    bool is_overtaken; // for a while, in a merged trace: its signals bring no puts of their own
    // A buffered send takes so many bytes of an attached buffer of that size.
    uint32_t buffered_bytes, attached_bytes;
} Operation;

typedef enum {
    SEVERITY_WARNING,
    SEVERITY_DOUBT, // shown as a warning: the run was checked in part, so it cannot be called clean
    SEVERITY_ERROR,
    SEVERITY_UNSUPPORTED, // the simulator's shortcoming, not the program's
    SEVERITIES
} Severity;

typedef struct {
    Site site;
    const char *note;
} Location;

typedef struct {
    const char *kind;
    Severity severity;
    const char *message, *advice;
    int location_count;
    Location locations[FINDING_LOCATIONS];
    int thread;    // the thread_order of the one that made it
    bool distinct; // is no repeat, even if another of its kind starts at the same line
    bool is_cause; // of the run's other errors, very likely, so it is shown first
} Finding;

// An executable or shared library, loaded at [start, end) with its addresses shifted by `bias`.
typedef struct {
    const char *path;
    uint64_t start, end, bias;
    int process; // in a merged trace
} LoadedObject;

#define TRACE_SUFFIX ".trace"

extern const char *const memory_kind_names[MEMORY_KINDS];
extern const char *const operation_kind_names[OPERATION_KINDS];
extern const char *const route_names[ROUTES];
extern const char *const severity_names[SEVERITIES];

void operation_free(Operation *operation);

#endif
