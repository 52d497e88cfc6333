// What the traces say of the calls in programs/recorded.cu.
#include "sim/tests/run.h"
#include "sim/trace/reader.h"

#include "mpi_paths.h"

#include <inttypes.h>
#include <math.h>

// An operation is its kind and call; the bytes that it reads or writes (rOFFSET+SIZE, w...); the
// call whose request it completes, unless that is a collective; and the ranks that it follows.
static const char *const expected[] = {
    "send Isend r4+8; send Sendrecv r0+4 r8+4; receive Sendrecv w16+4; "
    "wait Sendrecv of send Sendrecv; "
    "wait Sendrecv w16+4 of receive Sendrecv after 1's Bsend; wait Wait of send Isend; "
    "collective Barrier; wait Barrier after 1's Barrier after 2's Barrier; "
    "collective Bcast w0+4; wait Bcast w0+4 after 1's Bcast; "
    "collective Reduce r0+4; wait Reduce; "
    "collective Scan r0+4; wait Scan w0+4; "
    "collective Allgather r0+4 w4+8; wait Allgather w4+8 after 1's Allgather after 2's Allgather; "
    "collective Gatherv r32+4 w4+8 w20+4; wait Gatherv w4+8 w20+4 after 2's Gatherv; "
    "collective Bcast; wait Bcast; "
    "send Issend r0+4; wait Wait after 1's Recv; wait Wait of send Issend; "
    "collective Finalize; ",

    "receive Recv w0+4 w8+4; wait Recv w0+4 w8+4 of receive Recv after 0's Sendrecv; "
    "send Bsend r0+4; wait Bsend of send Bsend; "
    "collective Barrier; wait Barrier after 0's Barrier after 2's Barrier; "
    "collective Bcast r0+4; wait Bcast; "
    "collective Reduce r0+4; wait Reduce; "
    "collective Scan r0+4; wait Scan w0+4 after 0's Scan; "
    "collective Allgather r4+4 w0+4 w8+4; "
    "wait Allgather w0+4 w8+4 after 0's Allgather after 2's Allgather; "
    "collective Gatherv; wait Gatherv; collective Bcast; wait Bcast; "
    "wait Probe after 0's Issend; "
    "receive Recv w0+4; wait Recv w0+4 of receive Recv after 0's Issend; "
    "collective Finalize; ",

    "receive Recv w0+16; wait Recv w0+8 of receive Recv after 0's Isend; "
    "collective Barrier; wait Barrier after 0's Barrier after 1's Barrier; "
    "collective Bcast w0+4; wait Bcast w0+4 after 1's Bcast; "
    "collective Reduce r0+4 w4+4; wait Reduce w4+4 after 0's Reduce after 1's Reduce; "
    "collective Scan r0+4; wait Scan w0+4 after 0's Scan after 1's Scan; "
    "collective Allgather r8+4 w0+8; wait Allgather w0+8 after 0's Allgather after 1's Allgather; "
    "collective Gatherv r32+8; wait Gatherv; collective Bcast; wait Bcast; "
    "host Pack r4+8 r20+8 w36+16; host Pack r4+4 r16+4 w36+8; host Pack r4+4 r4+4 w36+8; "
    "collective Finalize; ",
};

static Traces traces;

static const Operation *operation_at(int rank, OperationId id) {
    return &traces.items[rank].operations.items[id - 1];
}

static const char *call_of(const Operation *operation) {
    return operation->name + strlen("MPI_");
}

static bool is_mpi(const Operation *operation) {
    return starts_with(operation->name, "MPI_");
}

static void describe(Text *text, int rank, const Operation *operation) {
    text_add(text, "%s %s", operation_kind_names[operation->kind], call_of(operation));
    FOR_EACH (footprint, operation->footprints)
        FOR_EACH (range, footprint->ranges)
            for (uint64_t i = 0; i < range->count; i++)
                text_add(text, " %c%" PRIu64 "+%" PRIu64, footprint->write ? 'w' : 'r',
                         range->offset + i * range->stride, range->length);
    if (operation->request &&
        operation_at(rank, operation->request)->kind != OPERATION_COLLECTIVE) {
        const Operation *post = operation_at(rank, operation->request);
        text_add(text, " of %s %s", operation_kind_names[post->kind], call_of(post));
    }
    FOR_EACH (stamp, operation->remote) {
        const Operation *remote = operation_at(stamp->rank, stamp->operation);
        ck_assert_int_ne(remote->kind, OPERATION_WAIT);
        text_add(text, " after %d's %s", stamp->rank, call_of(remote));
    }
    text_add(text, "; ");
}

// From the send of the rank's first message to the end of its receive.
static double first_travel_time(int rank) {
    FOR_EACH (operation, traces.items[rank].operations)
        FOR_EACH (stamp, operation->remote)
            return operation->end - operation_at(stamp->rank, stamp->operation)->start;
    return NAN;
}

START_TEST(calls_are_recorded) {
    Run result = run("mkdir traces && OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader %s=$PWD/traces "
                     "%s=cluster \"%s\" --allow-run-as-root --oversubscribe -n 3 \"%s/recorded\"",
                     TRACE_FOLDER_VARIABLE, MACHINE_VARIABLE, MPIRUN, PROGRAMS);
    ck_assert_msg(result.status == 0, "%.1500s", text_string(&result.errors));
    ck_assert_pstr_eq(traces_read(&traces, "traces"), NULL);
    ck_assert_uint_eq(traces.count, COUNT_OF(expected));
    for (int rank = 0; rank < (int)COUNT_OF(expected); rank++) {
        Text text = {0};
        FOR_EACH (operation, traces.items[rank].operations)
            if (is_mpi(operation))
                describe(&text, rank, operation);
        ck_assert_str_eq(text_string(&text), expected[rank]);
    }
    ck_assert_double_eq_tol(first_travel_time(1), 2.5e-6 + 8 / 91e9, 1e-11);
    // This one is from device memory, whose link to the host is slower than the network.
    ck_assert_double_eq_tol(first_travel_time(2), 4.3e-6 + 8 / 24e9, 1e-11);
}
END_TEST

Suite *test_suite(void) {
    TCase *tests = scratch_case();
    tcase_add_test(tests, calls_are_recorded);
    return suite_of("mpi trace", tests);
}
