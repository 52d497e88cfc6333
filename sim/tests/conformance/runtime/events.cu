// Events: flags, recording, and the time between two of them.
#include "../conformance.h"

__global__ void nothing(void) {}

static void creating(void) {
    cudaEvent_t event;
    section("creating");
    SHOW(cudaEventCreate(&event));
    SHOW(cudaEventDestroy(event));
    SHOW(cudaEventCreateWithFlags(&event, cudaEventBlockingSync | cudaEventDisableTiming));
    SHOW(cudaEventCreateWithFlags(&event, cudaEventInterprocess));
    SHOW(cudaEventCreateWithFlags(&event, 0x100));
    SHOW(cudaEventCreate(NULL));
}

static void timing(void) {
    cudaEvent_t start, stop, untimed;
    cudaStream_t stream;
    float forwards, backwards, ms;
    MUST(cudaStreamCreate(&stream));
    MUST(cudaEventCreate(&start));
    MUST(cudaEventCreateWithFlags(&stop, cudaEventBlockingSync));
    MUST(cudaEventCreateWithFlags(&untimed, cudaEventDisableTiming));

    section("unrecorded");
    SHOW(cudaEventQuery(start));
    SHOW(cudaEventSynchronize(start));
    SHOW(cudaEventElapsedTime(&ms, start, stop));
    SHOW(cudaEventRecord(start));
    SHOW(cudaEventSynchronize(start));
    SHOW(cudaEventElapsedTime(&ms, start, stop));
    SHOW(cudaEventElapsedTime(&ms, stop, start));

    section("recorded");
    nothing<<<1, 1, 0, stream>>>();
    SHOW(cudaEventRecord(untimed, stream));
    SHOW(cudaEventRecordWithFlags(stop, stream, cudaEventRecordDefault));
    SHOW(cudaEventSynchronize(stop));
    SHOW(cudaEventQuery(stop));
    SHOW(cudaEventQuery(untimed));
    SHOW(cudaEventElapsedTime(&forwards, start, stop));
    SHOW(cudaEventElapsedTime(&backwards, stop, start));
    SHOW_VALUE(forwards > 0);
    SHOW_VALUE(backwards == -forwards);
    SHOW(cudaEventElapsedTime(&ms, stop, stop));
    SHOW_VALUE(ms == 0);

    section("recorded again");
    nothing<<<1, 1, 0, stream>>>();
    SHOW(cudaEventRecord(start, stream));
    SHOW(cudaStreamSynchronize(stream));
    SHOW(cudaEventElapsedTime(&ms, start, stop));
    SHOW_VALUE(ms < 0);

    section("wrong uses");
    SHOW(cudaEventElapsedTime(&ms, start, untimed));
    SHOW(cudaEventElapsedTime(&ms, untimed, stop));
    SHOW(cudaEventElapsedTime(NULL, start, stop));
    SHOW(cudaEventRecordWithFlags(start, stream, 8));
    SHOW(cudaEventElapsedTime(&ms, NULL, stop));
    SHOW(cudaEventRecord(NULL));
    SHOW(cudaEventQuery(NULL));
    SHOW(cudaEventSynchronize(NULL));
    SHOW(cudaEventDestroy(NULL));
}

int main(void) {
    creating();
    timing();
}
