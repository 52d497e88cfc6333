// Built with -O2, which must not change a verdict. See scenario.h.
#include "scenario.h"

#include <algorithm>
#include <map>
#include <sys/resource.h>

enum { HITS = 8 };

typedef struct {
    int id;
    float distance, u, v;
} Hit;

static Hit *hits_without_u_and_v(void) {
    Hit *hits;
    MUST(cudaMallocHost(&hits, HITS * sizeof(Hit))); // @allocate
    for (int i = 0; i < HITS; i++) {
        hits[i].id = i;
        hits[i].distance = (float)(HITS - i);
    }
    return hits;
}

SCENARIO(partly_written_structs_may_be_moved) {
    Hit *hits = hits_without_u_and_v();
    std::sort(hits, hits + HITS, [](Hit a, Hit b) { return a.distance < b.distance; });
    std::reverse(hits + 1, hits + HITS);
    EXPECT(hits[0].id == HITS - 1 && hits[1].id == 0);
    return cudaFreeHost(hits);
}

// => 1 cudaSuccess: error unwritten-value @read @allocate
SCENARIO(but_their_unwritten_members_may_not_be_read) {
    Hit *hits = hits_without_u_and_v();
    EXPECT(hits[1].u != 3); // @read
    return cudaFreeHost(hits);
}

// The record of a block's uses must not push the next block away from it.
SCENARIO(small_blocks_take_little_memory_to_follow) {
    enum { NODES = 2000, MOST_KIB = 128 << 10 };
    std::map<int, int> tree;
    for (int i = 0; i < 4 * NODES; i++) {
        tree[i % NODES] = i;
        tree.erase(7 * i % NODES);
    }
    rusage usage;
    EXPECT(getrusage(RUSAGE_SELF, &usage) == 0 && usage.ru_maxrss < MOST_KIB);
    return cudaSuccess;
}

int main(int count, char **arguments) {
    return run_scenario(count, arguments);
}
