// Reads the traces that a run left. They come from the user's process, which may have scribbled
// over its own memory, so every number that serves as an index is checked.
#ifndef HALOLAB_SIM_TRACE_READER_H
#define HALOLAB_SIM_TRACE_READER_H

#include "sim/trace/trace.h"

// Far more than the simulator lets a process report. Each takes a hundred times its bytes to hold.
enum { TRACE_MOST_FINDINGS = 2048 };

// One of the processes of a merged trace.
typedef struct {
    const char *path; // of its file
    int rank, node;
    uint32_t buffer_offset, buffer_count;
    bool has_operations;
} Origin;

typedef struct {
    int rank;
    const char *path;
    int processes, ranks; // in a merged trace
    double seconds;       // simulated
    bool full;            // operations are missing from the end
    bool continues;       // its file has more of them
    bool overflowed;      // its file lacks some too
    bool lost;            // a process stopped because it could not write its trace
    bool unended;         // a process did something, and did not exit normally
    LIST(LoadedObject) objects;
    LIST(Buffer) buffers;       // indexed by id
    LIST(Operation) operations; // indexed by id - 1
    LIST(Finding) findings;
    LIST(Origin) origins; // in a merged trace
    Arena strings;
} Trace;

// One for each process, ordered by rank and then by age.
typedef LIST(Trace) Traces;

// Returns NULL, or an error for the caller to free. Free the traces in either case.
char *traces_read(Traces *traces, const char *folder);
// Reads all of one file's operations, without keeping them. Their strings go to the arena.
typedef struct OperationReader OperationReader;
OperationReader *operation_reader_open(const char *path, Arena *strings);
// False at the end, which a damaged record is too.
bool operation_reader_next(OperationReader *reader, Operation *operation);
void operation_reader_close(OperationReader *reader);

bool trace_has_note(const Trace *trace, const char *name);

void traces_free(Traces *traces);
void trace_free(Trace *trace);

#endif
