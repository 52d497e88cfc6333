// Lab 00: survey the machine. common/include/survey.h says what each function must do.
#include "survey.h"

#include "lab.h"

#include <stdio.h>

int survey_count(void) {
    int count = 0;
    TODO(1, "Ask the runtime how many GPUs there are.");
    return count;
}

GpuFacts survey_describe(int gpu) {
    GpuFacts facts = {};
    TODO(2, "Fill in the facts from the GPU's properties.");
    return facts;
}

bool survey_can_reach(int gpu, int peer) {
    int can = 0;
    TODO(3, "Ask whether gpu can access peer's memory.");
    return can;
}

void *survey_try_allocate(int gpu, size_t bytes) {
    void *memory = NULL;
    TODO(4, "Allocate on the GPU. Survive running out of memory, but no other error.");
    return memory;
}

int survey_owner(const void *pointer) {
    int owner = -1;
    TODO(5, "Ask the runtime what kind of memory this is, and whose.");
    return owner;
}

__global__ void count_up(int *values, int count, int first) {
    TODO(7, "Work out this thread's index, and write its value if there is one.");
}

void survey_count_up(int gpu, int *values, int count, int first) {
    TODO(6, "Launch count_up on the GPU, check the launch, and wait for it.");
}
