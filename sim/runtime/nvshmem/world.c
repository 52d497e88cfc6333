#include "sim/runtime/nvshmem/world.h"

#include "sim/clock/network.h"
#include "sim/runtime/queue/kernel_output.h"

World world;

void check_entered(cudaError_t entered, const char *name) {
    if (entered == cudaSuccess)
        return;
    complain(&(Origin){name, .host = call_site()}, MISUSE, NULL, "is called in %s",
             this_thread.in_callback ? "a host function, where CUDA forbids its calls"
                                     : "a child of a process that had used CUDA");
    end_this_pe();
}

void require_pes(const Origin *origin) {
    if (world.users > 0)
        return;
    complain(origin, MISUSE, NULL, "is called %s",
             world.status ? "after nvshmem_finalize" : "before nvshmem_init or nvshmemx_init_attr");
    end_this_pe();
}

void require_gpu(const Origin *origin) {
    require_pes(origin);
    if (world.status == NVSHMEM_STATUS_IS_INITIALIZED)
        return;
    complain(origin, MISUSE,
             "No GPU was current when NVSHMEM was started. Call cudaSetDevice before that, or "
             "after it and then nvshmem_malloc or nvshmem_barrier_all.",
             "is called before NVSHMEM has taken a GPU");
    end_this_pe();
}

void end_all_pes(const Origin *origin, int status) {
    kernel_output_flush(own_device());
    complain(origin, "early-exit", NULL, "is called with status %d", status);
    end_this_pe();
}

bool waits_are_skipped(void) {
    static int answer = -1;
    return answer < 0 ? (answer = is_sampled_run() || getenv(SKIP_KERNELS_VARIABLE)) : answer;
}

bool are_linked_pes(int one, int other) {
    const Pe *a = &world.pes[one], *b = &world.pes[other];
    return a->node == b->node && (a->gpu == b->gpu || whole_node()->link_rate[a->gpu][b->gpu] > 0);
}

double network_latency_to(int pe) {
    return are_linked_pes(world.me, pe)
               ? 0
               : network_between(machine(), world.pes[world.me].node, world.pes[pe].node)->latency;
}

bool check_pe(const Origin *origin, int pe) {
    return (pe >= 0 && pe < world.size) ||
           complain(origin, "invalid-pe",
                    "NVSHMEM has no PE that stands for nobody, so skip the call at an edge. In a "
                    "ring the neighbours are (pe + 1) % n and (pe + n - 1) % n.",
                    "is given PE %d, but the PEs are 0 to %d", pe, world.size - 1);
}
