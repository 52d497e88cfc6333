#include "grader/run/problem_build.h"

#include "grader/process/job.h"
#include "grader/run/nvcc.h"
#include "grader/system/digest.h"
#include "grader/system/files.h"
#include "grader/system/status.h"
#include "grader/system/tree.h"
#include "grader/workspace/kit.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#define CACHE_FOLDER ".halolab/problems"

enum { SHOWN_LINES = 14 };

static Arena strings;

static const char *join(const char *folder, const char *name) {
    return arena_format(&strings, "%s/%s", folder, name);
}

Words problem_sources(const char *folder) {
    Words names = tree_names(folder), sources = {0};
    FOR_EACH (name, names)
        if (**name != '.' && (ends_with(*name, ".c") || ends_with(*name, ".h")))
            ADD_WORDS(&sources, *name);
    words_free(&names);
    return sources;
}

static Digest digest_of_inputs(const char *folder, const Words *sources) {
    static const char *const libraries[] = {"libhalolab-harness.a", "libhalolab-harness-mpi.a",
                                            "libhalolab-for-judges.a"};
    Text text = {0};
    text_add(&text, "%s %s\n", kit_toolchain()->nvcc, kit_toolchain()->host_compiler);
    text_add(&text, "%s\n", digest_of_path(kit_path("common/judging")).hex);
    FOR_EACH (source, *sources)
        text_add(&text, "%s %s\n", *source, digest_of_path(join(folder, *source)).hex);
    for (size_t i = 0; i < COUNT_OF(libraries); i++)
        if (tree_has(join(kit_library_folder(), libraries[i])))
            text_add(&text, "%s\n", digest_of_path(join(kit_library_folder(), libraries[i])).hex);
    Digest digest = digest_of(text.bytes, text.length);
    text_free(&text);
    return digest;
}

// nvcc mangles some paths, so all of this happens in a scratch folder, with links to the kit.
typedef struct {
    const char *name, *folder, *scratch;
    char *error;
} Compilation;

static void run_step(Compilation *compilation, Command *command) {
    command->folder = compilation->scratch;
    command->limits = compiler_limits;
    ADD_WORDS(&command->environment, "LC_ALL=C", "NVCC_APPEND_FLAGS");
    Ending ending = job_run(command);
    if (*ending.trouble)
        give_up("%s", ending.trouble);
    if (ended_well(&ending) || compilation->error)
        return;
    Text text = {0};
    text_add(&text, "the problem in %s does not build: the compiler ",
             shown_path(compilation->folder));
    describe_ending(&text, &ending);
    text_add(&text, ".\n");
    add_first_output(&text, &ending, output_holds(&ending, "error:") ? "error:" : "", SHOWN_LINES);
    compilation->error = text_take(&text);
}

// nvcc knows where CUDA's headers are, and gives a .c file to the C compiler.
static Command nvcc_command(void) {
    Command command = {0};
    ADD_WORDS(&command.arguments, kit_toolchain()->nvcc, "-Wno-deprecated-gpu-targets");
    if (*kit_toolchain()->host_compiler)
        ADD_WORDS(&command.arguments, "-ccbin", kit_toolchain()->host_compiler);
    return command;
}

static void compile(Compilation *compilation, const Words *sources) {
    Command command = nvcc_command();
    ADD_WORDS(&command.arguments, "-c", "-O3", "-Ikit", "-D_GNU_SOURCE",
              "-Xcompiler=-fPIC,-Wall,-Werror=implicit-function-declaration");
    FOR_EACH (source, *sources) {
        tree_copy(join(compilation->folder, *source), join(compilation->scratch, *source));
        if (ends_with(*source, ".c"))
            words_add(&command.arguments, "./%s", *source);
    }
    run_step(compilation, &command);
}

static void link_judge(Compilation *compilation, const Words *sources) {
    Command command = nvcc_command();
    ADD_WORDS(&command.arguments, "--shared", "--no-device-link", "-cudart=none",
              "-cudadevrt=none");
    words_add(&command.arguments, "-o=built/" JUDGE_FILE, compilation->name);
    FOR_EACH (source, *sources)
        if (ends_with(*source, ".c") && !equal(*source, "harness.c"))
            words_add(&command.arguments, "./%.*so", (int)strlen(*source) - 1, *source);
    ADD_WORDS(&command.arguments, "lib/libhalolab-for-judges.a", "-lm", "-lpthread",
              "-Xlinker=--no-undefined");
    run_step(compilation, &command);
}

