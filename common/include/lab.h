// What every lab's source uses: error checking, and the markers for what is still to write.
#ifndef HALOLAB_LAB_H
#define HALOLAB_LAB_H

#include <assert.h>
#include <cuda_runtime_api.h>

#ifdef __cplusplus
extern "C" {
#endif

// Ends the program, with the line and the reason, unless the call returns cudaSuccess. A launch
// returns nothing: follow it with CUDA_CHECK(cudaGetLastError()).
#define CUDA_CHECK(...) lab_check((__VA_ARGS__), #__VA_ARGS__, __FILE__, __LINE__)

// Ends the program, and tells the grader which step is next. Delete it when you write the step.
#if defined(__CUDA_ARCH__) || (defined(__CUDA__) && !defined(__NVCC__)) // the second is a linter
#define TODO(step, text) __assert_fail("TODO " #step ": " text, __FILE__, __LINE__, __func__)
#else
#define TODO(step, text) lab_todo("TODO " #step ": " text, __FILE__, __LINE__)
#endif

// For experiments: the N of `halolab run ... variant=N`. It is 0 when you are graded.
int lab_variant(void);

// How many blocks of `per_block` it takes to cover `items`.
static inline unsigned blocks_for(size_t items, unsigned per_block) {
    return (unsigned)((items + per_block - 1) / per_block);
}

void lab_check(cudaError_t result, const char *call, const char *file, int line);
void lab_todo(const char *text, const char *file, int line);

#ifdef __cplusplus
}
#endif

#endif
