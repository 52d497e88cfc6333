// What a program did on the simulated machine: its memory, its operations, what orders them, the
// bytes they touched, and its mistakes. Each process writes one file of JSON lines (writer.h);
// whoever started it reads them afterwards (reader.h).
#ifndef HALOLAB_SIM_TRACE_H
#define HALOLAB_SIM_TRACE_H

#include "sim/trace/byte_range.h"

#include <stdbool.h>

// How the simulator in a program learns what to do.
#define TRACE_FOLDER_VARIABLE "HALOLAB_SIM_TRACE"
#define MACHINE_VARIABLE "HALOLAB_SIM_MACHINE"
#define SKIP_KERNELS_VARIABLE "HALOLAB_SIM_SKIP_KERNELS"

enum {
    TRACE_FORMAT = 1,
    // Past this size a process records findings only.
    TRACE_MOST_BYTES = 32 << 20,
    // A footprint with more ranges is widened to one, and marked as inexact.
    TRACE_MOST_RANGES = 4096,
    SITE_FRAMES = 10,
    FINDING_LOCATIONS = 3,
    HOST = -1, // in place of a device or stream
};

// A place in the program: a line of a kernel, or a host call stack, which source_lines.h turns
// into a line when one is wanted.
typedef struct {
    const char *file;
    int line;
    int frame_count;
    uint64_t frames[SITE_FRAMES]; // innermost first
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

// Buffer 0 stands for all pageable memory, and starts at address 0.
typedef struct {
    uint32_t id;
    MemoryKind kind;
    int device; // the one that was current, for memory that is not on a device
    uint64_t address, size;
    Site site;
} Buffer;

typedef struct {
    uint32_t buffer;
    bool write, exact;
    uint64_t bytes; // distinct ones
    ByteRanges ranges;
} Footprint;

// What the loads or stores of one line of a kernel asked for, and the 32-byte sectors that moved.
typedef struct {
    const char *file;
    int line;
    bool write;
    uint64_t bytes, sectors;
} Traffic;

typedef enum {
    OPERATION_KERNEL,
    OPERATION_COPY, // its first footprint is the source, its second the destination
    OPERATION_FILL,
    OPERATION_CALLBACK,
    OPERATION_ORDER, // no work: recording an event, waiting for one, or joining many streams
    OPERATION_WAIT,  // a host thread waits
    OPERATION_MARK,  // the program names the phase that follows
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

typedef uint32_t OperationId; // counts from 1, in the order of the calls; 0 is none

typedef struct {
    OperationId id;
    OperationKind kind;
    const char *name; // of the kernel, the call or the phase
    Site site;
    int thread, device, stream;
    LIST(OperationId) after; // earlier operations that are sure to finish before this one starts
    double start, end;       // simulated seconds
    Route route;
    LIST(Footprint) footprints;
    LIST(Traffic) traffic;
} Operation;

typedef enum {
    SEVERITY_WARNING,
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
} Finding;

// An executable or shared library, loaded at [start, end) with its addresses shifted by `bias`.
typedef struct {
    const char *path;
    uint64_t start, end, bias;
} LoadedObject;

extern const char *const memory_kind_names[MEMORY_KINDS];
extern const char *const operation_kind_names[OPERATION_KINDS];
extern const char *const route_names[ROUTES];
extern const char *const severity_names[SEVERITIES];

void operation_free(Operation *operation);

#endif
