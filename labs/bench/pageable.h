// For an experiment: whatever the answer pins stays pageable.
#include <stdlib.h>

#define cudaMallocHost(pointer, ...) PAGEABLE(pointer, __VA_ARGS__, 0)
#define cudaHostAlloc(pointer, ...) PAGEABLE(pointer, __VA_ARGS__, 0)
#define cudaFreeHost(pointer) (free(pointer), cudaSuccess)
#define cudaHostRegister(...) ((void)sizeof(cudaHostRegister(__VA_ARGS__)), cudaSuccess)
#define cudaHostUnregister(...) ((void)sizeof(cudaHostUnregister(__VA_ARGS__)), cudaSuccess)

#define PAGEABLE(pointer, bytes, ...)                                                              \
    ((*(void **)(pointer) = malloc(bytes)) ? cudaSuccess : cudaErrorMemoryAllocation)
