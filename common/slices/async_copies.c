// Copies and fills in a stream.
#include "memory.h"
#include "modules.h"
#include "streams.h"

WRAP(cudaMemcpyAsync, void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind,
     cudaStream_t stream) {
    Work work = work_begin_touching(stream, memory_home(to) | memory_home(from));
    return work_end(work, REAL(cudaMemcpyAsync)(to, from, bytes, kind, work.stream));
}

WRAP(cudaMemcpy2DAsync, void *to, size_t to_pitch, const void *from, size_t from_pitch,
     size_t width, size_t height, enum cudaMemcpyKind kind, cudaStream_t stream) {
    Work work = work_begin_touching(stream, memory_home(to) | memory_home(from));
    return work_end(work, REAL(cudaMemcpy2DAsync)(to, to_pitch, from, from_pitch, width, height,
                                                  kind, work.stream));
}

WRAP(cudaMemcpy3DAsync, const struct cudaMemcpy3DParms *copy, cudaStream_t stream) {
    Work work = work_begin_touching(
        stream, copy ? memory_home(copy->dstPtr.ptr) | memory_home(copy->srcPtr.ptr) : 0);
    return work_end(work, REAL(cudaMemcpy3DAsync)(copy, work.stream));
}

WRAP(cudaMemcpy2DToArrayAsync, cudaArray_t to, size_t x, size_t y, const void *from, size_t pitch,
     size_t width, size_t height, enum cudaMemcpyKind kind, cudaStream_t stream) {
    Work work = work_begin_touching(stream, memory_home(from));
    return work_end(work, REAL(cudaMemcpy2DToArrayAsync)(to, x, y, from, pitch, width, height, kind,
                                                         work.stream));
}

WRAP(cudaMemcpy2DFromArrayAsync, void *to, size_t pitch, cudaArray_const_t from, size_t x, size_t y,
     size_t width, size_t height, enum cudaMemcpyKind kind, cudaStream_t stream) {
    Work work = work_begin_touching(stream, memory_home(to));
    return work_end(work, REAL(cudaMemcpy2DFromArrayAsync)(to, pitch, from, x, y, width, height,
                                                           kind, work.stream));
}

WRAP(cudaMemcpyToSymbolAsync, const void *symbol, const void *from, size_t bytes, size_t offset,
     enum cudaMemcpyKind kind, cudaStream_t stream) {
    Work work = work_begin_touching(stream, memory_home(from));
    return work_end(work, REAL(cudaMemcpyToSymbolAsync)(own_copy(symbol), from, bytes, offset, kind,
                                                        work.stream));
}

WRAP(cudaMemcpyFromSymbolAsync, void *to, const void *symbol, size_t bytes, size_t offset,
     enum cudaMemcpyKind kind, cudaStream_t stream) {
    Work work = work_begin_touching(stream, memory_home(to));
    return work_end(work, REAL(cudaMemcpyFromSymbolAsync)(to, own_copy(symbol), bytes, offset, kind,
                                                          work.stream));
}

WRAP(cudaMemsetAsync, void *to, int value, size_t bytes, cudaStream_t stream) {
    Work work = work_begin_touching(stream, memory_home(to));
    return work_end(work, REAL(cudaMemsetAsync)(to, value, bytes, work.stream));
}

WRAP(cudaMemset2DAsync, void *to, size_t pitch, int value, size_t width, size_t height,
     cudaStream_t stream) {
    Work work = work_begin_touching(stream, memory_home(to));
    return work_end(work, REAL(cudaMemset2DAsync)(to, pitch, value, width, height, work.stream));
}

WRAP(cudaMemset3DAsync, struct cudaPitchedPtr to, int value, struct cudaExtent extent,
     cudaStream_t stream) {
    Work work = work_begin_touching(stream, memory_home(to.ptr));
    return work_end(work, REAL(cudaMemset3DAsync)(to, value, extent, work.stream));
}