// The kit's shared part, with the problem's own added under names that it does not use.
static void pack_harness(Compilation *compilation, const char *variant) {
    const char *shared = join(kit_library_folder(), phrase("libhalolab-harness%s.a", variant).text);
    const char *packed =
        arena_format(&strings, "built/libhalolab-harness-%s%s.a", compilation->name, variant);
    if (!tree_has(shared))
        return;
    tree_copy(shared, join(compilation->scratch, packed));
    Command command = {0};
    const char *compiler = kit_toolchain()->host_compiler;
    const char *beside =
        arena_format(&strings, "%.*sar", (int)(file_name(compiler) - compiler), compiler);
    ADD_WORDS(&command.arguments, access(beside, X_OK) == 0 ? beside : "ar", "rs", packed,
              "harness.o", tree_has(join(compilation->scratch, "inputs.o")) ? "inputs.o" : NULL);
    run_step(compilation, &command);
}

static char *lacks_a_file(const char *name, const char *folder) {
    const char *const needed[] = {arena_format(&strings, "%s.h", name), "harness.c", "judge.c"};
    // A problem for whole programs has neither of the first two.
    bool has_harness = tree_has(join(folder, needed[0])) || tree_has(join(folder, needed[1]));
    for (size_t i = has_harness ? 0 : 2; i < COUNT_OF(needed); i++)
        if (!tree_has(join(folder, needed[i])))
            return format_string("the problem in %s needs a file %s. See docs/problems.md.",
                                 shown_path(folder), needed[i]);
    return NULL;
}

static const char *build_afresh(const char *name, const char *folder, const Words *sources,
                                char **error) {
    char *scratch = scratch_folder("problem");
    Compilation compilation = {name, folder, arena_format(&strings, "%s", scratch), NULL};
    free(scratch);
    const char *built = join(compilation.scratch, "built");
    const char *header = arena_format(&strings, "%s.h", name);
    if (symlink(kit_path(""), join(compilation.scratch, "kit")) != 0 ||
        symlink(kit_library_folder(), join(compilation.scratch, "lib")) != 0)
        give_up("cannot make a link in %s: %s", compilation.scratch, strerror(errno));
    bool has_harness = tree_has(join(folder, "harness.c"));
    tree_make_folder(built);
    if (has_harness)
        tree_copy(join(folder, header), join(built, header));
    compile(&compilation, sources);
    if (!compilation.error)
        link_judge(&compilation, sources);
    if (!compilation.error && has_harness) {
        pack_harness(&compilation, "");
        pack_harness(&compilation, "-mpi");
    }
    if ((*error = compilation.error))
        require_scratch_space();
    chmod(compilation.scratch, 0711); // an answer's compiler may run as another user
    return *error ? NULL : built;
}

// It appears whole or not at all, however many commands build it at once.
static void keep(const char *built, const char *kept) {
    const char *draft = arena_format(&strings, "%s.draft-%d", kept, (int)getpid());
    Words names = tree_names(built);
    FOR_EACH (name, names)
        tree_copy(join(built, *name), join(draft, *name));
    words_free(&names);
    if (rename(draft, kept) != 0)
        remove_tree(draft);
}

const char *problem_build(const char *name, const char *folder, char **error) {
    if ((*error = lacks_a_file(name, folder)))
        return NULL;
    Words sources = problem_sources(folder);
    const char *kept = workspace_path(arena_format(&strings, CACHE_FOLDER "/%s-%.16s", name,
                                                   digest_of_inputs(folder, &sources).hex));
    const char *built = tree_has(kept) ? kept : build_afresh(name, folder, &sources, error);
    if (built && built != kept && workspace_is_writable())
        keep(built, kept);
    words_free(&sources);
    return built && tree_has(kept) ? kept : built;
}
