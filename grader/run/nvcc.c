#include "grader/run/nvcc.h"

#include "grader/run/gpu_code.h"
#include "grader/system/status.h"
#include "grader/workspace/gpu_libraries.h"
#include "grader/workspace/kit.h"
#include "sim/trace/trace.h"
#include "support/text.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <stdio.h>
#include <sys/mman.h>

enum { MOST_OPTIONS_BYTES = 1 << 20 };

#define WATCHED_CALLS                                                                              \
    "--wrap=memcpy,--wrap=memmove,--wrap=memset,--wrap=memcmp,--wrap=munmap,--wrap=fread,"         \
    "--wrap=fwrite,--wrap=_ZNSi4readEPcl,--wrap=_ZNSo5writeEPKcl"

// Only with OpenMP, or a program that lacks it would link here and nowhere else.
#define WATCHED_OPENMP_CALLS                                                                       \
    "--wrap=omp_get_thread_num,--wrap=pthread_self,--wrap=pthread_getspecific"

const Limits compiler_limits = {.processor_seconds = 60,
                                .wall_seconds = 80,
                                .memory_bytes = 2ULL << 30,
                                .output_bytes = 4 << 20,
                                .file_bytes = 256 << 20,
                                .processes = 64,
                                .disk_bytes = 512 << 20,
                                .patience_seconds = 600};

// The value of the option at `*at` if it has one of the two names, in either of nvcc's spellings
// ("-arch=X", "-arch X"). Steps over a separate value.
static const char *option_value(const char *const **at, const char *name, const char *long_name) {
    const char *word = **at;
    size_t length = strcspn(word, "=");
    if (!(starts_with(word, name) && length == strlen(name)) &&
        !(starts_with(word, long_name) && length == strlen(long_name)))
        return NULL;
    if (word[length] == '=')
        return word + length + 1;
    return (*at)[1] ? *++*at : NULL;
}

static const char *host_compiler_for(const char *asked) {
    if (!equal(asked, "mpicxx") && !equal(asked, "mpic++"))
        return asked;
    if (!*kit_toolchain()->mpicxx)
        give_up("-ccbin %s needs Open MPI, which is not installed. See docs/install.md.", asked);
    return kit_toolchain()->mpicxx;
}

// nvcc mangles a path with a comma or an apostrophe, so the linker inherits the folder itself.
static int inherited_folder(const char *path) {
    int descriptor = open(path, O_PATH | O_DIRECTORY);
    if (descriptor < 0)
        give_up("cannot open %s: %s", path, strerror(errno));
    return descriptor;
}

// By its own name if that is safe, since make and CMake keep the paths that a compiler tells them.
static const char *library_folder(void) {
    static Phrase inherited;
    const char *at = kit_library_folder();
    while (isalnum((unsigned char)*at) || (*at && strchr("/._-+", *at)))
        at++;
    if (*at && !*inherited.text)
        inherited = phrase("/proc/self/fd/%d", inherited_folder(kit_library_folder()));
    return *at ? inherited.text : kit_library_folder();
}

// So that the program finds the simulator. The path goes in a file of options, for the same reason.
static void add_rpath(Words *words, const char *to_linker) {
    Text folder = {0};
    for (const char *at = kit_library_folder(); *at; at++)
        text_add(&folder, "\\%c", *at);
    int options = memfd_create("rpath", 0);
    if (options < 0 || dprintf(options, "-rpath=%s\n", text_string(&folder)) < 0)
        give_up("cannot make a file in memory: %s", strerror(errno));
    words_add(words, "%s@/proc/self/fd/%d", to_linker, options);
    text_free(&folder);
}

// By -lNAME, or by a path as CMake gives it. The name may go on, as cudart_static does.
static bool names_library(const char *word, const char *name) {
    const char *file = file_name(word);
    if (starts_with(word, "-l"))
        return starts_with(word + strlen("-l"), name);
    return *word != '-' && starts_with(file, "lib") && starts_with(file + strlen("lib"), name) &&
           (strstr(file, ".so") || ends_with(file, ".a"));
}

// The real libraries that the simulator has its own of are found by name. The runtime is dropped,
// and so is optimisation at link time, which leaves no PTX.
static void add_for_simulator(Words *words, const char *word) {
    static const char *const replaced[] = {"cuda", "curand", "nccl", "nvshmem_host",
                                           "nvshmem_device"};
    for (size_t i = 0; i < COUNT_OF(replaced); i++)
        if (names_library(word, phrase("%s.", replaced[i]).text) ||
            names_library(word, phrase("%s_static", replaced[i]).text))
            return words_add(words, "-l%s", replaced[i]);
    if (!names_library(word, "cudart") && !equal(word, "-dlto") && !equal(word, "--dlink-time-opt"))
        ADD_WORDS(words, word);
}

static bool links_openmp(const char *word) {
    return strstr(word, "-fopenmp") || strstr(word, "-lgomp") || names_library(word, "gomp");
}

