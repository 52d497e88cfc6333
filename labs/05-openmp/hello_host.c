// Plain C with OpenMP and no CUDA, so gcc can compile it. hello_device.cu has the rest.
#include <omp.h>
#include <stdio.h>

int count_gpus(void);
void greet_from(int gpu);

int main(void) {
#pragma omp parallel num_threads(count_gpus())
    {
        printf("thread %d of %d\n", omp_get_thread_num(), omp_get_num_threads());
        greet_from(omp_get_thread_num());
    }
    return 0;
}
