// What quick_compiler.sh.in gives a source in place of CUDA's header of mathematical functions.
#include <stdlib.h>

extern "C" __attribute__((host, device, device_builtin)) float fmaxf(float, float) noexcept;
extern "C" __attribute__((host, device, device_builtin)) float fabsf(float) noexcept;
