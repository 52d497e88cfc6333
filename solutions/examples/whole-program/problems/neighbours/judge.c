// The input is a file of floats. The output has the sum of each one and the next, so it is shorter
// by one.
#include "common/judging/judge.h"
#include "common/settings/random.h"

static float value_at(const Settings *settings, size_t index) {
    Random random = random_for((uint64_t)setting(settings, "seed"), index);
    return 2 * random_fraction(&random) - 1;
}

static void add_variables(Settings *size) {
    settings_set(size, "data_bytes", setting(size, "count") * sizeof(float));
}

static void write_input(FILE *file, const Settings *settings) {
    for (size_t i = 0; i < (size_t)setting(settings, "count"); i++)
        fwrite(&(float){value_at(settings, i)}, sizeof(float), 1, file);
}

static Expected expected(const Settings *settings) {
    size_t count = (size_t)setting(settings, "count") - 1;
    float *sums = allocate(count, sizeof *sums);
    for (size_t i = 0; i < count; i++)
        sums[i] = value_at(settings, i) + value_at(settings, i + 1);
    return (Expected){sums, 1, count, .tolerance = 1e-6};
}

const Judge problem_judge = {
    .dimensions = (const Dimension[]){{"gpus", 1, 1, false}, {"count", 2, 1 << 28, false}, {0}},
    .add_variables = add_variables,
    .expected = expected,
    .write_input = write_input,
};
