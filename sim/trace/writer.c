#include "sim/trace/writer.h"

#include "support/text.h"

#include <fcntl.h>
#include <jansson.h>
#include <sys/uio.h>
#include <unistd.h>

static int descriptor = -1;
static size_t bytes_written;
static bool full;

// Only the dying thread uses the reserve: the others would soon exhaust it.
static _Thread_local bool avoiding_heap;

static void *reserve_allocate(size_t size) {
    static _Alignas(16) char reserve[1 << 16];
    static size_t used;
    if (!avoiding_heap)
        return malloc(size);
    size = round_up(size, 16);
    if (size > sizeof reserve - used)
        return NULL;
    used += size;
    return reserve + used - size;
}

static void reserve_free(void *memory) {
    if (!avoiding_heap)
        free(memory);
}

void trace_avoid_heap(void) {
    avoiding_heap = true;
    json_set_alloc_funcs(reserve_allocate, reserve_free);
}

// False if the record would take the file past `limit`, or the disk refuses it.
static bool write_within(json_t *record, size_t limit) {
    char small[4096];
    size_t length = json_dumpb(record, small, sizeof small, JSON_COMPACT);
    bool fits = length > 0 && bytes_written + length < limit;
    char *large = fits && length > sizeof small ? allocate(length, 1) : NULL;
    if (large)
        json_dumpb(record, large, length, JSON_COMPACT);
    struct iovec line[] = {{large ? large : small, length}, {"\n", 1}};
    bool written = fits && descriptor >= 0 && writev(descriptor, line, 2) == (ssize_t)length + 1;
    bytes_written += written ? length + 1 : 0;
    free(large);
    json_decref(record);
    return written;
}

static void write_record(json_t *record) {
    write_within(record, SIZE_MAX);
}

static bool has_room(void) {
    return descriptor >= 0 && !full;
}

// Later records refer to earlier ones, so after one is left out, all are.
static void write_unless_full(json_t *record) {
    full = !write_within(record, TRACE_MOST_BYTES);
    if (full)
        write_record(json_pack("{ss}", "type", "full"));
}

// JSON strings must be UTF-8, and a file's name need not be.
static json_t *string(const char *text) {
    json_t *valid = json_string(text ? text : "");
    if (valid)
        return valid;
    char ascii[1024] = "";
    for (size_t i = 0; text && text[i] && i + 1 < sizeof ascii; i++)
        ascii[i] = (char)((unsigned char)text[i] < 0x80 ? text[i] : '?');
    return json_string(ascii);
}

static json_t *site_json(const Site *site) {
    if (site->file)
        return json_pack("{so si}", "file", string(site->file), "line", site->line);
    json_t *frames = json_array();
    for (int i = 0; i < site->frame_count; i++)
        json_array_append_new(frames, json_integer((json_int_t)site->frames[i]));
    return frames;
}

bool trace_open(const char *folder, int rank) {
    if (descriptor >= 0)
        close(descriptor);
    char *path = format_string("%s/%d-XXXXXX.jsonl", folder, (int)getpid());
    descriptor = mkostemps(path, sizeof ".jsonl" - 1, O_APPEND | O_CLOEXEC);
    free(path);
    bytes_written = 0;
    full = false;
    write_record(json_pack("{ss si si}", "type", "start", "format", TRACE_FORMAT, "rank", rank));
    return descriptor >= 0;
}

bool trace_is_open(void) {
    return descriptor >= 0;
}

void trace_write_object(const LoadedObject *object) {
    write_record(json_pack("{ss so sI sI sI}", "type", "object", "path", string(object->path),
                           "start", (json_int_t)object->start, "end", (json_int_t)object->end,
                           "bias", (json_int_t)object->bias));
}

void trace_write_buffer(const Buffer *buffer) {
    if (has_room())
        write_unless_full(json_pack("{ss sI ss si sI sI so}", "type", "buffer", "id",
                                    (json_int_t)buffer->id, "kind", memory_kind_names[buffer->kind],
                                    "device", buffer->device, "address",
                                    (json_int_t)buffer->address, "size", (json_int_t)buffer->size,
                                    "site", site_json(&buffer->site)));
}

static json_t *range_json(ByteRange range) {
    return json_pack("[IIII]", (json_int_t)range.offset, (json_int_t)range.length,
                     (json_int_t)range.stride, (json_int_t)range.count);
}

static json_t *footprint_json(const Footprint *footprint) {
    json_t *ranges = json_array();
    bool exact = footprint->ranges.count <= TRACE_MOST_RANGES;
    if (exact) {
        FOR_EACH (range, footprint->ranges)
            json_array_append_new(ranges, range_json(*range));
    } else {
        ByteRange last = LAST(footprint->ranges);
        uint64_t start = footprint->ranges.items[0].offset;
        uint64_t end = last.offset + last.stride * (last.count - 1) + last.length;
        json_array_append_new(ranges, range_json((ByteRange){start, end - start, 0, 1}));
    }
    return json_pack("{sI sb sb sI so sb sI}", "buffer", (json_int_t)footprint->buffer, "write",
                     footprint->write, "exact", exact, "bytes", (json_int_t)footprint->bytes,
                     "ranges", ranges, "atomic", footprint->atomic, "code",
                     (json_int_t)footprint->code);
}

void trace_write_operation(const Operation *operation) {
    if (!has_room())
        return;
    json_t *after = json_array(), *footprints = json_array(), *traffic = json_array();
    FOR_EACH (id, operation->after)
        json_array_append_new(after, json_integer(*id));
    json_t *remote = json_array();
    FOR_EACH (stamp, operation->remote)
        json_array_append_new(remote, json_pack("[iI]", stamp->rank, (json_int_t)stamp->operation));
    FOR_EACH (footprint, operation->footprints)
        json_array_append_new(footprints, footprint_json(footprint));
    FOR_EACH (line, operation->traffic)
        json_array_append_new(traffic,
                              json_pack("[oibII]", string(line->file), line->line, line->write,
                                        (json_int_t)line->bytes, (json_int_t)line->sectors));
    write_unless_full(json_pack(
        "{ss sI ss so so si si si so sf sf ss so so si so sI}", "type", "operation", "id",
        (json_int_t)operation->id, "kind", operation_kind_names[operation->kind], "name",
        string(operation->name), "site", site_json(&operation->site), "thread", operation->thread,
        "device", operation->device, "stream", operation->stream, "after", after, "start",
        operation->start, "end", operation->end, "route", route_names[operation->route],
        "footprints", footprints, "traffic", traffic, "team", operation->team_thread, "remote",
        remote, "request", (json_int_t)operation->request));
}

void trace_write_finding(const Finding *finding) {
    json_t *locations = json_array();
    for (int i = 0; i < finding->location_count; i++)
        json_array_append_new(locations,
                              json_pack("{so so}", "site", site_json(&finding->locations[i].site),
                                        "note", string(finding->locations[i].note)));
    write_record(json_pack("{ss ss ss so so so}", "type", "finding", "kind", finding->kind,
                           "severity", severity_names[finding->severity], "message",
                           string(finding->message), "advice", string(finding->advice), "locations",
                           locations));
}

void trace_write_end(double simulated_seconds) {
    write_record(json_pack("{ss sf}", "type", "end", "seconds", simulated_seconds));
}
