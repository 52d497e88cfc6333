#include "sim/trace/reader.h"

#include "sim/machine/machine.h"
#include "sim/trace/records.h"
#include "support/text.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>

static void read_start(Trace *trace, Coder *coder) {
    int format = code_int(coder, 0), rank = code_int(coder, 0);
    coder->failed |= format != TRACE_FORMAT || rank < 0 || rank >= MOST_RANKS;
    trace->rank = coder->failed ? 0 : rank;
}

static void read_lost(Trace *trace, Coder *coder) {
    read_start(trace, coder);
    trace->lost = true;
}

static void read_object(Trace *trace, Coder *coder) {
    PUSH(trace->objects, {0});
    code_object(coder, &LAST(trace->objects));
}

static void read_buffer(Trace *trace, Coder *coder) {
    Buffer buffer = {0};
    code_buffer(coder, &buffer);
    coder->failed |= buffer.id != trace->buffers.count;
    if (!coder->failed)
        PUSH(trace->buffers, buffer);
}

static bool is_stray_piece(const Operation *piece, const Operation *job) {
    return !job || !job->is_job || job->stream == HOST || piece->is_job || piece->request ||
           piece->queues.count > 0 || (job->kind != OPERATION_KERNEL && piece->footprints.count);
}

static void read_operation(Trace *trace, Coder *coder) {
    Operation operation = {.id = (OperationId)trace->operations.count + 1};
    code_operation(coder, &operation, trace->buffers.count);
    if (!coder->failed && operation.kind == OPERATION_PIECE)
        coder->failed = is_stray_piece(
            &operation, operation.job ? &trace->operations.items[operation.job - 1] : NULL);
    if (coder->failed)
        return operation_free(&operation);
    PUSH(trace->operations, operation);
    trace->unended = true;
    if (operation.end > trace->seconds)
        trace->seconds = operation.end;
}

static void read_finding(Trace *trace, Coder *coder) {
    Finding finding = {0};
    code_finding(coder, &finding);
    coder->failed |= trace->findings.count == TRACE_MOST_FINDINGS;
    if (!coder->failed)
        PUSH(trace->findings, finding);
}

static void read_full(Trace *trace, Coder *coder) {
    (void)coder;
    trace->full = trace->overflowed = true;
}

static void read_end(Trace *trace, Coder *coder) {
    trace->unended = false;
    trace->seconds = code_double(coder, 0);
}

typedef struct {
    FILE *file;
    uint8_t *record;
    size_t capacity, position;
    Coder coder;
} RecordReader;

// Leaves the coder after the record's type. False at the end of the file.
static bool next_record(RecordReader *reader, RecordType *type) {
    RecordLength length;
    if (reader->coder.failed || fread(&length, sizeof length, 1, reader->file) != 1 ||
        length > TRACE_MOST_BYTES)
        return false;
    if (length >= reader->capacity)
        reader->record = reallocate(reader->record, reader->capacity = length + 1);
    if (fread(reader->record, 1, length, reader->file) != length)
        return false; // the process was killed while writing it
    reader->position += sizeof length + length;
    reader->coder.at = reader->record;
    reader->coder.end = reader->record + length;
    *type = (RecordType)code_below(&reader->coder, 0, RECORD_TYPES);
    return true;
}

static void close_records(RecordReader *reader) {
    if (reader->file)
        fclose(reader->file);
    free(reader->record);
    LIST_FREE(reader->coder.numbered);
}

static char *read_file(Trace *trace, const char *path) {
    static void (*const readers[RECORD_TYPES])(Trace *, Coder *) = {
        [RECORD_START] = read_start,     [RECORD_OBJECT] = read_object,
        [RECORD_BUFFER] = read_buffer,   [RECORD_OPERATION] = read_operation,
        [RECORD_FINDING] = read_finding, [RECORD_FULL] = read_full,
        [RECORD_END] = read_end,         [RECORD_LOST] = read_lost};
    PUSH(trace->buffers, {.kind = MEMORY_PAGEABLE});
    trace->path = arena_format(&trace->strings, "%s", path);
    RecordReader reader = {fopen(path, "re"), .coder = {.reading = true, .arena = &trace->strings}};
    if (!reader.file)
        return format_string("the trace cannot be read: %s", strerror(errno));
    Coder *coder = &reader.coder;
    int number = 0;
    for (RecordType type; next_record(&reader, &type); number++) {
        if (type == RECORD_OPERATION && reader.position > TRACE_MOST_BYTES) {
            trace->full = trace->continues = trace->unended = true;
            continue;
        }
        readers[type](trace, coder);
        coder->failed |= coder->at != coder->end;
    }
    close_records(&reader);
    return coder->failed ? format_string("record %d of the trace is damaged", number) : NULL;
}

struct OperationReader {
    RecordReader records;
    OperationId last;
    size_t buffers;
};

OperationReader *operation_reader_open(const char *path, Arena *strings) {
    OperationReader *reader = NEW(OperationReader);
    reader->records =
        (RecordReader){fopen(path, "re"), .coder = {.reading = true, .arena = strings}};
    reader->buffers = 1;
    return reader;
}

bool operation_reader_next(OperationReader *reader, Operation *operation) {
    RecordType type;
    while (reader->records.file && next_record(&reader->records, &type)) {
        reader->buffers += type == RECORD_BUFFER;
        if (type != RECORD_OPERATION)
            continue;
        *operation = (Operation){.id = ++reader->last};
        code_operation(&reader->records.coder, operation, reader->buffers);
        if (!reader->records.coder.failed)
            return true;
        operation_free(operation);
    }
    return false;
}

void operation_reader_close(OperationReader *reader) {
    close_records(&reader->records);
    free(reader);
}

static int is_trace(const struct dirent *entry) {
    return ends_with(entry->d_name, TRACE_SUFFIX);
}

char *traces_read(Traces *traces, const char *folder) {
    struct dirent **entries;
    int count = scandir(folder, &entries, is_trace, versionsort);
    if (count < 0)
        return format_string("%s: %s", folder, strerror(errno));
    char *error = NULL;
    for (int i = 0; i < count; i++) {
        char *path = format_string("%s/%s", folder, entries[i]->d_name);
        Trace trace = {0};
        if (!error) {
            error = read_file(&trace, path);
            PUSH(*traces, trace);
            for (Trace *at = &LAST(*traces); at > traces->items && at[-1].rank > trace.rank; at--) {
                at[0] = at[-1];
                at[-1] = trace;
            }
        }
        free(path);
        free(entries[i]);
    }
    free(entries);
    return error;
}

bool trace_has_note(const Trace *trace, const char *name) {
    FOR_EACH (operation, trace->operations)
        if (operation->kind == OPERATION_NOTE && equal(operation->name, name))
            return true;
    return false;
}

void trace_free(Trace *trace) {
    FOR_EACH (operation, trace->operations)
        operation_free(operation);
    LIST_FREE(trace->operations);
    LIST_FREE(trace->objects);
    LIST_FREE(trace->buffers);
    LIST_FREE(trace->findings);
    LIST_FREE(trace->origins);
    arena_free(&trace->strings);
}

void traces_free(Traces *traces) {
    FOR_EACH (trace, *traces)
        trace_free(trace);
    LIST_FREE(*traces);
}
