// Input and output: the bytes that it uses, and threads that tell each other by it. See scenario.h.
#include "scenario.h"

#include <fcntl.h>
#include <fstream>
#include <poll.h>
#include <signal.h>
#include <stdint.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <thread>
#include <unistd.h>

enum { BYTES = 1 << 16 }; // more than a stream buffers

static int ends[2], other_ends[2], value;
static char line[8], *long_line;
static size_t long_line_size;

static void put(int descriptor) {
    uint64_t one = 1;
    EXPECT(write(descriptor, &one, sizeof one) == sizeof one);
}

static void take(int descriptor) {
    uint64_t one;
    EXPECT(read(descriptor, &one, sizeof one) == sizeof one);
}

static void hand_over(int to, int from, void (*await)(int) = take, void (*tell)(int) = put) {
    std::thread giver([=] {
        value = 1; // @write
        tell(to);
    });
    await(from);
    EXPECT(value <= 1); // @read
    giver.join();
}

// The wait ends for something that was put into another channel, and only after the giver's.
static void hand_over_by_another(void) {
    put(other_ends[1]);
    hand_over(ends[1], other_ends[0], [](int descriptor) {
        pollfd unseen = {ends[0], POLLIN, 0};
        EXPECT(syscall(SYS_ppoll, &unseen, 1, NULL, NULL, 0) == 1);
        take(descriptor);
    });
}

static void await_by_poll(int descriptor) {
    pollfd watched[] = {{other_ends[0], POLLIN, 0}, {descriptor, POLLIN, 0}};
    EXPECT(poll(watched, 2, -1) == 1);
}

static void await_by_select(int descriptor) {
    fd_set readable;
    FD_ZERO(&readable);
    FD_SET(descriptor, &readable);
    EXPECT(select(descriptor + 1, &readable, NULL, NULL, NULL) == 1);
}

static void await_by_epoll(int descriptor) {
    epoll_event event = {EPOLLIN, {&value}};
    int epoll = epoll_create1(0);
    EXPECT(epoll_ctl(epoll, EPOLL_CTL_ADD, descriptor, &event) == 0);
    EXPECT(epoll_wait(epoll, &event, 1, -1) == 1);
}

static void connect_by_name(int type) {
    sockaddr_un name = {AF_UNIX, "socket"};
    unlink(name.sun_path);
    ends[0] = socket(AF_UNIX, type, 0);
    ends[1] = socket(AF_UNIX, type, 0);
    if (ends[0] < 0 || ends[1] < 0)
        abort();
    EXPECT(bind(ends[0], (sockaddr *)&name, sizeof name) == 0);
    EXPECT(type == SOCK_DGRAM || listen(ends[0], 1) == 0);
    EXPECT(connect(ends[1], (sockaddr *)&name, sizeof name) == 0);
    ends[0] = type == SOCK_DGRAM ? ends[0] : accept(ends[0], NULL, NULL);
}

static char *start_download(void) {
    char *memory, *pinned;
    MUST(cudaMalloc(&memory, BYTES));
    MUST(cudaMallocHost(&pinned, BYTES)); // @pinned
    MUST(cudaMemset(memory, 0, BYTES));
    MUST(cudaMemcpyAsync(pinned, memory, BYTES, cudaMemcpyDefault)); // @download
    return pinned;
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
    hand_over_by_another();
    return cudaSuccess;
}

// => 1 cudaSuccess: error race @write @read
SCENARIO(nor_another_eventfd) {
    ends[0] = ends[1] = eventfd(0, 0);
    other_ends[0] = other_ends[1] = eventfd(0, 0);
    hand_over_by_another();
    return cudaSuccess;
}

// => 1 cudaSuccess: error race @write @read
SCENARIO(nor_a_sockets_other_direction) {
    EXPECT(socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0);
    other_ends[0] = ends[1];
    other_ends[1] = ends[0];
    hand_over_by_another();
    return cudaSuccess;
}

SCENARIO(a_copy_of_an_eventfd_orders) {
    ends[0] = eventfd(0, 0);
    hand_over(dup(ends[0]), ends[0]);
    return cudaSuccess;
}

SCENARIO(so_do_named_sockets) {
    connect_by_name(SOCK_STREAM);
    hand_over(ends[1], ends[0]);
    hand_over(ends[0], ends[1]);
    connect_by_name(SOCK_DGRAM);
    hand_over(ends[1], ends[0]);
    return cudaSuccess;
}

