#include "sim/runtime/queue/callback_data.h"

#include "sim/runtime/base/finding.h"
#include "sim/runtime/base/own_lock.h"
#include "sim/runtime/queue/call.h"
#include "sim/runtime/queue/lent_frames.h"

// Each free looks through the graphs' pointers.
enum { MOST_KEPT = 64 };

typedef struct {
    const void *data;
    Site lent_at;
    const void *ended_at; // or NULL
    bool is_local;
} Loan;

static mtx_t lock;
static Loan loans[MOST_KEPT];
static size_t loans_made;

static void end_loans(const void *code, uintptr_t start, uintptr_t end, bool is_local) {
    if (__atomic_load_n(&loans_made, __ATOMIC_RELAXED) == 0)
        return;
    HOLD(lock);
    for (Loan *loan = loans; loan < loans + MOST_KEPT; loan++) {
        if ((uintptr_t)loan->data >= start && (uintptr_t)loan->data < end && !loan->ended_at) {
            loan->ended_at = code;
            loan->is_local = is_local;
        }
    }
}

void callback_data_lend(const void *data, bool to_graph) {
    frame_lend(data, WHOLE_FRAME);
    if (!to_graph || !data)
        return;
    Site site = call_site();
    HOLD(lock);
    Loan *loan = loans;
    while (loan < loans + MOST_KEPT && loan->data != data)
        loan++;
    if (loan == loans + MOST_KEPT)
        loan = &loans[__atomic_fetch_add(&loans_made, 1, __ATOMIC_RELAXED) % MOST_KEPT];
    *loan = (Loan){.data = data, .lent_at = site};
}

void callback_data_note_free(const void *code, const void *block) {
    end_loans(code, (uintptr_t)block, (uintptr_t)block + 1, false);
}

void callback_data_note_return(const void *code, uintptr_t start, uintptr_t end) {
    end_loans(code, start, end, true);
}

static Loan loan_of(const void *data) {
    HOLD(lock);
    for (const Loan *loan = loans; loan < loans + MOST_KEPT; loan++)
        if (loan->data == data)
            return *loan;
    return (Loan){0};
}

bool callback_data_check(const void *data) {
    Loan loan = loan_of(data);
    if (!data || !loan.ended_at)
        return true;
    Finding finding = {.kind = "use-after-free",
                       .severity = SEVERITY_ERROR,
                       .advice = "A graph keeps the pointer, and not what it points to. That must "
                                 "last for as long as the graph is launched."};
    locate(&finding, (Site){.frames = {(uintptr_t)loan.ended_at - 1}, .frame_count = 1},
           loan.is_local ? "its function returned after this" : "freed here");
    locate(&finding, loan.lent_at, "given to the graph here");
    report(&finding, "a graph runs a host function whose data %s",
           loan.is_local ? "were a local variable" : "have been freed");
    return false;
}
