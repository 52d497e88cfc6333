// How a GPU is shared between a kernel and the blocks of another that wait for a link.
#include "sim/clock/sharing.h"
#include "support/tests/scratch.h"

#include <math.h>

enum { GPU = 1, LINK = 1, MOST_BLOCKS = 64 };

#define KERNEL_SECONDS 100.0
#define LINK_SECONDS 40.0
#define BLOCKS_SECONDS 4.0 // of the whole GPU

static const int block_counts[] = {1, 7, MOST_BLOCKS};

// Held for as long as the link takes, the GPU would give the kernel nothing until 40.
START_TEST(blocks_that_send_take_only_the_time_that_they_compute) {
    int count = block_counts[_i];
    Operation blocks[MOST_BLOCKS] = {0}, kernel = {0};
    Sharing *sharing = sharing_create();
    sharing_add(sharing, &kernel, &(Demand){.seconds = KERNEL_SECONDS, .gpu = GPU, .gpu_share = 1});
    for (int i = 0; i < count; i++) {
        blocks[i] = (Operation){.priority = -1};
        sharing_add(sharing, &blocks[i],
                    &(Demand){.seconds = LINK_SECONDS / count,
                              .gpu = GPU,
                              .gpu_share = BLOCKS_SECONDS / LINK_SECONDS,
                              .yields_gpu = true,
                              .load_count = 1,
                              .loads = {{LINK, 1}}});
    }
    for (double now = 0; isfinite(now = sharing_settle(sharing, now, 0));) {
        const FinishedList *finished = sharing_finish(sharing, now);
        FOR_EACH (one, *finished)
            one->operation->end = now;
    }
    ck_assert_double_eq_tol(blocks[0].end, LINK_SECONDS, 1e-6);
    ck_assert_double_eq_tol(kernel.end, KERNEL_SECONDS + BLOCKS_SECONDS, 1e-6);
    sharing_free(sharing);
}
END_TEST

Suite *test_suite(void) {
    TCase *tests = tcase_create("all");
    tcase_add_loop_test(tests, blocks_that_send_take_only_the_time_that_they_compute, 0,
                        COUNT_OF(block_counts));
    return suite_of("sharing", tests);
}
