// NVSHMEM in a kernel. A put or a get is ordinary loads and stores, through an address that a
// built-in function has checked, so the simulator finds its races as it does any others. After a
// finding such a function returns 0, and the call does nothing.
#ifndef HALOLAB_NVSHMEM_DEVICE_CUH
#define HALOLAB_NVSHMEM_DEVICE_CUH

#include "built_ins.cuh"

#define HALOLAB_DEVICE static __device__ __forceinline__

// The threads that make a call together.
struct HalolabGroup {
    int who;
    unsigned index, size;

    __device__ __forceinline__ explicit HalolabGroup(int who) : who(who), index(0), size(1) {
        unsigned thread = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
        unsigned threads = blockDim.x * blockDim.y * blockDim.z;
        if (who == HALOLAB_BLOCK)
            index = thread, size = threads;
        if (who == HALOLAB_WARP)
            index = thread % 32, size = thread / 32 < threads / 32 ? 32 : threads % 32;
    }

    __device__ __forceinline__ void sync() const {
        if (who == HALOLAB_BLOCK)
            __syncthreads();
        if (who == HALOLAB_WARP)
            __syncwarp();
    }
};

template <typename Unit>
HALOLAB_DEVICE void halolab_move_units(HalolabGroup group, void *to, const void *from, size_t count,
                                       ptrdiff_t to_stride, ptrdiff_t from_stride) {
#pragma unroll 1
    for (size_t i = group.index; i < count; i += group.size)
        ((Unit *)to)[i * to_stride] = ((const Unit *)from)[i * from_stride];
}

HALOLAB_DEVICE void halolab_move(HalolabGroup group, void *to, const void *from, int size,
                                 size_t count, ptrdiff_t to_stride = 1, ptrdiff_t from_stride = 1) {
    if (size == 16)
        halolab_move_units<uint4>(group, to, from, count, to_stride, from_stride);
    else if (size == 8)
        halolab_move_units<uint64_t>(group, to, from, count, to_stride, from_stride);
    else if (size == 4)
        halolab_move_units<uint32_t>(group, to, from, count, to_stride, from_stride);
    else if (size == 2)
        halolab_move_units<uint16_t>(group, to, from, count, to_stride, from_stride);
    else
        halolab_move_units<uint8_t>(group, to, from, count, to_stride, from_stride);
}

// In the widest units that the addresses and the length allow.
HALOLAB_DEVICE void halolab_move_bytes(HalolabGroup group, void *to, const void *from,
                                       size_t bytes) {
    int shift = __ffs((int)(HALOLAB_ADDRESS(to) | HALOLAB_ADDRESS(from) | bytes | 16)) - 1;
    halolab_move(group, to, from, 1 << shift, bytes >> shift);
}

template <typename Unit, typename Target>
HALOLAB_DEVICE void halolab_store_as(void *to, const void *value) {
    Unit unit;
    memcpy(&unit, value, sizeof unit);
    *(Target *)to = unit;
}

template <typename Unit> HALOLAB_DEVICE void halolab_move_value(int how, void *far, void *value) {
    if (how & HALOLAB_GET) {
        Unit unit = far ? *(const Unit *)far : 0;
        memcpy(value, &unit, sizeof unit);
    } else if (far && how & HALOLAB_FLAG) {
        halolab_store_as<Unit, volatile Unit>(far, value);
    } else if (far) {
        halolab_store_as<Unit, Unit>(far, value);
    }
}

HALOLAB_DEVICE void halolab_move_value(int how, int size, void *far, void *value) {
    if (size == 8)
        halolab_move_value<uint64_t>(how, far, value);
    else if (size == 4)
        halolab_move_value<uint32_t>(how, far, value);
    else if (size == 2)
        halolab_move_value<uint16_t>(how, far, value);
    else
        halolab_move_value<uint8_t>(how, far, value);
}

HALOLAB_DEVICE char *halolab_address(const char *call, const void *symmetric, size_t bytes, int pe,
                                     int how, const void *near = NULL) {
    return (char *)__halolab_nvshmem_address(HALOLAB_ADDRESS(call), HALOLAB_ADDRESS(symmetric),
                                             bytes, pe, HALOLAB_ADDRESS(near), how);
}

