// Makes the calls that its argument spells out, such as "*launch 0a; record 0a; wait 1n".
// A star marks a step in the trace.
//
// A stream is a device and a letter: d is the default stream, a and b are blocking, n and m are
// non-blocking, and t is the thread's own. Memory is a device's number, pinned, pageable or
// managed. A copy names its stream, its source and its destination.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

extern "C" void halolab_sim_mark(const char *name);

enum { GPUS = 4, BYTES = 4096, CROWD = 200 };

static const char letters[] = "abnmdt";
static cudaStream_t streams[GPUS][sizeof letters];
static cudaEvent_t events[GPUS], event;
static char *on_gpu[GPUS], *pinned, *managed, *pooled, pageable[BYTES];

__global__ void nothing(void) {}

__global__ void spread(const float *in, float *out) {
    out[4 * threadIdx.x] = in[threadIdx.x + 1];
}

static void on_host(void *) {}

static void set_up(void) {
    for (int device = GPUS - 1; device >= 0; device--) {
        cudaSetDevice(device);
        for (int i = 0; i < 4; i++)
            cudaStreamCreateWithFlags(&streams[device][i], i < 2 ? 0 : cudaStreamNonBlocking);
        streams[device][5] = cudaStreamPerThread;
        cudaEventCreate(&events[device]);
        cudaMalloc(&on_gpu[device], BYTES);
    }
    event = events[0];
    cudaMallocHost(&pinned, BYTES);
    cudaMallocManaged(&managed, BYTES);
    cudaMallocAsync(&pooled, BYTES, 0);
}

static char *memory(const char *name) {
    return strcmp(name, "pinned") == 0     ? pinned
           : strcmp(name, "pageable") == 0 ? pageable
           : strcmp(name, "managed") == 0  ? managed
           : strcmp(name, "pooled") == 0   ? pooled
                                           : on_gpu[name[0] - '0'];
}

static void launch_in_new_streams(unsigned flags) {
    for (int i = 0; i < CROWD; i++) {
        cudaStream_t stream;
        cudaStreamCreateWithFlags(&stream, flags);
        nothing<<<1, 1, 0, stream>>>();
    }
}

#define STEP(word, ...)                                                                            \
    if (strcmp(verb, word) == 0) {                                                                 \
        __VA_ARGS__;                                                                               \
        return true;                                                                               \
    }

static bool take_step(const char *verb, const char *where, const char *from, const char *to) {
    int device = where[0] - '0';
    cudaStream_t *slot = &streams[device][strchr(letters, where[1]) - letters], stream = *slot;
    cudaSetDevice(device);
    STEP("launch", nothing<<<1, 1, 0, stream>>>())
    STEP("spread", spread<<<1, 8, 0, stream>>>((float *)memory(from), (float *)memory(to)))
    STEP("crowd", launch_in_new_streams(where[1] == 'n' ? cudaStreamNonBlocking : 0))
    STEP("callback", cudaLaunchHostFunc(stream, on_host, NULL))
    STEP("record", cudaEventRecord(event = events[device], stream))
    STEP("wait", cudaStreamWaitEvent(stream, event))
    STEP("sync-event", cudaEventSynchronize(event))
    STEP("poll-event", while (cudaEventQuery(event) == cudaErrorNotReady) continue)
    STEP("sync-stream", cudaStreamSynchronize(stream))
    STEP("poll-stream", while (cudaStreamQuery(stream) == cudaErrorNotReady) continue)
    STEP("sync-device", cudaDeviceSynchronize())
    STEP("create", cudaStreamCreateWithFlags(slot, cudaStreamNonBlocking))
    STEP("destroy", cudaStreamDestroy(stream))
    STEP("malloc", cudaMalloc(&on_gpu[device], BYTES))
    STEP("free", cudaFree(memory(from)))
    STEP("enable", cudaDeviceEnablePeerAccess(from[0] - '0', 0))
    STEP("fill", cudaMemset(memory(from) + 8, 0, 16))
    STEP("copy", cudaMemcpy(memory(to) + 64, memory(from), 32, cudaMemcpyDefault))
    STEP("async", cudaMemcpyAsync(memory(to) + 64, memory(from), 32, cudaMemcpyDefault, stream))
    STEP("rows", cudaMemcpy2D(memory(to), 16, memory(from), 100, 4, 3, cudaMemcpyDefault))
    STEP("peer", cudaMemcpyPeer(memory(to), to[0] - '0', memory(from), from[0] - '0', 32))
    STEP("peer-async",
         cudaMemcpyPeerAsync(memory(to), to[0] - '0', memory(from), from[0] - '0', 32, stream))
    return false;
}

int main(int count, char **arguments) {
    if (count != 2)
        return 2;
    set_up();
    for (char *step = strtok(arguments[1], ";"); step; step = strtok(NULL, ";")) {
        char verb[16] = "", where[16] = "", from[16] = "", to[16] = "";
        if (sscanf(step, "%15s %15s %15s %15s", verb, where, from, to) < 2)
            return 2;
        if (verb[0] == '*')
            halolab_sim_mark("star");
        if (!take_step(verb + (verb[0] == '*'), where, from, to) || cudaGetLastError())
            return 1;
    }
}