// What the user asked for, without the options that say which GPU and which runtime.
typedef struct {
    Words kept;
    const char *host_compiler;
    GpuCodeOptions gpu_code;
    Words elsewhere; // from options files and the environment, which nvcc reads itself
    bool has_lines, has_sanitizer, has_openmp;
} UsersOptions;

static bool take_gpu_code(GpuCodeOptions *given, const char *const **at) {
    const char *value = option_value(at, "-arch", "--gpu-architecture");
    if (value)
        given->arch = value;
    else if ((value = option_value(at, "-gencode", "--generate-code")))
        PUSH(given->gencodes, value);
    else if ((value = option_value(at, "-code", "--gpu-code")))
        text_add(&given->codes, "%s%s", given->codes.length ? "," : "", value);
    return value != NULL;
}

static void add_words_of(Words *words, const char *text) {
    char *copy = format_string("%s", text ? text : ""), *rest = copy;
    for (const char *word; (word = strtok_r(rest, " \t\r\n", &rest));)
        ADD_WORDS(words, word);
    free(copy);
}

// nvcc reports a file that cannot be read.
static void add_options_files(Words *words, const char *const *arguments) {
    for (const char *const *at = arguments; *at; at++) {
        const char *path = option_value(&at, "-optf", "--options-file");
        Text options = {0};
        if (path && text_read_file(&options, path, MOST_OPTIONS_BYTES))
            add_words_of(words, text_string(&options));
        text_free(&options);
    }
}

static void take_gpu_code_elsewhere(UsersOptions *given, const char *const *arguments) {
    add_words_of(&given->elsewhere, getenv("NVCC_PREPEND_FLAGS"));
    add_options_files(&given->elsewhere, arguments);
    add_words_of(&given->elsewhere, getenv("NVCC_APPEND_FLAGS"));
    for (const char *const *at = (const char *const *)given->elsewhere.items; at && *at; at++)
        take_gpu_code(&given->gpu_code, &at);
}

static UsersOptions read_options(const char *const *arguments) {
    UsersOptions given = {.host_compiler = kit_toolchain()->host_compiler};
    const char *value;
    for (const char *const *at = arguments; *at; at++) {
        given.has_lines |= equal(*at, "-G") || equal(*at, "--device-debug");
        given.gpu_code.is_output |= equal(*at, "-cubin") || equal(*at, "--cubin") ||
                                    equal(*at, "-ptx") || equal(*at, "--ptx");
        given.has_openmp |= links_openmp(*at);
        given.has_sanitizer |=
            strstr(*at, "-fsanitize=address") || strstr(*at, "-fsanitize=thread");
        if (take_gpu_code(&given.gpu_code, &at))
            continue;
        if ((value = option_value(&at, "-ccbin", "--compiler-bindir")))
            given.host_compiler = host_compiler_for(value);
        else if (!option_value(&at, "-cudart", "--cudart") && !starts_with(*at, "-lcudart"))
            words_add(&given.kept, "%s", *at);
    }
    take_gpu_code_elsewhere(&given, arguments);
    return given;
}

static void add_library_folders(Words *words) {
    const char *harness_folder = getenv(HARNESS_FOLDER_VARIABLE);
    if (harness_folder)
        words_add(words, "-L/proc/self/fd/%d", inherited_folder(harness_folder));
    words_add(words, "-L%s", library_folder());
}

// The simulator's mpi-ext.h, and its own NCCL, NVSHMEM and NVTX, which must not hide the real ones
// from a build for real GPUs.
static void add_simulators_folders(Words *words) {
    words_add(words, "-I%s", library_folder());
    words_add(words, "-I%s/simulated", library_folder());
    words_add(words, "-L%s/simulated", library_folder());
}

static Words start_command(const UsersOptions *given) {
    Words words = {0};
    ADD_WORDS(&words, kit_toolchain()->nvcc, "-Wno-deprecated-gpu-targets");
    if (*given->host_compiler)
        ADD_WORDS(&words, "-ccbin", given->host_compiler);
    add_library_folders(&words);
    return words;
}

static void add_kept(Words *words, UsersOptions *given, bool for_gpus) {
    FOR_EACH (word, given->kept)
        if (for_gpus)
            ADD_WORDS(words, *word);
        else
            add_for_simulator(words, *word);
    words_free(&given->kept);
    words_free(&given->elsewhere);
    gpu_code_options_free(&given->gpu_code);
}

bool uses_clang(const Words *nvcc) {
    for (char **word = nvcc->items; *word; word++)
        if (equal(*word, "-ccbin") && word[1] && strstr(file_name(word[1]), "clang"))
            return true;
    return false;
}

// Makes host code report its loads and stores, through gcc's hooks for its thread sanitizer.
static void add_host_checks(Words *words, const UsersOptions *given) {
    if (given->has_sanitizer || uses_clang(words) || getenv(UNCHECKED_VARIABLE))
        return;
    words_add(words, "-Xcompiler=-specs=%s/watch-host.specs,-U_FORTIFY_SOURCE", library_folder());
    ADD_WORDS(words, "-Xlinker=" WATCHED_CALLS);
    if (given->has_openmp)
        ADD_WORDS(words, "-Xlinker=" WATCHED_OPENMP_CALLS);
}

