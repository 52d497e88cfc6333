// A program of many scenarios, of which its argument picks one. It prints the name of the error
// that the scenario returns.
//
// test_findings.c reads the source. A `// =>` comment above a scenario gives the exit status, what
// is printed, and the findings, whose locations are the lines with those `// @` marks. Without one
// the scenario must succeed and get no finding. A `// sim:` comment gives options.
#ifndef HALOLAB_SIM_TESTS_SCENARIO_H
#define HALOLAB_SIM_TESTS_SCENARIO_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static struct {
    const char *name;
    cudaError_t (*run)(void);
} scenarios[128];
static int scenario_count;

#define SCENARIO(function)                                                                         \
    static cudaError_t function(void);                                                             \
    __attribute__((constructor)) static void add_##function(void) {                                \
        scenarios[scenario_count].name = #function;                                                \
        scenarios[scenario_count++].run = function;                                                \
    }                                                                                              \
    static cudaError_t function(void)

#define EXPECT(...) expect((__VA_ARGS__), #__VA_ARGS__, __LINE__)
#define MUST(...) EXPECT((__VA_ARGS__) == cudaSuccess)

static inline void expect(bool holds, const char *condition, int line) {
    if (!holds) {
        printf("line %d: not so: %s", line, condition);
        fflush(stdout);
        _Exit(3);
    }
}

static inline int run_scenario(int count, char **arguments) {
    for (int i = 0; count == 2 && i < scenario_count; i++)
        if (strcmp(arguments[1], scenarios[i].name) == 0)
            return printf("%s", cudaGetErrorName(scenarios[i].run())) < 0;
    return 3;
}

#endif
