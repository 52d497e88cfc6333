// With -DNUMBER, a library whose kernel gives that number. Without, a program that loads and
// unloads each library that it is given, and prints their numbers.
#include <dlfcn.h>
#include <stdio.h>

#ifdef NUMBER
static __device__ int base = NUMBER;
static __managed__ int result;

static __global__ void compute(void) {
    result = base + 10 * NUMBER;
}

extern "C" int number(void) {
    int copy = 0;
    compute<<<1, 1>>>();
    cudaMemcpyFromSymbol(&copy, base, sizeof copy);
    return 100 * copy + result;
}
#else
int main(int count, char **arguments) {
    for (int i = 1; i < count; i++) {
        void *library = dlopen(arguments[i], RTLD_NOW);
        if (!library)
            return 1;
        printf("%d ", ((int (*)(void))dlsym(library, "number"))());
        dlclose(library);
    }
    return cudaDeviceSynchronize() != cudaSuccess;
}
#endif
