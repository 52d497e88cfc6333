// Prints functions whose last bits differ between machines, to few enough digits to hide that.
//
// As in forms.h, a program defines `functions`, a list of FLOAT and DOUBLE statements that is
// compiled twice: the device evaluates each expression in x and y, and the host prints the results.
#ifndef HALOLAB_CONFORMANCE_FUNCTIONS_H
#define HALOLAB_CONFORMANCE_FUNCTIONS_H

#include "../conformance.h"

enum { MAX_ARGUMENTS = 32, MAX_FUNCTIONS = 128 };

typedef struct {
    double x, y;
} Arguments;

typedef struct {
    Arguments arguments;
    double *results; // device: this thread's, host: the first thread's, for the current function
    int count;
} Cursor;

static __host__ __device__ void functions(Cursor *cursor);

#ifdef __CUDA_ARCH__
#define FUNCTION(label, type, digits, error, ...)                                                  \
    do {                                                                                           \
        [[maybe_unused]] type x = (type)cursor->arguments.x, y = (type)cursor->arguments.y;        \
        *cursor->results = (__VA_ARGS__);                                                          \
        cursor->results += MAX_ARGUMENTS;                                                          \
    } while (0)
#else
#define FUNCTION(label, type, digits, error, ...) print_function(cursor, label, digits, error)
#endif

#define FLOAT(...) FUNCTION(#__VA_ARGS__, float, 4, 5e-7, __VA_ARGS__)
#define DOUBLE(...) FUNCTION(#__VA_ARGS__, double, 12, 1e-15, __VA_ARGS__)
// For results that are exact, and for those that are coarser than a float.
#define EXACT_FLOAT(...) FUNCTION(#__VA_ARGS__, float, 9, 0, __VA_ARGS__)
#define EXACT_DOUBLE(...) FUNCTION(#__VA_ARGS__, double, 17, 0, __VA_ARGS__)
#define COARSE(type, ...) FUNCTION(#__VA_ARGS__, type, 3, 2e-5, __VA_ARGS__)

static inline void print_function(Cursor *cursor, const char *label, int digits, double error) {
    printf("%s:", label);
    for (int i = 0; i < cursor->count; i++)
        print_rounded(label, cursor->results[i], digits, error);
    printf("\n");
    cursor->results += MAX_ARGUMENTS;
}

static __global__ void evaluate_functions(const Arguments *arguments, double *results) {
    Cursor cursor = {arguments[threadIdx.x], results + threadIdx.x, 0};
    functions(&cursor);
}

// Prints a line for each function, with a column for each pair of arguments.
static inline void run_functions(const Arguments *arguments, int count) {
    static double results[MAX_FUNCTIONS * MAX_ARGUMENTS];
    Arguments *device_arguments = (Arguments *)copy_to_device(arguments, count * sizeof *arguments);
    double *device_results = (double *)copy_to_device(results, sizeof results);
    evaluate_functions<<<1, count>>>(device_arguments, device_results);
    MUST(cudaGetLastError());
    MUST(cudaMemcpy(results, device_results, sizeof results, cudaMemcpyDeviceToHost));
    printf("x, y:");
    for (int i = 0; i < count; i++)
        printf(" (%g, %g)", arguments[i].x, arguments[i].y);
    printf("\n");
    Cursor cursor = {{0, 0}, results, count};
    functions(&cursor);
}

#endif
