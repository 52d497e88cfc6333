// Which kernels add nothing to the result, in made-up traces of one GPU.
#include "grader/run/spare_kernels.h"
#include "support/tests/scratch.h"
#include "support/text.h"

enum { ON_HOST, U, NEXT, RESIDUAL, BUFFERS };
enum { ROW = 64, FIELD = 32 * ROW };

static Trace trace;

static void add(OperationKind kind, uint32_t from, uint64_t read, uint32_t to, uint64_t written) {
    Operation operation = {.id = (OperationId)trace.operations.count + 1, .kind = kind};
    PUSH(operation.footprints, {.buffer = from, .bytes = read});
    byte_ranges_add(&LAST(operation.footprints).ranges, 0, read);
    PUSH(operation.footprints, {.buffer = to, .write = true, .bytes = written});
    byte_ranges_add(&LAST(operation.footprints).ranges, 0, written);
    PUSH(trace.operations, operation);
}

// u and d: upload and download the field. s: sweep. c: copy it by a kernel, and leave the copy.
// h: download a halo. e: compute an edge, and download it.
// r: find the residual in a kernel of its own, and download it.
static void make_trace(const char *steps) {
    trace = (Trace){0};
    for (uint32_t id = 0; id < BUFFERS; id++)
        PUSH(trace.buffers, {id, id == ON_HOST ? MEMORY_PAGEABLE : MEMORY_DEVICE, .size = FIELD});
    uint32_t now = U;
    for (const char *step = steps; *step; step++) {
        if (*step == 'u')
            add(OPERATION_COPY, ON_HOST, FIELD, now, FIELD);
        if (*step == 'd')
            add(OPERATION_COPY, now, FIELD, ON_HOST, FIELD);
        if (*step == 'h')
            add(OPERATION_COPY, now, ROW, ON_HOST, ROW);
        if (*step == 's' || *step == 'c')
            add(OPERATION_KERNEL, now, FIELD, U + NEXT - now, FIELD);
        if (*step == 'e') {
            add(OPERATION_KERNEL, now, ROW, U + NEXT - now, ROW);
            add(OPERATION_COPY, U + NEXT - now, ROW, ON_HOST, ROW);
        }
        if (*step == 's')
            now = U + NEXT - now;
        if (*step == 'r') {
            add(OPERATION_KERNEL, now, FIELD, RESIDUAL, sizeof(float));
            add(OPERATION_COPY, RESIDUAL, sizeof(float), ON_HOST, sizeof(float));
        }
    }
}

// A character for each kernel: - if it is spare.
static const struct {
    const char *steps, *kernels;
} programs[] = {{"ushshsrd", "++++"},  {"uccssd", "--++"},         {"ussccd", "++--"},
                {"ushshussd", "--++"}, {"ussrussd", "--+++"},      {"usdusd", "++"},
                {"uss", "++"},         {"uesesuesesd", "----++++"}};

START_TEST(a_kernel_is_spare_unless_its_results_are_used) {
    make_trace(programs[_i].steps);
    bool *spare = find_spare_kernels(&trace);
    Text found = {0};
    FOR_EACH (operation, trace.operations)
        if (operation->kind == OPERATION_KERNEL)
            text_add(&found, "%c", is_spare(spare, operation) ? '-' : '+');
    ck_assert_str_eq(text_string(&found), programs[_i].kernels);
    text_free(&found);
    free(spare);
    trace_free(&trace);
}
END_TEST

Suite *test_suite(void) {
    TCase *tests = scratch_case();
    tcase_add_loop_test(tests, a_kernel_is_spare_unless_its_results_are_used, 0,
                        COUNT_OF(programs));
    return suite_of("spare-kernels", tests);
}
