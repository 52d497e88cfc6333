// Measures the bandwidth of each GPU's memory and links.
#include "grader/calibrate/measure/measure.h"

#include <math.h>
#include <string.h>

enum { COPIES_IN_A_TRY = 4, VERIFIED_BYTES = 1 << 20 };

typedef struct {
    int gpu; // whose stream it is in
    char *to, *from;
    double rate;
} Copy;

// Runs the copies side by side, and sets their rates.
static void time_copies(const Workshop *shop, Copy *copies, int count, size_t bytes,
                        const Machine *machine) {
    double tries[MOST_GPUS][TRIES];
    for (int try = 0; try < TRIES; try++) {
        // A first copy, which is not timed, gets every GPU going.
        for (int turn = 0; turn <= COPIES_IN_A_TRY; turn++) {
            for (const Copy *copy = copies; copy < copies + count; copy++) {
                cudaStream_t stream = shop->streams[copy->gpu];
                MUST(cudaSetDevice(copy->gpu));
                MUST(cudaMemcpyAsync(copy->to, copy->from, bytes, cudaMemcpyDefault, stream));
                if (turn == 0 || turn == COPIES_IN_A_TRY)
                    MUST(cudaEventRecord((turn ? shop->ends : shop->starts)[copy->gpu], stream));
            }
        }
        double enqueued = now(), slowest = 0;
        for (int i = 0; i < count; i++) {
            tries[i][try] = elapsed(shop, copies[i].gpu) / COPIES_IN_A_TRY;
            slowest = fmax(slowest, tries[i][try]);
        }
        // Slices share a copy engine, which serves one after another. Their own events miss that.
        double crowding = (now() - enqueued) / (COPIES_IN_A_TRY + 1) / slowest;
        for (int i = 0; i < count; i++)
            tries[i][try] *= fmax(1, crowding);
    }
    for (int i = 0; i < count; i++)
        copies[i].rate = rate_of(bytes, median(tries[i]), machine->overheads.copy_latency);
}

void measure_memory(const Workshop *shop, Machine *machine) {
    Copy copies[MOST_GPUS];
    for (int gpu = 0; gpu < shop->gpus; gpu++)
        copies[gpu] = (Copy){gpu, shop->target[gpu], shop->source[gpu], 0};
    time_copies(shop, copies, shop->gpus, shop->bytes, machine);
    for (int gpu = 0; gpu < shop->gpus; gpu++)
        machine->gpus[gpu].memory_rate = 2 * copies[gpu].rate; // read plus written
}

void measure_host_links(const Workshop *shop, Machine *machine) {
    size_t bytes = shop->bytes / 2 / (size_t)shop->gpus / 4096 * 4096;
    Copy up[MOST_GPUS], down[MOST_GPUS];
    for (int gpu = 0; gpu < shop->gpus; gpu++) {
        char *host = shop->pinned + (size_t)gpu * bytes;
        up[gpu] = (Copy){gpu, shop->target[gpu], host, 0};
        down[gpu] = (Copy){gpu, host, shop->source[gpu], 0};
    }
    time_copies(shop, up, shop->gpus, bytes, machine);
    time_copies(shop, down, shop->gpus, bytes, machine);
    for (int gpu = 0; gpu < shop->gpus; gpu++)
        machine->gpus[gpu].host_rate = (up[gpu].rate + down[gpu].rate) / 2;
}

static void copy_now(const Workshop *shop, int gpu, void *to, const void *from) {
    MUST(cudaSetDevice(gpu));
    MUST(cudaMemcpyAsync(to, from, VERIFIED_BYTES, cudaMemcpyDefault, shop->streams[gpu]));
    MUST(cudaStreamSynchronize(shop->streams[gpu]));
}

// Some computers report peer access, and then lose or corrupt the data.
static bool arrives_intact(const Workshop *shop, int from, int to) {
    static unsigned serial; // so that what an earlier copy left does not pass
    unsigned *sent = (unsigned *)shop->pinned;
    char *arrived = shop->pinned + VERIFIED_BYTES;
    for (size_t i = 0; i < VERIFIED_BYTES / sizeof *sent; i++)
        sent[i] = ++serial * 2654435761U;
    copy_now(shop, from, shop->source[from], sent);
    copy_now(shop, from, shop->target[to], shop->source[from]);
    copy_now(shop, to, arrived, shop->target[to]);
    return memcmp(sent, arrived, VERIFIED_BYTES) == 0;
}

static double one_way(const Workshop *shop, const Machine *machine, int from, int to) {
    if (!arrives_intact(shop, from, to)) {
        fprintf(stderr,
                "halolab: warning: GPU %d reports peer access to GPU %d, but a copy arrived wrong, "
                "so the file does not link them. Check the IOMMU and ACS settings.\n",
                from, to);
        return 0;
    }
    Copy copy = {from, shop->target[to], shop->source[from], 0};
    time_copies(shop, &copy, 1, shop->bytes / 2, machine);
    return copy.rate;
}

static void set_access(int from, int to, bool on) {
    MUST(cudaSetDevice(from));
    MUST(on ? cudaDeviceEnablePeerAccess(to, 0) : cudaDeviceDisablePeerAccess(to));
}

// A GPU can have only so many peers at a time, so each pair is joined just while it is measured.
void measure_peer_links(const Workshop *shop, Machine *machine) {
    for (int a = 0; a < shop->gpus; a++) {
        for (int b = a + 1; b < shop->gpus; b++) {
            int there, back;
            MUST(cudaDeviceCanAccessPeer(&there, a, b));
            MUST(cudaDeviceCanAccessPeer(&back, b, a));
            if (!there || !back)
                continue;
            set_access(a, b, true);
            set_access(b, a, true);
            double rate = one_way(shop, machine, a, b);
            machine->link_rate[a][b] = machine->link_rate[b][a] =
                fmin(rate, one_way(shop, machine, b, a));
            set_access(a, b, false);
            set_access(b, a, false);
        }
    }
}
