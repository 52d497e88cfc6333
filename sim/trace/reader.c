#include "sim/trace/reader.h"

#include "sim/machine/machine.h"
#include "support/text.h"

#include <dirent.h>
#include <errno.h>
#include <jansson.h>

static const char *keep(Trace *trace, const char *string) {
    return arena_string(&trace->strings, string, strlen(string));
}

// The position of `name` among `names`, or -1.
static int position(const char *name, const char *const *names, int count) {
    for (int i = 0; i < count; i++)
        if (equal(name, names[i]))
            return i;
    return -1;
}

static bool is_device(int device) {
    return device >= 0 && device < MOST_GPUS;
}

static bool read_site(Trace *trace, json_t *json, Site *site) {
    if (json_is_array(json)) {
        for (size_t i = 0; i < json_array_size(json) && i < SITE_FRAMES; i++)
            site->frames[site->frame_count++] =
                (uint64_t)json_integer_value(json_array_get(json, i));
        return true;
    }
    const char *file;
    if (json_unpack(json, "{ss si}", "file", &file, "line", &site->line))
        return false;
    site->file = keep(trace, file);
    return true;
}

static bool read_start(Trace *trace, json_t *record) {
    int format;
    return !json_unpack(record, "{si si}", "format", &format, "rank", &trace->rank) &&
           format == TRACE_FORMAT && trace->rank >= 0 && trace->rank < MOST_RANKS;
}

static bool read_object(Trace *trace, json_t *record) {
    const char *path;
    json_int_t start, end, bias;
    if (json_unpack(record, "{ss sI sI sI}", "path", &path, "start", &start, "end", &end, "bias",
                    &bias))
        return false;
    PUSH(trace->objects, {keep(trace, path), (uint64_t)start, (uint64_t)end, (uint64_t)bias, 0});
    return true;
}

static bool read_buffer(Trace *trace, json_t *record) {
    Buffer buffer = {.id = (uint32_t)trace->buffers.count};
    const char *kind_name;
    json_int_t id, address, size;
    json_t *site;
    if (json_unpack(record, "{sI ss si sI sI so}", "id", &id, "kind", &kind_name, "device",
                    &buffer.device, "address", &address, "size", &size, "site", &site))
        return false;
    int kind = position(kind_name, memory_kind_names, MEMORY_KINDS);
    if (id != buffer.id || kind < 0 || !is_device(buffer.device) ||
        !read_site(trace, site, &buffer.site))
        return false;
    buffer.kind = (MemoryKind)kind;
    buffer.address = (uint64_t)address;
    buffer.size = (uint64_t)size;
    PUSH(trace->buffers, buffer);
    return true;
}

static bool read_footprint(Trace *trace, json_t *json, Operation *operation) {
    json_int_t buffer, bytes, code;
    int write, exact, atomic;
    json_t *ranges;
    if (json_unpack(json, "{sI sb sb sI so sb sI}", "buffer", &buffer, "write", &write, "exact",
                    &exact, "bytes", &bytes, "ranges", &ranges, "atomic", &atomic, "code", &code) ||
        (uint64_t)buffer >= trace->buffers.count || json_array_size(ranges) == 0)
        return false;
    PUSH(operation->footprints,
         {(uint32_t)buffer, write, exact, (uint64_t)bytes, {0}, atomic, (uint64_t)code});
    for (size_t i = 0; i < json_array_size(ranges); i++) {
        json_int_t n[4];
        if (json_unpack(json_array_get(ranges, i), "[IIII]", &n[0], &n[1], &n[2], &n[3]))
            return false;
        PUSH(LAST(operation->footprints).ranges,
             {(uint64_t)n[0], (uint64_t)n[1], (uint64_t)n[2], (uint64_t)n[3]});
    }
    return true;
}

static bool read_traffic(Trace *trace, json_t *json, Operation *operation) {
    const char *file;
    int line, write;
    json_int_t bytes, sectors;
    if (json_unpack(json, "[sibII]", &file, &line, &write, &bytes, &sectors))
        return false;
    PUSH(operation->traffic, {keep(trace, file), line, write, (uint64_t)bytes, (uint64_t)sectors});
    return true;
}

static bool read_after(Trace *trace, json_t *json, Operation *operation) {
    json_int_t id = json_integer_value(json);
    PUSH(operation->after, (OperationId)id);
    return id >= 1 && (uint64_t)id <= trace->operations.count;
}

static bool read_remote(Trace *trace, json_t *json, Operation *operation) {
    (void)trace;
    int rank;
    json_int_t id;
    if (json_unpack(json, "[iI]", &rank, &id))
        return false;
    PUSH(operation->remote, {.rank = rank, .operation = (OperationId)id});
    return true;
}

static bool read_each(Trace *trace, json_t *record, const char *key, Operation *operation,
                      bool (*read)(Trace *, json_t *, Operation *)) {
    json_t *array = json_object_get(record, key);
    for (size_t i = 0; i < json_array_size(array); i++)
        if (!read(trace, json_array_get(array, i), operation))
            return false;
    return true;
}

