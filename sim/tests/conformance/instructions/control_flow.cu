// Branches, loops and switches on which the lanes of a warp disagree.
#include "../conformance.h"

__global__ void nested_branches(uint32_t *out, const uint32_t *in) {
    uint32_t t = threadIdx.x, value = in[t];
    if (value & 1) {
        if (value & 2)
            out[t] = in[value % 100];
        else if (value & 4)
            out[t] = value / (t + 1);
        else
            return;
    } else if (value & 8 && in[t + 1] & 8) {
        out[t + 128] = value;
    }
    out[t] += 1;
}

__global__ void collatz_steps(uint32_t *out, const uint32_t *in) {
    uint64_t value = in[threadIdx.x] % 1000 + 1;
    uint32_t steps = 0;
    for (; value != 1; steps++)
        value = value % 2 ? 3 * value + 1 : value / 2;
    out[threadIdx.x] = steps;
}

__global__ void break_continue_return(uint32_t *out, const uint32_t *in) {
    uint32_t t = threadIdx.x, sum = 0;
    for (uint32_t i = 0; i < t % 11; i++) {
        if (in[t + i] % 5 == 0)
            continue;
        for (uint32_t j = 0;; j++) {
            uint32_t value = in[t + 7 * i + j];
            if (value % 61 == 0) {
                out[t] = ~sum;
                return;
            }
            if (value % 4 == 0)
                break;
            sum = 3 * sum + value;
        }
    }
    out[t] = sum;
}

// A loop with two entries.
__global__ void irreducible_loop(uint32_t *out, const uint32_t *in) {
    uint32_t value = in[threadIdx.x], rounds = value % 9;
    if (value & 0x100)
        goto second;
first:
    value = value * 5 + in[value % 64];
second:
    value ^= in[value % 32] >> 3;
    if (rounds-- > 0)
        goto first;
    out[threadIdx.x] = value;
}

__global__ void dense_switch(uint32_t *out, const uint32_t *in) {
    uint32_t value = in[threadIdx.x];
    for (int i = 0; i < 6; i++) {
        // clang-format off
        switch (in[threadIdx.x + i] % 14) {
        case 0: value += 17; break;
        case 1: value *= 3; break;
        case 2: value ^= in[value % 50]; // falls through
        case 3: value = __brev(value); break;
        case 4: value /= i + 2; break;
        case 5: continue;
        case 6: value = ~value; break;
        case 7: value = in[value % 99]; break;
        case 8: value -= __popc(value); break;
        case 9: value <<= 1; break;
        case 10: out[threadIdx.x + 128] = value; break;
        case 11: value |= 0x101; break;
        default: value >>= 1;
        }
        // clang-format on
        value += i;
    }
    out[threadIdx.x] = value;
}

__global__ void switch_of_constants(uint32_t *out, const uint32_t *in) {
    // clang-format off
    switch (in[threadIdx.x] % 8 * 1000) {
    case 0: out[threadIdx.x] = 31; break;
    case 1000: out[threadIdx.x] = 28; break;
    case 3000: out[threadIdx.x] = 365; break;
    case 4000: out[threadIdx.x] = 12; break;
    case 7000: out[threadIdx.x] = 7; break;
    default: break;
    }
    // clang-format on
}

__global__ void branch_table(uint32_t *out, const uint32_t *in) {
    asm volatile("{\n"
                 "targets: .branchtargets zero, one, two, one;\n"
                 "brx.idx %1, targets;\n"
                 "zero: mov.u32 %0, 10; bra done;\n"
                 "one: mov.u32 %0, 11; bra done;\n"
                 "two: mov.u32 %0, 12;\n"
                 "done:\n"
                 "}"
                 : "=r"(out[threadIdx.x])
                 : "r"(in[threadIdx.x] % 4));
}

// Labels and registers belong to their braces, so two copies of this do not clash.
static __device__ __forceinline__ uint32_t triangle(uint32_t n) {
    uint32_t sum;
    asm volatile("{\n"
                 ".reg .pred p; .reg .u32 i, s; mov.u32 i, %1; mov.u32 s, 0;\n"
                 "again: add.u32 s, s, i; setp.ne.u32 p, i, 0; sub.u32 i, i, 1; @p bra again;\n"
                 "mov.u32 %0, s;\n"
                 "}"
                 : "=r"(sum)
                 : "r"(n));
    return sum;
}

__global__ void scoped_labels(uint32_t *out, const uint32_t *in) {
    out[threadIdx.x] = triangle(triangle(in[threadIdx.x] % 6));
}

static __device__ __noinline__ void exit_if(bool condition) {
    if (condition)
        asm volatile("exit;");
}

__global__ void exit_in_a_call(uint32_t *out, const uint32_t *in) {
    *(volatile uint32_t *)&out[threadIdx.x] = 1;
    exit_if(in[threadIdx.x] & 1);
    *(volatile uint32_t *)&out[threadIdx.x] = 2;
}

int main(void) {
    RUN(nested_branches, 1, 100, 8);
    RUN(collatz_steps, 1, 100, 8);
    RUN(break_continue_return, 1, 100, 8);
    RUN(irreducible_loop, 1, 100, 8);
    RUN(dense_switch, 1, 100, 8);
    RUN(switch_of_constants, 1, 100, 8);
    RUN(branch_table, 1, 100, 8);
    RUN(scoped_labels, 1, 100, 8);
    RUN(exit_in_a_call, 1, 100, 8);
}