static Words simulator_command(UsersOptions given) {
    Words words = start_command(&given);
    add_gpu_code(&words, &given.gpu_code);
    if (!given.has_lines)
        words_add(&words, "-lineinfo");
    // A tail call would take the program's own line off the stack. With DWARF 5, some versions of
    // addr2line give the right line of the wrong file.
    ADD_WORDS(&words, "--no-compress", "-g", "-Xcompiler=-fno-optimize-sibling-calls,-gdwarf-4");
    add_host_checks(&words, &given);
    add_rpath(&words, "-Xlinker=");
    add_simulators_folders(&words);
    ADD_WORDS(&words, "-lcudart"); // before any -lmpi or -lgomp, whose calls it must see first
    add_kept(&words, &given, false);
    // The library folder's libcudart.so names the simulator. -cudart=none would skip -rdc's link.
    ADD_WORDS(&words, "-cudart=shared", "-cudadevrt=none");
    return words;
}

static bool compiles_for(long architecture, const void *arguments) {
    UsersOptions given = read_options(arguments);
    Phrase arch = phrase("sm_%ld", architecture);
    given.gpu_code.arch = arch.text;
    Ending ending = job_run(&(Command){.arguments = simulator_command(given)});
    return ended_well(&ending);
}

Words nvcc_for_simulator(const char *const *arguments) {
    UsersOptions given = read_options(arguments);
    gpu_code_settle_native(&given.gpu_code, compiles_for, arguments);
    return simulator_command(given);
}

Words nvcc_for_gpus(const char *const *arguments, const char *architectures) {
    UsersOptions given = read_options(arguments);
    Words words = start_command(&given);
    char *end;
    for (long number; (number = strtol(architectures, &end, 10)) > 0; architectures = end)
        words_add(&words, "-gencode=arch=compute_%ld,code=sm_%ld", number, number);
    add_kept(&words, &given, true);
    words_add(&words, "-Xlinker=@%s/slices.wrap", library_folder());
    ADD_WORDS(&words, "-lhalolab-slices");
    add_gpu_libraries(&words, "-Xlinker=");
    return words;
}

// Whatever folder a Makefile believes CUDA to be in, these are where it is.
static void add_toolkit_folders(Words *words) {
    const char *nvcc = kit_toolchain()->nvcc;
    char *pattern = format_string("%.*s../{,targets/*/}{include,lib,lib64}",
                                  (int)(file_name(nvcc) - nvcc), nvcc);
    glob_t found = {0};
    glob(pattern, GLOB_BRACE, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++)
        ADD_WORDS(words, ends_with(found.gl_pathv[i], "include") ? "-idirafter" : "-L",
                  found.gl_pathv[i]);
    globfree(&found);
    free(pattern);
}

static void add_runtime(Words *words, bool for_gpus) {
    if (for_gpus) {
        ADD_WORDS(words, "-Xlinker");
        words_add(words, "@%s/slices.wrap", library_folder());
        ADD_WORDS(words, "-lhalolab-slices", "-lcudart_static", "-ldl", "-lrt", "-lpthread");
    } else {
        add_rpath(words, "-Wl,");
        ADD_WORDS(words, "-Wl," WATCHED_CALLS, "-lcudart");
    }
}

void add_host_arguments(Words *words, const char *const *arguments, bool for_gpus) {
    bool links = true, has_openmp = false;
    for (const char *const *at = arguments; *at; at++) {
        links &= !equal(*at, "-c") && !equal(*at, "-E") && !equal(*at, "-S");
        has_openmp |= links_openmp(*at);
    }
    add_library_folders(words);
    if (!for_gpus) {
        words_add(words, "-specs=%s/watch-host.specs", library_folder());
        add_simulators_folders(words);
        ADD_WORDS(words, "-U_FORTIFY_SOURCE", "-g", "-gdwarf-4", "-fno-optimize-sibling-calls");
    }
    // The simulator must come before the libraries whose calls it follows.
    Words followed = {0};
    for (; *arguments; arguments++)
        if (equal(*arguments, "-o") && arguments[1]) // which may be a library's name
            ADD_WORDS(words, "-o", *++arguments);
        else if (starts_with(*arguments, "-lmpi") || names_library(*arguments, "mpi.") ||
                 names_library(*arguments, "mpi_cxx.") || names_library(*arguments, "gomp") ||
                 names_library(*arguments, "pthread"))
            ADD_WORDS(&followed, *arguments);
        else if (!for_gpus)
            add_for_simulator(words, *arguments);
        else if (!starts_with(*arguments, "-lcudart"))
            ADD_WORDS(words, *arguments);
    if (for_gpus)
        add_gpu_libraries(words, "-Wl,");
    add_toolkit_folders(words);
    if (links)
        add_runtime(words, for_gpus);
    if (links && has_openmp && !for_gpus)
        ADD_WORDS(words, "-Wl," WATCHED_OPENMP_CALLS);
    FOR_EACH (library, followed)
        ADD_WORDS(words, *library);
    words_free(&followed);
}
