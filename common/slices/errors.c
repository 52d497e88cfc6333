#include "errors.h"

#include <stdio.h>
#include <stdlib.h>

static _Thread_local cudaError_t own_error;

cudaError_t fail(cudaError_t error) {
    // Clear the runtime's error, so that any found there later is the newer of the two.
    REAL(cudaGetLastError)();
    own_error = error;
    return error;
}

void *new_record(size_t bytes) {
    void *record = calloc(1, bytes);
    if (!record) {
        fputs("halolab: out of host memory\n", stderr);
        abort();
    }
    return record;
}

WRAP(cudaPeekAtLastError, void) {
    cudaError_t error = REAL(cudaPeekAtLastError)();
    return error != cudaSuccess ? error : own_error;
}

WRAP(cudaGetLastError, void) {
    cudaError_t error = cudaPeekAtLastError();
    fail(cudaSuccess);
    return error;
}
