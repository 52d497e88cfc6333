#include "grader/check/build.h"

#include "config.h"
#include "grader/nvcc.h"
#include "grader/system/files.h"
#include "grader/system/status.h"
#include "support/encoding.h"

#include <dirent.h>
#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LARGEST_SOURCE = 1 << 20, MOST_HEADERS = 64, SHOWN_LINES = 14 };

static const Limits compiler_limits = {.processor_seconds = 60,
                                       .wall_seconds = 240,
                                       .memory_bytes = 2ULL << 30,
                                       .output_bytes = 4 << 20,
                                       .file_bytes = 256 << 20};

// False, with errno set, if the file cannot be read.
static bool copy_source(const Build *build, const char *name) {
    char *from = format_string("%s/%s", build->answer_folder, name);
    Text text = {0};
    struct stat status;
    errno = EINVAL; // reading a pipe or a device might never end
    bool read = stat(from, &status) == 0 && S_ISREG(status.st_mode) &&
                text_read_file(&text, from, LARGEST_SOURCE);
    int error = errno;
    if (read) {
        char *to = format_string("%s/%s", build->copy_folder, name);
        text_make_utf8(&text);
        FILE *file = open_to_write(to);
        fwrite(text_string(&text), 1, text.length, file);
        close_written(file, to);
        free(to);
    }
    text_free(&text);
    free(from);
    errno = error;
    return read;
}

static void copy_headers(const Build *build) {
    DIR *folder = opendir(build->answer_folder);
    int copied = 0;
    for (const struct dirent *entry; folder && copied < MOST_HEADERS && (entry = readdir(folder));)
        if (ends_with(entry->d_name, ".h") || ends_with(entry->d_name, ".cuh"))
            copied += copy_source(build, entry->d_name);
    if (folder)
        closedir(folder);
}

static void link_in(const Build *build, const char *name, const char *target) {
    char *path = format_string("%s/%s", build->folder, name);
    if (symlink(target, path) != 0)
        give_up("cannot make %s: %s", path, strerror(errno));
    free(path);
}

bool build_prepare(Build *build, const Lab *lab, const char *answer_folder, Text *message) {
    *build = (Build){lab, answer_folder, scratch_folder("build"), scratch_folder("source")};
    link_in(build, "include", KIT_FOLDER "/common/include");
    link_in(build, "lib", KIT_LIBRARY_FOLDER);
    if (copy_source(build, lab->source)) {
        copy_headers(build);
        return true;
    }
    if (errno != EFBIG)
        give_up("cannot read %s/%s: %s", shown_path(answer_folder), lab->source,
                errno == EINVAL ? "it is not a file" : strerror(errno));
    text_add(message, "%s is larger than the limit of %s.\n", lab->source,
             human_bytes(LARGEST_SOURCE).text);
    return false;
}

static Words compiler_words(const Build *build, const Hardware *hardware, const char *program) {
    Words words = hardware ? nvcc_command() : (Words){0};
    ADD_WORDS(&words, hardware ? "-O2" : "-O1", "-Xcompiler=-Wall,-Werror=return-type",
              "--no-device-link", "-Iinclude", "-o", program);
    words_add(&words, "%s/%s", build->copy_folder, build->lab->source);
    ADD_WORDS(&words, "-Llib");
    words_add(&words, "-lhalolab-harness-%s", build->lab->problem->name);
    if (!hardware) {
        Words simulated = nvcc_for_simulator((const char *const *)words.items);
        words_free(&words);
        return simulated;
    }
    for (size_t i = 0; i < hardware->architecture_count; i++)
        words_add(&words, "-gencode=arch=compute_%d,code=sm_%d", hardware->architectures[i],
                  hardware->architectures[i]);
    ADD_WORDS(&words, "-Xlinker", "@lib/slices.wrap", "-lhalolab-slices");
    return words;
}

static void add_compiler_output(Text *message, const Ending *ending) {
    Text output = {0};
    add_first_output(&output, ending, SHOWN_LINES);
    for (const char *line = text_string(&output); *line; line = strchr(line, '\n') + 1)
        if (*line != '\n')
            text_add(message, "  %.*s\n", (int)strcspn(line, "\n"), line);
    text_free(&output);
}

// Trouble with the computer is not the student's fault.
static void give_up_if_broken(const Ending *ending) {
    static const char *const signs[] = {"No space left on device", "Disk quota exceeded",
                                        "cannot find -lhalolab", "nvcc fatal   :"};
    if (ending->how == ENDED_UNSTARTED)
        give_up("cannot run %s: %s", NVCC, strerror(ending->code));
    Text output = {0};
    add_last_output(&output, ending, SHOWN_LINES);
    for (size_t i = 0; i < COUNT_OF(signs) && !ended_well(ending); i++)
        if (strstr(text_string(&output), signs[i]))
            give_up("the compiler cannot work on this computer:\n%s", text_string(&output));
    text_free(&output);
}

char *build_program(const Build *build, const Hardware *hardware, Text *message) {
    const char *name = hardware ? "on-gpu" : "simulated";
    Command command = {.arguments = compiler_words(build, hardware, name),
                       .folder = build->folder,
                       .limits = compiler_limits};
    words_add(&command.environment, "TMPDIR=%s", build->folder);
    ADD_WORDS(&command.environment, "LC_ALL=C");
    Ending ending = job_run(&command);
    give_up_if_broken(&ending);
    if (ending.how != ENDED_BY_EXIT) {
        text_add(message, "The compiler ");
        describe_ending(message, &ending);
        text_add(message, ".\n");
    } else if (ending.code != 0 || ending.output_bytes > 0) {
        text_add(message, ending.code ? "It does not compile.\n" : "The compiler warns:\n");
    }
    add_compiler_output(message, &ending);
    return ended_well(&ending) ? format_string("%s/%s", build->folder, name) : NULL;
}

static void replace_all(Text *text, const char *old, const char *new) {
    Text result = {0};
    const char *rest = text_string(text);
    for (const char *found; (found = strstr(rest, old)); rest = found + strlen(old))
        text_add(&result, "%.*s%s", (int)(found - rest), rest, new);
    text_add(&result, "%s", rest);
    text_free(text);
    *text = result;
}

void restore_paths(const Build *build, Text *message) {
    char *includes = format_string("%s/include", shown_path(build->folder));
    replace_all(message, build->copy_folder, shown_path(build->copy_folder));
    replace_all(message, shown_path(build->copy_folder), shown_path(build->answer_folder));
    replace_all(message, includes, shown_path(KIT_FOLDER "/common/include"));
    free(includes);
}

void build_free(Build *build) {
    free(build->folder);
    free(build->copy_folder);
}
