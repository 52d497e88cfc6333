#include "grader/nvcc.h"

#include "config.h"
#include "grader/system/status.h"
#include "support/text.h"

#include <errno.h>
#include <fcntl.h>

// The oldest that CUDA 13 compiles for.
enum { OLDEST_ARCHITECTURE = 75 };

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

// Newer architectures have instructions that a program may need, so the newest asked for is kept.
static long newest_named(const char *value, long newest) {
    for (const char *at = value; (at = strchr(at, '_')); at++)
        if (strtol(at + 1, NULL, 10) > newest)
            newest = strtol(at + 1, NULL, 10);
    return newest;
}

static const char *host_compiler_for(const char *asked) {
    if (!equal(asked, "mpicxx") && !equal(asked, "mpic++"))
        return asked;
    if (!*MPICXX)
        give_up("-ccbin %s needs Open MPI, which is not installed. See docs/install.md.", asked);
    return MPICXX;
}

// nvcc mangles a path with a comma or an apostrophe, so the linker inherits the folder itself.
static int library_folder(void) {
    static int descriptor = -1;
    if (descriptor < 0 && (descriptor = open(KIT_LIBRARY_FOLDER, O_PATH | O_DIRECTORY)) < 0)
        give_up("cannot open %s: %s", KIT_LIBRARY_FOLDER, strerror(errno));
    return descriptor;
}

static Words nvcc_with(const char *host_compiler) {
    Words words = {0};
    ADD_WORDS(&words, NVCC, "-Wno-deprecated-gpu-targets");
    if (*host_compiler)
        ADD_WORDS(&words, "-ccbin", host_compiler);
    return words;
}

Words nvcc_command(void) {
    return nvcc_with(NVCC_HOST_COMPILER);
}

Words nvcc_for_simulator(const char *const *arguments) {
    Words kept = {0};
    const char *host_compiler = NVCC_HOST_COMPILER, *value;
    long architecture = OLDEST_ARCHITECTURE;
    bool has_lines = false;
    for (const char *const *at = arguments; *at; at++) {
        has_lines |= equal(*at, "-G") || equal(*at, "--device-debug");
        if ((value = option_value(&at, "-arch", "--gpu-architecture")) ||
            (value = option_value(&at, "-gencode", "--generate-code")) ||
            (value = option_value(&at, "-code", "--gpu-code")))
            architecture = newest_named(value, architecture);
        else if ((value = option_value(&at, "-ccbin", "--compiler-bindir")))
            host_compiler = host_compiler_for(value);
        else if (!option_value(&at, "-cudart", "--cudart") && !starts_with(*at, "-lcudart"))
            words_add(&kept, "%s", *at);
    }

    Words words = nvcc_with(host_compiler);
    // The machine code is never read, but only its assembler rejects too much shared memory.
    words_add(&words, "-gencode=arch=compute_%ld,code=[sm_%ld,compute_%ld]", architecture,
              architecture, architecture);
    if (!has_lines)
        words_add(&words, "-lineinfo");
    // A tail call would take the program's own line off the stack. With DWARF 5, some versions of
    // addr2line give the right line of the wrong file.
    ADD_WORDS(&words, "--no-compress", "-g", "-Xcompiler=-fno-optimize-sibling-calls,-gdwarf-4");
    words_add(&words, "-L/proc/self/fd/%d", library_folder());
    ADD_WORDS(&words, "-lcudart"); // before any -lmpi or -lgomp, whose calls it must see first
    FOR_EACH (word, kept)
        words_add(&words, "%s", *word);
    // In that folder libcudart.so names the simulator. -cudart=none would skip the link of -rdc.
    ADD_WORDS(&words, "-cudart=shared", "-cudadevrt=none");
    words_free(&kept);
    return words;
}
