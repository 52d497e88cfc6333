// The copy of an answer that the compiler sees. build.h declares these functions.
#include "grader/judge/build.h"

#include "grader/lab/lab_files.h"
#include "grader/run/stand_ins.h"
#include "grader/system/files.h"
#include "grader/system/status.h"
#include "grader/system/tree.h"
#include "support/encoding.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

// False, with errno set, if the file cannot be read.
static bool copy_text(const Build *build, const char *from) {
    Text text = {0};
    struct stat status;
    errno = EINVAL; // reading a pipe or a device might never end
    bool read = stat(from, &status) == 0 && S_ISREG(status.st_mode) &&
                text_read_file(&text, from, LARGEST_ANSWER_FILE);
    int error = errno;
    if (read) {
        char *to = format_string("%s/%s", build->copy_folder, file_name(from));
        text_make_utf8(&text);
        write_text(to, &text);
        free(to);
    }
    text_free(&text);
    errno = error;
    return read;
}

static bool copy_source(const Build *build, const char *name) {
    char *from = format_string("%s/%s", build->answer_folder, name);
    bool copied = copy_text(build, from);
    int error = errno;
    free(from);
    errno = error;
    return copied;
}

// Before the answer's own headers, which take the place of any with the same name.
static void copy_given(const Build *build) {
    tree_copy_into(build->copy_folder, &build->lab->given);
    FOR_EACH (path, build->lab->given)
        if (is_included_kind(file_name(*path)))
            copy_text(build, *path);
}

static void make_in(const Build *build, const char *name, const char *link_target) {
    char *path = format_string("%s/%s", build->folder, name);
    if ((link_target ? symlink(link_target, path) : (mkdir(path, 0700) || chmod(path, 0755))) != 0)
        give_up("cannot make %s: %s", path, strerror(errno));
    free(path);
}

// The kit's, and among them the problem's, wherever that lies.
static void link_headers(const Build *build) {
    const char *header = build->lab->problem->header;
    Words names = tree_names(kit_path("common/include"));
    FOR_EACH (name, names) {
        char *relative = format_string("common/include/%s", *name);
        if (!equal(*name, file_name(header)))
            make_in(build, relative, kit_path(relative));
        free(relative);
    }
    words_free(&names);
    make_in(build, phrase("common/include/%s", file_name(header)).text, header);
}

static void make_folders(const Build *build) {
    const char *const layout[][2] = {{"labs"},           {"labs/answer"},
                                     {"common"},         {"build"},
                                     {"common/include"}, {"build/lib", kit_library_folder()}};
    chmod(build->folder, 0755); // the compiler may run as another user
    // A whole program must build without the kit, so it gets only its own folder.
    for (size_t i = 0; i < (build->lab->is_whole_program ? 2 : COUNT_OF(layout)); i++)
        make_in(build, layout[i][0], layout[i][1]);
    if (!build->lab->is_whole_program)
        link_headers(build);
    if (build->lab->uses_mpi && !*kit_toolchain()->mpicxx)
        give_up("this lab needs Open MPI, which is not installed. See docs/install.md.");
    char *stand_ins = format_string("%s/bin", build->folder);
    make_in(build, "bin", NULL);
    stand_ins_make(stand_ins);
    free(stand_ins);
}

static bool copy_required(const Build *build, const char *name, Text *message) {
    if (copy_source(build, name))
        return true;
    if (errno != EFBIG)
        give_up("cannot read %s/%s: %s", shown_path(build->answer_folder), name,
                errno == EINVAL ? "it is not a file" : strerror(errno));
    text_add(message, "%s is larger than the limit of %s.\n", name,
             human_bytes(LARGEST_ANSWER_FILE).text);
    return false;
}

// One that cannot be read is missed by the compiler, if it is needed.
static bool copy_companions(const Build *build, Text *message) {
    const Words *names = &build->companions.all;
    if (names->count > MOST_COMPANIONS) {
        text_add(message, "An answer may have %d headers and further sources, and this has more.\n",
                 MOST_COMPANIONS);
        return false;
    }
    FOR_EACH (name, *names)
        if (!copy_source(build, *name) && errno == EFBIG)
            return copy_required(build, *name, message);
    return true;
}

bool build_prepare(Build *build, const Lab *lab, const char *answer_folder, Text *message) {
    if (lab->may_use_mpi) // ranks without room for their shared memory hang until the time limit
        require_scratch_space();
    *build = (Build){lab, answer_folder, scratch_folder("build"), NULL,
                     companions_in(lab, answer_folder)};
    build->copy_folder = format_string("%s/labs/answer", build->folder);
    make_folders(build);
    copy_given(build);
    return copy_required(build, lab->source, message) && copy_companions(build, message) &&
           (!lab->has_makefile || copy_required(build, "Makefile", message));
}

// make gives the compiler a file by its bare name, which then starts "NAME:12" or "NAME(12)".
static void add_folder_to(const char *name, const char *folder, Text *message) {
    Text placed = {0};
    const char *start = text_string(message), *rest = start;
    size_t length = strlen(name);
    for (const char *at = start; (at = strstr(at, name)); at += length) {
        if ((at > start && !isspace((unsigned char)at[-1])) ||
            (at[length] != ':' && at[length] != '(') || !isdigit((unsigned char)at[length + 1]))
            continue;
        text_add(&placed, "%.*s%s/", (int)(at - rest), rest, folder);
        rest = at;
    }
    text_add(&placed, "%s", rest);
    text_free(message);
    *message = placed;
}

static void place_bare_names(const Build *build, Text *message) {
    DIR *folder = opendir(build->copy_folder);
    for (const struct dirent *entry; folder && (entry = readdir(folder));) {
        const char *name = entry->d_name;
        if (is_included_kind(name) || is_compiled_kind(name) || equal(name, "Makefile"))
            add_folder_to(name, shown_path(build->answer_folder), message);
    }
    if (folder)
        closedir(folder);
}

void restore_paths(const Build *build, Text *message) {
    const char *folder = shown_path(build->folder);
    char *copies = format_string("%s/labs/answer", folder),
         *includes = format_string("%s/common/include", folder);
    text_replace(message, build->folder, folder);
    text_replace(message, "labs/answer/../../", "");
    text_replace(message, copies, shown_path(build->answer_folder));
    if (!build->lab->is_whole_program) {
        char *header = format_string("%s/%s", includes, file_name(build->lab->problem->header));
        text_replace(message, header, shown_path(build->lab->problem->header));
        free(header);
    }
    text_replace(message, includes, shown_path(kit_path("common/include")));
    if (build->lab->has_makefile && message->length > 0)
        place_bare_names(build, message);
    free(copies);
    free(includes);
}

void build_free(Build *build) {
    free(build->folder);
    free(build->copy_folder);
    companions_free(&build->companions);
}
