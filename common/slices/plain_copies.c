// Copies and fills that name no stream. On a slice, each is its asynchronous form in the default
// stream, followed by a wait unless it involves device memory alone.
#include "memory.h"
#include "streams.h"

static cudaError_t finish(const void *pointer) {
    return memory_home(pointer) ? cudaSuccess : cudaStreamSynchronize(DEFAULT_STREAM);
}

static cudaError_t finish_copy(const void *to, const void *from) {
    return finish(memory_home(to) ? from : to);
}

WRAP(cudaMemcpy, void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind) {
    if (!sliced())
        return REAL(cudaMemcpy)(to, from, bytes, kind);
    TRY(cudaMemcpyAsync(to, from, bytes, kind, DEFAULT_STREAM));
    return finish_copy(to, from);
}

WRAP(cudaMemcpy2D, void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width,
     size_t height, enum cudaMemcpyKind kind) {
    if (!sliced())
        return REAL(cudaMemcpy2D)(to, to_pitch, from, from_pitch, width, height, kind);
    TRY(cudaMemcpy2DAsync(to, to_pitch, from, from_pitch, width, height, kind, DEFAULT_STREAM));
    return finish_copy(to, from);
}

WRAP(cudaMemcpy3D, const struct cudaMemcpy3DParms *copy) {
    if (!sliced())
        return REAL(cudaMemcpy3D)(copy);
    TRY(cudaMemcpy3DAsync(copy, DEFAULT_STREAM));
    return finish_copy(copy->dstPtr.ptr, copy->srcPtr.ptr);
}

WRAP(cudaMemcpy2DToArray, cudaArray_t to, size_t x, size_t y, const void *from, size_t pitch,
     size_t width, size_t height, enum cudaMemcpyKind kind) {
    if (!sliced())
        return REAL(cudaMemcpy2DToArray)(to, x, y, from, pitch, width, height, kind);
    TRY(cudaMemcpy2DToArrayAsync(to, x, y, from, pitch, width, height, kind, DEFAULT_STREAM));
    return finish(from);
}

WRAP(cudaMemcpy2DFromArray, void *to, size_t pitch, cudaArray_const_t from, size_t x, size_t y,
     size_t width, size_t height, enum cudaMemcpyKind kind) {
    if (!sliced())
        return REAL(cudaMemcpy2DFromArray)(to, pitch, from, x, y, width, height, kind);
    TRY(cudaMemcpy2DFromArrayAsync(to, pitch, from, x, y, width, height, kind, DEFAULT_STREAM));
    return finish(to);
}

WRAP(cudaMemcpyToSymbol, const void *symbol, const void *from, size_t bytes, size_t offset,
     enum cudaMemcpyKind kind) {
    if (!sliced())
        return REAL(cudaMemcpyToSymbol)(symbol, from, bytes, offset, kind);
    TRY(cudaMemcpyToSymbolAsync(symbol, from, bytes, offset, kind, DEFAULT_STREAM));
    return finish(from);
}

WRAP(cudaMemcpyFromSymbol, void *to, const void *symbol, size_t bytes, size_t offset,
     enum cudaMemcpyKind kind) {
    if (!sliced())
        return REAL(cudaMemcpyFromSymbol)(to, symbol, bytes, offset, kind);
    TRY(cudaMemcpyFromSymbolAsync(to, symbol, bytes, offset, kind, DEFAULT_STREAM));
    return finish(to);
}

WRAP(cudaMemset, void *to, int value, size_t bytes) {
    if (!sliced())
        return REAL(cudaMemset)(to, value, bytes);
    TRY(cudaMemsetAsync(to, value, bytes, DEFAULT_STREAM));
    return finish(to);
}

WRAP(cudaMemset2D, void *to, size_t pitch, int value, size_t width, size_t height) {
    if (!sliced())
        return REAL(cudaMemset2D)(to, pitch, value, width, height);
    TRY(cudaMemset2DAsync(to, pitch, value, width, height, DEFAULT_STREAM));
    return finish(to);
}

WRAP(cudaMemset3D, struct cudaPitchedPtr to, int value, struct cudaExtent extent) {
    if (!sliced())
        return REAL(cudaMemset3D)(to, value, extent);
    TRY(cudaMemset3DAsync(to, value, extent, DEFAULT_STREAM));
    return finish(to.ptr);
}
