// Writing traces and reading them back, whole and damaged.
#include "sim/machine/machine.h"
#include "sim/trace/reader.h"
#include "sim/trace/writer.h"
#include "support/tests/random.h"
#include "support/tests/scratch.h"
#include "support/text.h"

#include <glob.h>

static const Site stack = {.frame_count = 2, .frames = {0x1234, UINT64_MAX}};
static const ByteRange rows = {8, 4, 16, 3};
static const Finding finding = {.kind = "kind",
                                .severity = SEVERITY_ERROR,
                                .message = "a \"quoted\"\nmessage",
                                .location_count = 1,
                                .locations = {{{.file = "caf\xe9.cu", .line = 9}, "note"}}};

static void write_operation(OperationId id, const char *name, size_t ranges) {
    Operation operation = {.id = id,
                           .kind = OPERATION_KERNEL,
                           .name = name,
                           .site = stack,
                           .thread = 2,
                           .device = 3,
                           .stream = 4,
                           .start = 0.1,
                           .end = 1.0 / 3,
                           .route = ROUTE_PEER};
    if (id > 1)
        PUSH(operation.after, id - 1);
    PUSH(operation.traffic, {"k.cu", 5, true, 64, 2});
    PUSH(operation.footprints, {.buffer = 1, .write = true, .bytes = 12 * ranges});
    for (size_t i = 0; i < ranges; i++)
        PUSH(LAST(operation.footprints).ranges,
             {rows.offset + 100 * i, rows.length, rows.stride, rows.count});
    trace_write_operation(&operation);
    operation_free(&operation);
}

static void write_sample(int rank) {
    ck_assert(trace_open(".", rank));
    trace_write_object(&(LoadedObject){"/bin/program", 10, 20, 5, 0});
    trace_write_buffer(&(Buffer){1, MEMORY_DEVICE, 3, 1ULL << 45, 1ULL << 36, stack, 0});
    write_operation(1, "first", 1);
    write_operation(2, "second", 1);
    trace_write_finding(&finding);
}

static Traces read_back(void) {
    Traces traces = {0};
    const char *error = traces_read(&traces, ".");
    ck_assert_msg(!error && traces.count > 0, "%s", error ? error : "no trace");
    return traces;
}

START_TEST(every_field_comes_back) {
    write_sample(7);
    trace_write_end(2.5);
    Traces traces = read_back();
    const Trace *trace = traces.items;
    ck_assert(trace->rank == 7 && trace->seconds == 2.5 && !trace->full);
    const LoadedObject *object = trace->objects.items;
    ck_assert(equal(object->path, "/bin/program") && object->start == 10 && object->end == 20 &&
              object->bias == 5);
    const Buffer *buffer = &trace->buffers.items[1];
    ck_assert(buffer->kind == MEMORY_DEVICE && buffer->device == 3 &&
              buffer->address == 1ULL << 45 && buffer->size == 1ULL << 36);

    const Operation *operation = &trace->operations.items[1];
    ck_assert(operation->kind == OPERATION_KERNEL && equal(operation->name, "second"));
    ck_assert(operation->thread == 2 && operation->device == 3 && operation->stream == 4);
    ck_assert(operation->start == 0.1 && operation->end == 1.0 / 3);
    ck_assert(operation->route == ROUTE_PEER && operation->site.frame_count == 2);
    ck_assert_mem_eq(operation->site.frames, stack.frames, sizeof stack.frames);
    ck_assert(operation->after.count == 1 && operation->after.items[0] == 1);
    const Footprint *footprint = operation->footprints.items;
    ck_assert(footprint->buffer == 1 && footprint->write && footprint->exact &&
              footprint->bytes == 12);
    ck_assert_mem_eq(footprint->ranges.items, &rows, sizeof rows);
    const Traffic *traffic = operation->traffic.items;
    ck_assert(equal(traffic->file, "k.cu") && traffic->line == 5 && traffic->write &&
              traffic->bytes == 64 && traffic->sectors == 2);

    const Finding *found = trace->findings.items;
    ck_assert(equal(found->kind, "kind") && found->severity == SEVERITY_ERROR);
    ck_assert(equal(found->message, finding.message) && equal(found->advice, ""));
    ck_assert(found->location_count == 1 && found->locations[0].site.line == 9);
    ck_assert_str_eq(found->locations[0].site.file, "caf?.cu");
    traces_free(&traces);
}
END_TEST

START_TEST(processes_come_in_order_of_rank) {
    for (int i = 0; i < 6; i++)
        write_sample(i * 5 % 6);
    Traces traces = read_back();
    ck_assert_uint_eq(traces.count, 6);
    for (int i = 0; i < 6; i++)
        ck_assert_int_eq(traces.items[i].rank, i);
    traces_free(&traces);
}
END_TEST

