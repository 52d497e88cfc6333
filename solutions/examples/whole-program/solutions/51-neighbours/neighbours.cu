// SOLUTION ONLY
#include "sums.h"

// END
#include <stdio.h>
#include <stdlib.h>

#define TODO(n, text) (printf("%s:%d: TODO %d: %s\n", __FILE__, __LINE__, n, text), exit(1))

// SOLUTION ONLY
static void require(bool holds, const char *trouble) {
    if (holds)
        return;
    fprintf(stderr, "neighbours: %s\n", trouble);
    exit(1);
}

// END
int main(int count, char **arguments) {
    // STEP 1: Read the input, compute the sums, and write them.
    require(count == 3, "usage: neighbours INPUT OUTPUT");
    FILE *input = fopen(arguments[1], "rb");
    require(input && fseek(input, 0, SEEK_END) == 0, "the input cannot be opened");
    long length = ftell(input) / (long)sizeof(float);
    require(length >= 2 && fseek(input, 0, SEEK_SET) == 0, "the input has fewer than two floats");
    float *values = (float *)malloc(length * sizeof(float));
    require(values && fread(values, length * sizeof(float), 1, input) == 1, "it cannot be read");
    fclose(input);
    require(add_neighbours(values, length - 1), "a CUDA call failed");
    FILE *output = fopen(arguments[2], "wb");
    require(output && fwrite(values, (length - 1) * sizeof(float), 1, output) == 1 &&
                fclose(output) == 0,
            "the output cannot be written");
    free(values);
    // END
}
