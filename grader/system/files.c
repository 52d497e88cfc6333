#include "grader/system/files.h"

#include "grader/system/status.h"
#include "support/encoding.h"

#include <errno.h>
#include <ftw.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static char *scratch_root;

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *at) {
    (void)status, (void)type, (void)at;
    remove(path);
    return 0;
}

void remove_tree(const char *path) {
    nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
}

static void remove_scratch(void) {
    remove_tree(scratch_root);
}

char *scratch_folder(const char *name) {
    static int made;
    if (!scratch_root) {
        const char *parent = getenv("TMPDIR");
        parent = parent && *parent ? parent : "/tmp";
        char *pattern = format_string("%s/halolab-XXXXXX", parent);
        if (!mkdtemp(pattern) || !(scratch_root = realpath(pattern, NULL)))
            give_up("cannot make a folder in %s: %s", parent, strerror(errno));
        free(pattern);
        atexit(remove_scratch);
    }
    char *path = format_string("%s/%s-%d", scratch_root, name, ++made);
    if (mkdir(path, 0700) != 0)
        give_up("cannot make %s: %s", path, strerror(errno));
    return path;
}

void check_writable(const char *path) {
    char *copy = copy_string(path);
    struct stat status;
    bool exists = stat(path, &status) == 0;
    if (exists && S_ISDIR(status.st_mode))
        give_up("cannot write %s: it is a folder", path);
    if (access(exists || !*path ? path : dirname(copy), W_OK) != 0)
        give_up("cannot write %s: %s", path, strerror(errno));
    free(copy);
}

FILE *open_to_write(const char *path) {
    FILE *file = fopen(path, "we");
    if (!file)
        give_up("cannot write %s: %s", path, strerror(errno));
    return file;
}

void close_written(FILE *file, const char *path) {
    bool failed = ferror(file);
    if (fclose(file) != 0 || failed)
        give_up("cannot write %s: %s", path, strerror(errno));
}

void write_json(json_t *value, const char *path) {
    FILE *file = open_to_write(path);
    json_dumpf(value, file, JSON_INDENT(2) | JSON_REAL_PRECISION(12));
    fputc('\n', file);
    close_written(file, path);
    json_decref(value);
}

json_t *json_text(const char *text) {
    Text printable = {0};
    text_append_printable(&printable, text, strlen(text));
    json_t *json = json_string(text_string(&printable));
    text_free(&printable);
    return json;
}

const char *shown_path(const char *path) {
    char here[PATH_MAX];
    size_t length = getcwd(here, sizeof here) ? strlen(here) : 0;
    return length > 1 && starts_with(path, here) && path[length] == '/' ? path + length + 1 : path;
}
