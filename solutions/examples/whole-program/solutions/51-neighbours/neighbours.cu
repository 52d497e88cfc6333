// SOLUTION ONLY
#include "sums.h"

// END
#include <stdio.h>
#include <stdlib.h>

#define TODO(n, text) (printf("%s:%d: TODO %d: %s\n", __FILE__, __LINE__, n, text), exit(1))

int main(int count, char **arguments) {
    // STEP 1: Read the input, compute the sums, and write them.
    FILE *input = count == 3 ? fopen(arguments[1], "rb") : NULL;
    FILE *output = input ? fopen(arguments[2], "wb") : NULL;
    size_t length = input && fseek(input, 0, SEEK_END) == 0 ? ftell(input) / sizeof(float) : 0;
    float *values = (float *)calloc(length + 1, sizeof(float));
    bool done = output && length >= 2 && fseek(input, 0, SEEK_SET) == 0 &&
                fread(values, sizeof(float), length, input) == length &&
                add_neighbours(values, length - 1) &&
                fwrite(values, sizeof(float), length - 1, output) == length - 1 &&
                fclose(output) == 0;
    free(values);
    if (!done)
        fputs("neighbours INPUT OUTPUT needs a GPU, and a file of two floats or more\n", stderr);
    return !done;
    // END
}
