// ld and st in every state space, width and vector form, and conversion between address spaces.
#include "../conformance.h"

__constant__ __align__(16) uint32_t constant_words[8] = {
    0x80c1e2f3, 0x04152637, 0xf8e9dacb, 0x7c6d5e4f, 0x90a1b2c3, 0x14253647, 0xd8c9baab, 0x6c5d4e3f};

// Each load goes to a 64-bit register, which shows how narrow types are extended.
#define LOAD(opcode, offset)                                                                       \
    asm volatile(opcode " %0, [%1+" #offset "];" : "=l"(*wide++) : "l"(address) : "memory")

// Loads a vector and folds it into one value, giving each element a weight of its own.
#define LOAD2(opcode, type, offset)                                                                \
    asm volatile("{.reg .b64 x, y; .reg " type " a, b;" opcode ".v2" type " {a, b}, [%1+" #offset  \
                 "]; cvt.u64" type " x, a; cvt.u64" type " y, b; mad.lo.u64 %0, y, 65537, x;}"     \
                 : "=l"(*wide++)                                                                   \
                 : "l"(address)                                                                    \
                 : "memory")
#define LOAD4(opcode, offset)                                                                      \
    do {                                                                                           \
        uint32_t *words = (uint32_t *)wide;                                                        \
        asm volatile(opcode " {%0, %1, %2, %3}, [%4+" #offset "];"                                 \
                     : "=r"(words[0]), "=r"(words[1]), "=r"(words[2]), "=r"(words[3])              \
                     : "l"(address)                                                                \
                     : "memory");                                                                  \
        wide += 2;                                                                                 \
    } while (0)

#define ALL_LOADS(opcode)                                                                          \
    LOAD(opcode ".s8", 3);                                                                         \
    LOAD(opcode ".u8", 3);                                                                         \
    LOAD(opcode ".s16", 2);                                                                        \
    LOAD(opcode ".u16", 10);                                                                       \
    LOAD(opcode ".s32", 8);                                                                        \
    LOAD(opcode ".u32", 8);                                                                        \
    LOAD(opcode ".b64", 24);                                                                       \
    LOAD(opcode ".f64", 16);                                                                       \
    LOAD2(opcode, ".u8", 6);                                                                       \
    LOAD2(opcode, ".s16", 8);                                                                      \
    LOAD2(opcode, ".u32", 8);                                                                      \
    LOAD2(opcode, ".u64", 16);                                                                     \
    LOAD4(opcode ".v4.s8", 8);                                                                     \
    LOAD4(opcode ".v4.u16", 8);                                                                    \
    LOAD4(opcode ".v4.f32", 16)

// Fills most of 96 bytes. Narrow stores take the low bits of their registers.
// clang-format off
#define ALL_STORES(opcode)                                                                         \
    asm volatile(opcode ".u8 [%0+1], %1;" opcode ".s16 [%0+2], %2;" opcode ".b32 [%0+4], %3;"      \
                 opcode ".u64 [%0+8], %3;" opcode ".v2.u8 [%0+16], {%1, %2};"                      \
                 opcode ".v4.u8 [%0+20], {%2, %1, %1, %2};" opcode ".v2.u16 [%0+24], {%1, %2};"    \
                 opcode ".u32 [%0+28], -2;" opcode ".v4.u16 [%0+32], {%1, %2, %2, %1};"            \
                 opcode ".v2.f32 [%0+40], {%1, %2};" opcode ".v4.u32 [%0+48], {%1, 7, %2, %1};"    \
                 opcode ".v2.u64 [%0+64], {%3, %3};" opcode ".f64 [%0+80], 0d3FF8000000000000;"    \
                 :                                                                                 \
                 : "l"(address), "r"(in[t]), "r"(in[t + 32]), "l"(((const uint64_t *)in)[t + 32])  \
                 : "memory")
// clang-format on

enum { LOADED_WORDS = 64, STORED_WORDS = 24 };

// `memory` is where a thread's words live, and `to_space` turns it into the address to use.
#define ACCESS_KERNELS(name, space, memory, to_space)                                              \
    __global__ void load_##name(uint32_t *out, const uint32_t *in) {                               \
        PLACES;                                                                                    \
        for (int i = 0; i < 8; i++)                                                                \
            (memory)[i] = in[8 * t + i];                                                           \
        uint64_t *wide = (uint64_t *)(out + LOADED_WORDS * t), address = to_space(memory);         \
        ALL_LOADS("ld" space);                                                                     \
    }                                                                                              \
    __global__ void store_##name(uint32_t *out, const uint32_t *in) {                              \
        PLACES;                                                                                    \
        for (int i = 0; i < STORED_WORDS; i++)                                                     \
            (memory)[i] = 0;                                                                       \
        uint64_t address = to_space(memory);                                                       \
        ALL_STORES("st" space);                                                                    \
        for (int i = 0; i < STORED_WORDS; i++)                                                     \
            out[STORED_WORDS * t + i] = (memory)[i];                                               \
    }