// The bytes have been moved, but the program may not rely on that yet.
HALOLAB_DEVICE void halolab_leave_open(const char *call, HalolabTransfer t, char *far, char *near) {
    bool gets = t.how & HALOLAB_GET, is_dense = t.dest_stride == 1 && t.source_stride == 1;
    ptrdiff_t far_stride = gets ? t.source_stride : t.dest_stride;
    uint64_t detail = HALOLAB_ADDRESS(near);
    if (t.how & HALOLAB_VALUE) {
        detail = 0;
        memcpy(&detail, near, t.size);
    }
#pragma unroll 1
    for (size_t i = 0; i < (is_dense ? 1 : t.count); i++)
        __halolab_nvshmem_leave_open(HALOLAB_ADDRESS(call),
                                     HALOLAB_ADDRESS(far + i * far_stride * t.size),
                                     is_dense ? t.count * t.size : t.size, t.pe, detail, t.how);
}

HALOLAB_DEVICE void halolab_move_data(const char *call, HalolabGroup group, HalolabTransfer t) {
    bool gets = t.how & HALOLAB_GET;
    void *near = gets ? t.dest : (void *)t.source;
    char *far =
        halolab_address(call, gets ? t.source : t.dest,
                        HALOLAB_SPAN(t.count, gets ? t.source_stride : t.dest_stride, t.size), t.pe,
                        t.how, t.how & HALOLAB_VALUE ? NULL : near);
    void *to = gets ? near : far, *from = gets ? far : near;
    if (t.how & HALOLAB_VALUE)
        halolab_move_value(t.how, t.size, far, near);
    else if (far && t.dest_stride == 1 && t.source_stride == 1)
        halolab_move_bytes(group, to, from, t.count * t.size);
    else if (far)
        halolab_move(group, to, from, t.size, t.count, t.dest_stride, t.source_stride);
    if (far && group.index == 0 && (!gets || t.how & HALOLAB_NBI))
        halolab_leave_open(call, t, far, (char *)near);
}

HALOLAB_DEVICE void halolab_signal(const char *call, HalolabTransfer t) {
    if (t.size > 0) // it has data to order itself after
        __threadfence_system();
    uint64_t word = __halolab_nvshmem_prepare(HALOLAB_ADDRESS(call), HALOLAB_ADDRESS(t.signal),
                                              t.signal_operation, t.pe);
    if (word && t.signal_operation == NVSHMEM_SIGNAL_SET)
        *(volatile uint64_t *)word = t.signal_value;
    else if (word)
        atomicAdd_system((unsigned long long *)word, t.signal_value);
    __halolab_nvshmem_publish();
}

// As in the real library, a group's call begins and ends with a barrier of its threads.
HALOLAB_DEVICE void halolab_nvshmem_transfer(HalolabCaller caller, HalolabTransfer transfer) {
    HalolabGroup group(caller.who);
    group.sync();
    if (transfer.count > 0)
        halolab_move_data(caller.name, group, transfer);
    group.sync();
    if (transfer.how & HALOLAB_SIGNALS) {
        if (group.index == 0)
            halolab_signal(caller.name, transfer);
        group.sync();
    }
}

HALOLAB_DEVICE void halolab_nvshmem_settle(HalolabCaller, bool is_quiet) {
    __halolab_nvshmem_settle(is_quiet);
    __threadfence_system();
}

HALOLAB_DEVICE int halolab_nvshmem_ask(const char *call, int question, int team, int pe,
                                       int other_team) {
    return (int)__halolab_nvshmem_ask(HALOLAB_ADDRESS(call), question, team, pe, other_team);
}

HALOLAB_DEVICE void *halolab_nvshmem_pointer(const void *symmetric, int pe) {
    return (void *)__halolab_nvshmem_pointer(HALOLAB_ADDRESS(symmetric), pe);
}

HALOLAB_DEVICE void halolab_nvshmem_exit(int status) {
    __halolab_nvshmem_global_exit(status);
}

#endif
