// gcc's -fsanitize=bounds checks each index into an array whose size it knows, such as one on the
// stack or in a struct. For one that is outside, it calls the function here, in place of
// libubsan's.
#include "sim/runtime/base/call_stack.h"
#include "sim/runtime/base/finding.h"
#include "sim/runtime/base/this_thread.h"
#include "sim/runtime/queue/call.h"

#include <inttypes.h>

// The compiler lays these two out.
typedef struct {
    uint16_t kind;
    uint16_t info; // for an integer: twice the logarithm of its bits, plus 1 if it is signed
    char name[];   // in quotes
} CheckedType;

typedef struct {
    const char *file;
    uint32_t line, column;
    const CheckedType *array, *index;
} IndexCheck;

static int64_t index_value(const CheckedType *type, uintptr_t given) {
    int bits = 1 << (type->info / 2);
    if (bits > 64)
        return *(const int64_t *)given; // too wide for a register, so it comes by address
    bool is_signed = type->info % 2;
    return is_signed ? (int64_t)(given << (64 - bits)) >> (64 - bits) : (int64_t)given;
}

static void report_index(const IndexCheck *check, int64_t index) {
    Finding finding = {.kind = "out-of-bounds",
                       .severity = SEVERITY_ERROR,
                       .is_cause = true,
                       .advice = index < 0 ? "Can the index be negative?"
                                           : "Does a loop go one too far? Or is the array too "
                                             "small for this problem?"};
    locate(&finding, program_stack(), "here");
    report(&finding, "host code uses element %" PRId64 " of an array of type %s", index,
           check->array->name);
}

void __ubsan_handle_out_of_bounds(IndexCheck *check, uintptr_t index) {
    // A loop may go on for long, so the column marks a check that has been reported.
    if (__atomic_exchange_n(&check->column, UINT32_MAX, __ATOMIC_RELAXED) == UINT32_MAX)
        return;
    if (this_thread.in_callback) // which may enter no call
        return report_index(check, index_value(check->index, index));
    ENTER_ANYWAY("host code");
    if (entered == cudaSuccess)
        report_index(check, index_value(check->index, index));
}