static bool unpack_operation(Trace *trace, json_t *record, Operation *operation) {
    const char *kind_name, *name, *route_name;
    json_int_t id, request;
    json_t *site;
    if (json_unpack(record, "{sI ss ss so si si si sF sF ss si sI}", "id", &id, "kind", &kind_name,
                    "name", &name, "site", &site, "thread", &operation->thread, "device",
                    &operation->device, "stream", &operation->stream, "start", &operation->start,
                    "end", &operation->end, "route", &route_name, "team", &operation->team_thread,
                    "request", &request))
        return false;
    int kind = position(kind_name, operation_kind_names, OPERATION_KINDS);
    int route = position(route_name, route_names, ROUTES);
    if (id != operation->id || kind < 0 || route < 0 || !is_device(operation->device) ||
        request < 0 || request >= id)
        return false;
    operation->request = (OperationId)request;
    operation->kind = (OperationKind)kind;
    operation->route = (Route)route;
    operation->name = keep(trace, name);
    return read_site(trace, site, &operation->site) &&
           read_each(trace, record, "after", operation, read_after) &&
           read_each(trace, record, "remote", operation, read_remote) &&
           read_each(trace, record, "footprints", operation, read_footprint) &&
           read_each(trace, record, "traffic", operation, read_traffic) &&
           (kind != OPERATION_COPY || operation->footprints.count == 2);
}

static bool read_operation(Trace *trace, json_t *record) {
    Operation operation = {.id = (OperationId)trace->operations.count + 1};
    if (!unpack_operation(trace, record, &operation)) {
        operation_free(&operation);
        return false;
    }
    PUSH(trace->operations, operation);
    trace->unended = true;
    if (operation.end > trace->seconds)
        trace->seconds = operation.end;
    return true;
}

static bool read_finding(Trace *trace, json_t *record) {
    const char *kind, *severity_name, *message, *advice, *note;
    json_t *locations, *site;
    if (json_unpack(record, "{ss ss ss ss so}", "kind", &kind, "severity", &severity_name,
                    "message", &message, "advice", &advice, "locations", &locations))
        return false;
    int severity = position(severity_name, severity_names, SEVERITIES);
    if (severity < 0 || json_array_size(locations) > FINDING_LOCATIONS)
        return false;
    Finding finding = {.kind = keep(trace, kind),
                       .severity = (Severity)severity,
                       .message = keep(trace, message),
                       .advice = keep(trace, advice)};
    for (size_t i = 0; i < json_array_size(locations); i++) {
        Location *location = &finding.locations[finding.location_count++];
        if (json_unpack(json_array_get(locations, i), "{so ss}", "site", &site, "note", &note) ||
            !read_site(trace, site, &location->site))
            return false;
        location->note = keep(trace, note);
    }
    PUSH(trace->findings, finding);
    return true;
}

static bool read_full(Trace *trace, json_t *record) {
    (void)record;
    return trace->full = true;
}

static bool read_end(Trace *trace, json_t *record) {
    trace->unended = false;
    return !json_unpack(record, "{sF}", "seconds", &trace->seconds);
}

static bool read_line(Trace *trace, const char *line, size_t length) {
    static const struct {
        const char *type;
        bool (*read)(Trace *, json_t *);
    } readers[] = {{"operation", read_operation},
                   {"buffer", read_buffer},
                   {"finding", read_finding},
                   {"object", read_object},
                   {"start", read_start},
                   {"full", read_full},
                   {"end", read_end}};
    json_t *record = json_loadb(line, length, 0, NULL);
    const char *type = json_string_value(json_object_get(record, "type"));
    bool read = false;
    for (size_t i = 0; type && i < COUNT_OF(readers); i++)
        if (equal(type, readers[i].type))
            read = readers[i].read(trace, record);
    json_decref(record);
    return read;
}

static char *read_file(Trace *trace, const char *path) {
    PUSH(trace->buffers, {.kind = MEMORY_PAGEABLE});
    Text text = {0};
    char *error = NULL;
    if (!text_read_file(&text, path, 2 * (size_t)TRACE_MOST_BYTES))
        error = format_string("the trace cannot be read: %s", strerror(errno));
    // A last line without its newline is one that the process was killed while writing.
    const char *line = text_string(&text), *limit = line + text.length, *end;
    for (int number = 1; !error && (end = memchr(line, '\n', (size_t)(limit - line))); number++) {
        if (!read_line(trace, line, (size_t)(end - line)))
            error = format_string("line %d of the trace is damaged", number);
        line = end + 1;
    }
    text_free(&text);
    return error;
}

static int is_trace(const struct dirent *entry) {
    return ends_with(entry->d_name, ".jsonl");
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

void trace_free(Trace *trace) {
    FOR_EACH (operation, trace->operations)
        operation_free(operation);
    LIST_FREE(trace->operations);
    LIST_FREE(trace->objects);
    LIST_FREE(trace->buffers);
    LIST_FREE(trace->findings);
    arena_free(&trace->strings);
}

void traces_free(Traces *traces) {
    FOR_EACH (trace, *traces)
        trace_free(trace);
    LIST_FREE(*traces);
}