START_TEST(a_scattered_footprint_is_widened) {
    write_sample(0);
    write_operation(3, "scatter", TRACE_MOST_RANGES + 1);
    Traces traces = read_back();
    const Footprint *footprint = LAST(traces.items[0].operations).footprints.items;
    ck_assert(!footprint->exact && footprint->ranges.count == 1);
    ck_assert_uint_eq(footprint->ranges.items[0].offset, 8);
    ck_assert_uint_eq(footprint->ranges.items[0].length, 100 * TRACE_MOST_RANGES + 36);
    traces_free(&traces);
}
END_TEST

START_TEST(a_full_trace_still_takes_findings) {
    write_sample(0);
    char *name = memset(allocate(TRACE_MOST_BYTES + 1, 1), 'x', TRACE_MOST_BYTES);
    write_operation(3, name, 1);
    write_operation(4, "follows the one left out", 1);
    trace_write_finding(&finding);
    Traces traces = read_back();
    ck_assert(traces.items[0].full);
    ck_assert_uint_eq(traces.items[0].operations.count, 2);
    ck_assert_uint_eq(traces.items[0].findings.count, 2);
    traces_free(&traces);
    free(name);
}
END_TEST

// Leaves no file behind.
static Text sample_text(void) {
    write_sample(0);
    glob_t found;
    Text text = {0};
    ck_assert_int_eq(glob("*.jsonl", 0, NULL, &found), 0);
    ck_assert(text_read_file(&text, found.gl_pathv[0], 1 << 20));
    remove(found.gl_pathv[0]);
    globfree(&found);
    return text;
}

static const struct {
    const char *good, *bad;
    int line;
} damage[] = {
    {"\"format\":1", "\"format\":2", 1},
    {"\"type\":\"object\"", "\"type\":\"OBJECT\"", 2},
    {"\"id\":1", "\"id\":5", 3},
    {"\"device\":3,", "\"device\":-3,", 3},
    {"\"buffer\":1", "\"buffer\":2", 4},
    {"\"kernel\"", "\"copy\"", 4},
    {"\"route\":\"peer\"", "\"route\":1", 4},
    {"[[8,4,16,3]]", "[]", 4},
    {"\"after\":[1]", "\"after\":[2]", 5},
    {"\"after\":[1]", "\"after\":[0]", 5},
    {"\"error\"", "\"fatal\"", 6},
    {"\"line\":9", "\"line\":", 6},
};

START_TEST(damage_is_refused_with_its_line) {
    Text text = sample_text();
    const char *at = strstr(text.bytes, damage[_i].good);
    ck_assert_ptr_nonnull(at);
    char *damaged = format_string("%.*s%s%s", (int)(at - text.bytes), text.bytes, damage[_i].bad,
                                  at + strlen(damage[_i].good));
    write_file("1.jsonl", damaged, strlen(damaged));
    Traces traces = {0};
    char *error = traces_read(&traces, ".");
    Phrase expected = phrase("line %d of the trace is damaged", damage[_i].line);
    ck_assert_pstr_eq(error, expected.text);
    traces_free(&traces);
    free(error);
    free(damaged);
    text_free(&text);
}
END_TEST

START_TEST(an_unfinished_last_line_is_no_damage) {
    Text text = sample_text();
    write_file("1.jsonl", text.bytes, text.length - 10);
    Traces traces = read_back();
    ck_assert(traces.items[0].operations.count == 2 && traces.items[0].findings.count == 0);
    ck_assert(traces.items[0].seconds == 1.0 / 3);
    traces_free(&traces);
    text_free(&text);
}
END_TEST

static void check_indexes(const Trace *trace) {
    FOR_EACH (operation, trace->operations) {
        ck_assert(operation->device >= 0 && operation->device < MOST_GPUS);
        FOR_EACH (id, operation->after)
            ck_assert(*id >= 1 && *id < operation->id);
        FOR_EACH (footprint, operation->footprints)
            ck_assert(footprint->buffer < trace->buffers.count);
    }
}

START_TEST(whatever_is_read_is_safe_to_index_by) {
    Text text = sample_text();
    uint64_t state = 1;
    for (size_t at = 0; at < text.length; at++) {
        static const char scribbles[] = "02799-\"[\n\xff";
        char kept = text.bytes[at];
        text.bytes[at] = scribbles[random_below(&state, sizeof scribbles)];
        write_file("1.jsonl", text.bytes, text.length);
        text.bytes[at] = kept;
        Traces traces = {0};
        free(traces_read(&traces, "."));
        FOR_EACH (trace, traces)
            check_indexes(trace);
        traces_free(&traces);
    }
    text_free(&text);
}
END_TEST

Suite *test_suite(void) {
    TCase *tests = scratch_case();
    tcase_add_test(tests, every_field_comes_back);
    tcase_add_test(tests, processes_come_in_order_of_rank);
    tcase_add_test(tests, a_scattered_footprint_is_widened);
    tcase_add_test(tests, a_full_trace_still_takes_findings);
    tcase_add_loop_test(tests, damage_is_refused_with_its_line, 0, COUNT_OF(damage));
    tcase_add_test(tests, an_unfinished_last_line_is_no_damage);
    tcase_add_test(tests, whatever_is_read_is_safe_to_index_by);
    return suite_of("trace files", tests);
}
