// Writes an input for lab 17. u starts at 0, and f is such that the exact solution is
// sin(pi x / width) * sin(pi y / height), whose peak is 1.
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

// 0 unless it is a whole number that fits.
static int32_t count_in(const char *word) {
    char *end;
    long number = strtol(word, &end, 10);
    return *end || number < 0 || number > INT32_MAX ? 0 : (int32_t)number;
}

int main(int count, char **arguments) {
    if (count != 7) {
        fputs("usage: make_input NX NY MAX_SWEEPS CHECK_EVERY TOLERANCE FILE\n", stderr);
        return 1;
    }
    int32_t nx = count_in(arguments[1]), ny = count_in(arguments[2]);
    int32_t integers[] = {nx, ny, count_in(arguments[3]), count_in(arguments[4])};
    if (nx < 3 || ny < 3 || integers[2] < 1 || integers[3] < 1) {
        fputs("make_input: NX and NY must be at least 3, and the next two at least 1\n", stderr);
        return 1;
    }
    char *end;
    float tolerance = strtof(arguments[5], &end), spacing = 1.0F / (float)(nx - 1);
    if (*end) {
        fputs("make_input: TOLERANCE must be a number, such as 1e-4\n", stderr);
        return 1;
    }
    float *row = calloc(nx, sizeof(float));
    FILE *file = row ? fopen(arguments[6], "wb") : NULL;
    if (!file) {
        perror(arguments[6]);
        free(row);
        return 1;
    }
    fwrite(integers, sizeof integers, 1, file);
    fwrite(&tolerance, sizeof tolerance, 1, file);
    fwrite(&spacing, sizeof spacing, 1, file);
    for (int y = 0; y < ny; y++)
        fwrite(row, sizeof(float), nx, file);

    double pi = acos(-1), along_x = pi / (nx - 1), along_y = pi / (ny - 1);
    double peak = (along_x * along_x + along_y * along_y) / ((double)spacing * spacing);
    for (int y = 0; y < ny; y++) {
        double height = peak * sin(along_y * y);
        for (int x = 0; x < nx; x++)
            row[x] = (float)(height * sin(along_x * x));
        fwrite(row, sizeof(float), nx, file);
    }
    free(row);
    if (ferror(file) || fclose(file) != 0) {
        perror(arguments[6]);
        return 1;
    }
    return 0;
}
