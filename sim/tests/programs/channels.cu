// Threads and host functions that tell each other by a descriptor. See scenario.h.
#include "scenario.h"

#include <stdint.h>
#include <sys/eventfd.h>
#include <sys/socket.h>
#include <thread>
#include <unistd.h>

static int ends[2], other_ends[2], value;

static void put(int descriptor) {
    uint64_t one = 1;
    EXPECT(write(descriptor, &one, sizeof one) == sizeof one);
}

static void take(int descriptor) {
    uint64_t one;
    EXPECT(read(descriptor, &one, sizeof one) == sizeof one);
}

static void hand_over(int to, int from) {
    std::thread giver([=] {
        value = 1; // @write
        put(to);
    });
    take(from);
    EXPECT(value <= 1); // @read
    giver.join();
}

SCENARIO(a_pipe_orders) {
    EXPECT(pipe(ends) == 0);
    hand_over(ends[1], ends[0]);
    return cudaSuccess;
}

SCENARIO(so_does_a_socket) {
    EXPECT(socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0);
    hand_over(ends[1], ends[0]);
    return cudaSuccess;
}

SCENARIO(a_host_function_signals_by_an_eventfd) {
    eventfd_t count;
    ends[0] = eventfd(0, 0);
    cudaHostFn_t finish = [](void *) {
        value = 1;
        eventfd_write(ends[0], 1);
    };
    MUST(cudaLaunchHostFunc(0, finish, NULL));
    EXPECT(eventfd_read(ends[0], &count) == 0 && value == 1);
    return cudaDeviceSynchronize();
}

// => 1 cudaSuccess: error race @write @read
SCENARIO(another_pipe_does_not) {
    EXPECT(pipe(ends) == 0 && pipe(other_ends) == 0);
    put(other_ends[1]);
    hand_over(ends[1], other_ends[0]);
    return cudaSuccess;
}

int main(int count, char **arguments) {
    return run_scenario(count, arguments);
}