#define PLACES                                                                                     \
    int t = threadIdx.x;                                                                           \
    __shared__ __align__(16) uint32_t tile[32][STORED_WORDS];                                      \
    [[maybe_unused]] __align__(16) uint32_t local[STORED_WORDS];                                   \
    [[maybe_unused]] uint32_t *shared = tile[t], *global = out + WORDS / 2 + STORED_WORDS * t

// clang-format off
ACCESS_KERNELS(global, ".global", global, __cvta_generic_to_global)
ACCESS_KERNELS(shared, ".shared", shared, __cvta_generic_to_shared)
ACCESS_KERNELS(local, ".local", local, __cvta_generic_to_local)
ACCESS_KERNELS(generic_mixed, "", t % 3 == 0 ? global : t % 3 == 1 ? shared : local, (uint64_t))
// clang-format on

__global__ void load_constant(uint32_t *out, const uint32_t *) {
    uint64_t *wide = (uint64_t *)out, address = __cvta_generic_to_constant(constant_words);
    ALL_LOADS("ld.const");
    address = (uint64_t)constant_words;
    ALL_LOADS("ld");
}

__global__ void qualifiers(uint32_t *out, const uint32_t *in) {
    uint64_t *wide = (uint64_t *)out, address = __cvta_generic_to_global(in + 8);
    LOAD("ld.global.u32", -4);
    LOAD("ld.global.nc.u32", 0);
    LOAD("ld.global.ca.u32", 4);
    LOAD("ld.global.cg.u32", 8);
    LOAD("ld.global.cs.u32", 12);
    LOAD("ld.global.lu.u32", 16);
    LOAD("ld.global.cv.u32", 20);
    LOAD("ld.volatile.global.u32", 24);
    LOAD("ld.relaxed.gpu.global.u32", 28);
    LOAD("ld.acquire.sys.global.u32", 32);
    LOAD("ld.global.L1::evict_last.u32", 36);
    LOAD("ld.global.nc.L2::128B.u32", 40);
    LOAD("ldu.global.u32", 44);
    asm volatile("prefetch.global.L2 [%1]; st.global.wb.u32 [%0], 1; st.global.cg.u32 [%0+4], 2;"
                 "st.global.cs.u32 [%0+8], 3; st.global.wt.u32 [%0+12], 4;"
                 "st.volatile.global.u32 [%0+16], 5; st.relaxed.cta.global.u32 [%0+20], 6;"
                 "fence.acq_rel.gpu; st.release.gpu.global.u32 [%0+24], 7; fence.sc.sys;"
                 :
                 : "l"(__cvta_generic_to_global(wide)), "l"(address)
                 : "memory");
}

static __device__ __noinline__ uint32_t space_of(const void *pointer) {
    return __isGlobal(pointer) | __isShared(pointer) << 4 | __isLocal(pointer) << 8 |
           __isConstant(pointer) << 12;
}

__global__ void spaces(uint32_t *out, const uint32_t *in) {
    PLACES;
    const void *pointers[] = {global, shared, local, constant_words};
    for (int i = 0; i < 4; i++)
        out[i] = space_of(pointers[(i + (in[0] == 0)) % 4]);
    out[4] = __cvta_shared_to_generic(__cvta_generic_to_shared(shared + 3)) == shared + 3;
    out[5] = __cvta_local_to_generic(__cvta_generic_to_local(local + 1)) == local + 1;
    uint32_t short_address = (uint32_t)__cvta_generic_to_shared(shared);
    asm volatile("st.shared.u32 [%0+4], 9;" : : "r"(short_address) : "memory");
    out[6] = shared[1];
}

// The lanes of a warp read one word, then neighbours in reverse, strided, scattered and as bytes.
__global__ void lane_patterns(uint32_t *out, const uint32_t *in) {
    int t = threadIdx.x;
    out[5 * t] = in[7];
    out[5 * t + 1] = in[100 - t];
    out[5 * t + 2] = in[33 * t];
    out[5 * t + 3] = in[in[t] % WORDS];
    out[5 * t + 4] = ((const signed char *)in)[t + 1];
    if (in[t] & 1)
        ((uint16_t *)out)[1001 + t] = (uint16_t)in[t];
}

int main(void) {
    RUN(load_global, 1, 32, 36);
    RUN(load_shared, 1, 32, 36);
    RUN(load_local, 1, 32, 36);
    RUN(load_generic_mixed, 1, 32, 36);
    RUN(load_constant, 1, 1, 36);
    RUN(store_global, 1, 32, STORED_WORDS);
    RUN(store_shared, 1, 32, STORED_WORDS);
    RUN(store_local, 1, 32, STORED_WORDS);
    RUN(store_generic_mixed, 1, 32, STORED_WORDS);
    RUN(qualifiers, 1, 1, 33);
    RUN(spaces, 1, 1, 7);
    RUN(lane_patterns, 1, 70, 10);
}
