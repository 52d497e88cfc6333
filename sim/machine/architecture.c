#include "sim/machine/architecture.h"

#include "support/text.h"

#include <stdlib.h>
#include <string.h>

enum { KIB = 1024, LARGEST_VERSION = 9999 };

const Architecture architectures[ARCHITECTURE_COUNT] = {
    {7, 0, 2048, 32, 96 * KIB, 0, 2},     {7, 5, 1024, 16, 64 * KIB, 0, 32},
    {8, 0, 2048, 32, 164 * KIB, KIB, 2},  {8, 6, 1536, 16, 100 * KIB, KIB, 64},
    {8, 9, 1536, 24, 100 * KIB, KIB, 64}, {9, 0, 2048, 32, 228 * KIB, KIB, 2},
    {10, 0, 2048, 32, 228 * KIB, KIB, 2}, {12, 0, 1536, 24, 100 * KIB, KIB, 64},
};

CodeVersion code_version_at(const char *name) {
    char *end;
    long number = strtol(name, &end, 10);
    if (number < 0 || number > LARGEST_VERSION)
        return (CodeVersion){0};
    return (CodeVersion){number, (char)(*end == 'a' || *end == 'f' ? *end : 0)};
}

long code_version_rank(CodeVersion version) {
    return 3 * version.number + (version.suffix == 'a' ? 2 : version.suffix == 'f');
}

// Machine code runs on later GPUs of its own generation, and PTX on all later ones. The suffix f
// keeps PTX to its generation too, and a keeps either to the one architecture.
static bool runs(const Architecture *architecture, CodeVersion target, bool is_ptx) {
    long own = 10L * architecture->major + architecture->minor;
    if (target.suffix == 'a')
        return target.number == own;
    return target.number <= own && ((is_ptx && !target.suffix) || target.number / 10 == own / 10);
}

static CodeVersion newest_that_runs(const Architecture *architecture, const char *targets,
                                    bool is_ptx) {
    const char *prefix = is_ptx ? "compute_" : "sm_";
    CodeVersion source = {0}, picked = {0};
    long best = 0;
    for (const char *at = targets; *at; at++) {
        if (starts_with(at, "from_"))
            source = code_version_at(at + strlen("from_"));
        if (!starts_with(at, prefix))
            continue;
        CodeVersion target = code_version_at(at + strlen(prefix));
        if (runs(architecture, target, is_ptx) && code_version_rank(target) > best) {
            best = code_version_rank(target);
            picked = source;
        }
    }
    return picked;
}

// The driver compiles PTX only if no machine code fits, however much newer the PTX is.
CodeVersion architecture_picks(const Architecture *architecture, const char *targets) {
    CodeVersion picked = newest_that_runs(architecture, targets, false);
    return picked.number ? picked : newest_that_runs(architecture, targets, true);
}