SCENARIO(and_a_pipe_by_way_of_stdio) {
    static void (*const tellers[])(FILE *) = {
        [](FILE *file) { fprintf(file, "%d\n", 1); }, [](FILE *file) { fputs("done\n", file); },
        [](FILE *file) { putc('\n', file); }, [](FILE *file) { fwrite("1\n", 1, 2, file); },
        [](FILE *file) { dprintf(fileno(file), "%d\n", 1); }};
    static bool (*const awaiters[])(FILE *) = {
        [](FILE *file) { return fscanf(file, "%c", line) == 1; },
        [](FILE *file) { return fgets(line, sizeof line, file) != NULL; },
        [](FILE *file) { return getc(file) != EOF; },
        [](FILE *file) { return fread(line, 1, 1, file) == 1; },
        [](FILE *file) { return getline(&long_line, &long_line_size, file) > 0; }};
    static size_t way;
    static FILE *reader, *writer;
    for (way = 0; way < sizeof tellers / sizeof *tellers; way++) {
        EXPECT(pipe(ends) == 0);
        reader = fdopen(ends[0], "r");
        writer = fdopen(ends[1], "w");
        EXPECT(reader && writer && setvbuf(writer, NULL, _IONBF, 0) == 0);
        hand_over(
            0, 0, [](int) { EXPECT(awaiters[way](reader)); }, [](int) { tellers[way](writer); });
    }
    hand_over(
        0, 0, [](int) { EXPECT(getc(reader) == EOF); }, [](int) { fclose(writer); });
    return cudaSuccess;
}

SCENARIO(or_of_the_standard_streams) {
    int output = dup(STDOUT_FILENO);
    EXPECT(output >= 0 && pipe(ends) == 0 && dup2(ends[0], STDIN_FILENO) >= 0 &&
           dup2(ends[1], STDOUT_FILENO) >= 0);
    hand_over(
        0, 0, [](int) { EXPECT(scanf("%c", line) == 1); },
        [](int) {
            printf("%d", 1);
            value = 0;
            fflush(NULL);
        });
    EXPECT(dup2(output, STDOUT_FILENO) >= 0);
    return cudaSuccess;
}

// => 1 cudaSuccess: error race @write @read
SCENARIO(a_closing_orders_only_a_read_that_meets_it) {
    EXPECT(pipe(ends) == 0);
    put(ends[1]);
    hand_over(
        ends[1], ends[0],
        [](int descriptor) {
            pollfd unseen = {descriptor, 0, 0};
            EXPECT(syscall(SYS_ppoll, &unseen, 1, NULL, NULL, 0) == 1);
            take(descriptor);
        },
        [](int descriptor) { close(descriptor); });
    return cudaSuccess;
}

SCENARIO(or_of_cplusplus_streams) {
    unlink("fifo");
    EXPECT(mkfifo("fifo", 0600) == 0);
    hand_over(
        0, 0, [](int) { EXPECT(std::ifstream("fifo").get() == '1'); },
        [](int) { std::ofstream("fifo") << 1; });
    return cudaSuccess;
}

SCENARIO(a_signals_handler_is_no_thread) {
    static volatile sig_atomic_t has_come;
    sighandler_t note = [](int) { has_come = 1; };
    signal(SIGUSR1, note);
    std::thread other([] { raise(SIGUSR1); });
    while (!has_come)
        continue;
    other.join();
    EXPECT(signal(SIGUSR1, SIG_DFL) == note);
    return cudaSuccess;
}

SCENARIO(a_thread_may_be_cancelled_in_its_wait) {
    static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    static pthread_cond_t never = PTHREAD_COND_INITIALIZER;
    std::thread other([] {
        pthread_mutex_lock(&mutex);
        pthread_cleanup_push([](void *) { pthread_mutex_unlock(&mutex); }, NULL);
        for (;;)
            pthread_cond_wait(&never, &mutex);
        pthread_cleanup_pop(true);
    });
    usleep(1000);
    pthread_cancel(other.native_handle());
    other.join();
    return cudaSuccess;
}

SCENARIO(and_waits_that_read_nothing) {
    for (auto await : {await_by_poll, await_by_select, await_by_epoll}) {
        EXPECT(pipe(ends) == 0 && pipe(other_ends) == 0);
        hand_over(ends[1], ends[0], await);
        EXPECT(pipe(ends) == 0);
        hand_over(ends[1], ends[0], await, [](int descriptor) { close(descriptor); });
    }
    return cudaSuccess;
}

// => 1 cudaSuccess: error race @download @save @pinned
SCENARIO(a_file_is_written_too_soon) {
    EXPECT(pwrite(creat("saved", 0600), start_download(), BYTES, 0) == BYTES); // @save
    return cudaDeviceSynchronize();
}

// => 1 cudaSuccess: error race @download @save @pinned
SCENARIO(a_stream_is_written_too_soon) {
    std::ofstream("saved").write(start_download(), BYTES); // @save
    return cudaDeviceSynchronize();
}

// => 1 cudaSuccess: error race @download @load @pinned
SCENARIO(a_stream_is_read_into_a_buffer_in_use) {
    std::ifstream("/dev/zero").read(start_download(), BYTES); // @load
    return cudaDeviceSynchronize();
}

SCENARIO(a_read_that_gets_nothing_uses_nothing) {
    char *pinned = start_download();
    std::ifstream("/dev/null").read(pinned, BYTES);
    EXPECT(read(open("/dev/null", O_RDONLY), pinned, BYTES) == 0);
    return cudaDeviceSynchronize();
}

int main(int count, char **arguments) {
    return run_scenario(count, arguments);
}
