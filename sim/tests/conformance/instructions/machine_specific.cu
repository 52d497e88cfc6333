// Results that PTX leaves to the machine: integer division by zero, and the bits of NaN results.
#include "../conformance.h"

// Runs one instruction in one thread, on operands read from memory.
#define KERNEL(name, text, type, constraint)                                                       \
    __global__ void name(uint64_t *values) {                                                       \
        type result;                                                                               \
        asm volatile(text                                                                          \
                     : "=" constraint(result)                                                      \
                     : constraint((type)values[0]), constraint((type)values[1]));                  \
        values[0] = result;                                                                        \
    }
#define KERNEL16(name, text) KERNEL(name, text, uint16_t, "h")
#define KERNEL32(name, text) KERNEL(name, text, uint32_t, "r")
#define KERNEL64(name, text) KERNEL(name, text, uint64_t, "l")

// clang-format off
KERNEL16(div_s16, "div.s16 %0, %1, %2;")
KERNEL16(div_u16, "div.u16 %0, %1, %2;")
KERNEL16(rem_s16, "rem.s16 %0, %1, %2;")
KERNEL16(rem_u16, "rem.u16 %0, %1, %2;")
KERNEL32(div_s32, "div.s32 %0, %1, %2;")
KERNEL32(div_u32, "div.u32 %0, %1, %2;")
KERNEL32(rem_s32, "rem.s32 %0, %1, %2;")
KERNEL32(rem_u32, "rem.u32 %0, %1, %2;")
KERNEL64(div_s64, "div.s64 %0, %1, %2;")
KERNEL64(div_u64, "div.u64 %0, %1, %2;")
KERNEL64(rem_s64, "rem.s64 %0, %1, %2;")
KERNEL64(rem_u64, "rem.u64 %0, %1, %2;")
KERNEL16(add_f16, "add.f16 %0, %1, %2;")
KERNEL32(add_f32, "add.f32 %0, %1, %2;")
KERNEL32(mul_f32, "mul.f32 %0, %1, %2;")
KERNEL32(fma_f32, "fma.rn.f32 %0, %1, %2, %2;")
KERNEL32(div_f32, "div.rn.f32 %0, %1, %2;")
KERNEL32(min_f32, "min.f32 %0, %1, %2;")
KERNEL32(sqrt_f32, "sqrt.rn.f32 %0, %1;")
KERNEL64(add_f64, "add.f64 %0, %1, %2;")
KERNEL64(mul_f64, "mul.f64 %0, %1, %2;")
KERNEL64(div_f64, "div.rn.f64 %0, %1, %2;")
KERNEL64(sqrt_f64, "sqrt.rn.f64 %0, %1;")
// clang-format on

static void show_one(const char *label, void (*kernel)(uint64_t *), uint64_t a, uint64_t b) {
    uint64_t operands[2] = {a, b}, result;
    uint64_t *device = (uint64_t *)copy_to_device(operands, sizeof operands);
    kernel<<<1, 1>>>(device);
    MUST(cudaMemcpy(&result, device, sizeof result, cudaMemcpyDeviceToHost));
    MUST(cudaFree(device));
    printf("%s %" PRIx64 " %" PRIx64 " -> %" PRIx64 "\n", label, a, b, result);
}
#define ONE(kernel, a, b) show_one(#kernel, kernel, a, b)

#define BY_ZERO(kernel)                                                                            \
    ONE(kernel, 0, 0);                                                                             \
    ONE(kernel, 7, 0);                                                                             \
    ONE(kernel, (uint64_t)-7, 0)

static void division_by_zero(void) {
    section("division by zero");
    BY_ZERO(div_s16);
    BY_ZERO(div_u16);
    BY_ZERO(rem_s16);
    BY_ZERO(rem_u16);
    BY_ZERO(div_s32);
    BY_ZERO(div_u32);
    BY_ZERO(rem_s32);
    BY_ZERO(rem_u32);
    BY_ZERO(div_s64);
    BY_ZERO(div_u64);
    BY_ZERO(rem_s64);
    BY_ZERO(rem_u64);
}

static void new_nans(void) {
    section("NaN from numbers");
    ONE(add_f16, 0x7c00, 0xfc00);
    ONE(add_f32, 0x7f800000, 0xff800000);
    ONE(mul_f32, 0x7f800000, 0);
    ONE(fma_f32, 0x7f800000, 0);
    ONE(div_f32, 0, 0);
    ONE(sqrt_f32, 0xbf800000, 0);
    ONE(add_f64, 0x7ff0000000000000, 0xfff0000000000000);
    ONE(mul_f64, 0x7ff0000000000000, 0);
    ONE(div_f64, 0, 0);
    ONE(sqrt_f64, 0xbff0000000000000, 0);
}

static void propagated_nans(void) {
    section("NaN from NaN");
    ONE(add_f16, 0xfe12, 0x3c00);
    ONE(add_f32, 0xffc12345, 0x3f800000);
    ONE(mul_f32, 0x3f800000, 0x7f812345);
    ONE(fma_f32, 0xffc12345, 0x3f800000);
    ONE(div_f32, 0xffc12345, 0x3f800000);
    ONE(min_f32, 0xffc12345, 0x7fc54321);
    ONE(min_f32, 0x7f812345, 0x3f800000);
    ONE(add_f64, 0xfff8000000012345, 0x3ff0000000000000);
    ONE(mul_f64, 0x3ff0000000000000, 0x7ff0000000012345);
    ONE(div_f64, 0x7ff8000000012345, 0x3ff0000000000000);
}

int main(void) {
    division_by_zero();
    new_nans();
    propagated_nans();
}
