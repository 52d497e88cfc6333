#include "grader/run/gpu_code.h"

#include "sim/machine/architecture.h"
#include "support/text.h"

#include <ctype.h>

// The oldest that every toolkit builds for, and those of the A100 and of the default machine's
// H100.
enum { OLDEST_ARCHITECTURE = 75, AMPERE = 80, HOPPER = 90 };

static const long unnamed_versions[] = {OLDEST_ARCHITECTURE, AMPERE, HOPPER};

typedef struct {
    LIST(CodeVersion) versions;
    Text targets; // as after BUILT_FOR_START
    bool runs_anywhere;
} Plan;

// A lab's answer must not depend on the suffix that its author's GPU happens to need.
static bool is_for_any_gpu(void) {
    return getenv(ANY_ARCHITECTURE_VARIABLE) != NULL;
}

static Phrase version_name(CodeVersion version) {
    return phrase("%ld%.1s", version.number, &version.suffix);
}

// Of a name such as sm_90a or compute_80.
static CodeVersion version_named(const char *name) {
    const char *underscore = name ? strchr(name, '_') : NULL;
    return code_version_at(underscore ? underscore + 1 : "");
}

static void add_version(Plan *plan, CodeVersion version, const char *targets) {
    if (version.number < OLDEST_ARCHITECTURE)
        version = (CodeVersion){.number = OLDEST_ARCHITECTURE};
    if (is_for_any_gpu())
        version.suffix = 0;
    text_add(&plan->targets, "from_%s_", version_name(version).text);
    for (const char *at = targets; *at; at++)
        text_add(&plan->targets, "%c", isalnum((unsigned char)*at) ? *at : '_');
    text_add(&plan->targets, "_");
    plan->runs_anywhere |= !*targets || strstr(targets, "lto_");
    FOR_EACH (known, plan->versions)
        if (code_version_rank(*known) == code_version_rank(version))
            return;
    PUSH(plan->versions, version);
}

// With no -code, nvcc also keeps the PTX, and for 90a that of 90 as well.
static void add_lone_arch(Plan *plan, const char *arch) {
    CodeVersion version = version_named(arch), plain = {.number = version.number};
    bool has_own_ptx = version.suffix || !starts_with(arch, "sm_");
    add_version(plan, version,
                has_own_ptx ? arch : phrase("%s,compute_%ld", arch, plain.number).text);
    if (version.suffix)
        add_version(plan, plain, phrase("compute_%ld", plain.number).text);
}

void gpu_code_settle_native(GpuCodeOptions *given, CompileTest *compiles, const void *context) {
    if (!given->arch || !equal(given->arch, "native") || is_for_any_gpu() || given->is_output)
        return;
    const long *oldest = unnamed_versions;
    while (*oldest < HOPPER && !compiles(*oldest, context))
        oldest++;
    given->oldest_native = *oldest;
}

// For native, all and all-major.
static void add_unnamed(Plan *plan, long oldest) {
    for (size_t i = 0; i < COUNT_OF(unnamed_versions); i++)
        if (unnamed_versions[i] >= oldest)
            add_version(plan, (CodeVersion){.number = unnamed_versions[i]}, "");
}

static void add_arch(Plan *plan, const GpuCodeOptions *given) {
    if (!strchr(given->arch, '_'))
        add_unnamed(plan, given->oldest_native);
    else if (given->codes.length)
        add_version(plan, version_named(given->arch), text_string(&given->codes));
    else
        add_lone_arch(plan, given->arch);
}

static Plan plan_for(const GpuCodeOptions *given) {
    Plan plan = {0};
    if (given->arch)
        add_arch(&plan, given);
    FOR_EACH (gencode, given->gencodes) {
        const char *arch = strstr(*gencode, "arch="), *code = strstr(*gencode, "code=");
        code = code ? code + strlen("code=") : "";
        const char *arch_after = strstr(code, ",arch=");
        char *targets = format_string(
            "%.*s", (int)(arch_after ? (size_t)(arch_after - code) : strlen(code)), code);
        add_version(&plan, version_named(arch), targets);
        free(targets);
    }
    if (plan.versions.count == 0)
        add_version(&plan, (CodeVersion){.number = OLDEST_ARCHITECTURE}, "");
    return plan;
}

void add_gpu_code(Words *nvcc, const GpuCodeOptions *given) {
    Plan plan = plan_for(given);
    const CodeVersion *newest = plan.versions.items;
    FOR_EACH (each, plan.versions)
        newest = code_version_rank(*each) > code_version_rank(*newest) ? each : newest;
    FOR_EACH (each, plan.versions) {
        Phrase name = version_name(*each);
        // The machine code is never read, but only its assembler rejects too much shared memory.
        if (each == newest && given->is_output)
            words_add(nvcc, "-gencode=arch=compute_%s,code=sm_%s", name.text, name.text);
        else if (each == newest)
            words_add(nvcc, "-gencode=arch=compute_%s,code=[sm_%s,compute_%s]", name.text,
                      name.text, name.text);
        else if (!is_for_any_gpu() && !given->is_output)
            words_add(nvcc, "-gencode=arch=compute_%s,code=compute_%s", name.text, name.text);
    }
    if (!plan.runs_anywhere) {
        ADD_WORDS(nvcc, "--pre-include=halolab_built_for.h");
        words_add(nvcc, "-DHALOLAB_BUILT_FOR=" BUILT_FOR_START "%s" BUILT_FOR_END,
                  text_string(&plan.targets));
    }
    LIST_FREE(plan.versions);
    text_free(&plan.targets);
}

void gpu_code_options_free(GpuCodeOptions *given) {
    text_free(&given->codes);
    LIST_FREE(given->gencodes);
}
