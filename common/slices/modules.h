// Each slice's own __constant__ and __device__ variables.
//
// The slices of a GPU share its context, and so would share every module variable. Instead, each
// slice has its own copy of a module (the device code of one source file), and calls that name a
// kernel or a variable are steered to that copy. A module without variables needs no copy. One
// with a __managed__ variable gets none, since all devices must see that one variable; its other
// variables are then shared too.
#ifndef HALOLAB_SLICES_MODULES_H
#define HALOLAB_SLICES_MODULES_H

typedef struct CUkern_st *KernelHandle; // cudaKernel_t, which CUDA 12.0 lacks

// What to give the runtime, on the current device, for the host address of a kernel or variable.
const void *own_copy(const void *symbol);

// Gives the variables of `device` their initial values again.
void modules_reset(int device);

#endif
