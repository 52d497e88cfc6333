// `halolab init`: makes a workspace, which holds the user's labs and links to the rest of the kit.
#include "grader/cli/commands.h"

#include "grader/author/lab_copy.h"
#include "grader/lab/course.h"
#include "grader/lab/lab_files.h"
#include "grader/lab/later_labs.h"
#include "grader/system/files.h"
#include "grader/system/terminal.h"
#include "grader/system/tree.h"
#include "sim/machine/shipped.h"

#include <errno.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

#define SCRIPT_START                                                                               \
    "#!/bin/sh\n# `halolab init` wrote this, and writes it again if the kit has moved.\n"

typedef struct {
    const char *folder;
    size_t added;
    Text ignored; // by git: what holds only on this computer
    Arena strings;
} Workspace;

static const char *inside(Workspace *workspace, const char *relative) {
    return arena_format(&workspace->strings, "%s/%s", workspace->folder, relative);
}

static void add_file(Workspace *workspace, const char *relative, const char *content) {
    if (tree_has(inside(workspace, relative)))
        return;
    tree_write_in(workspace->folder, relative, content);
    workspace->added++;
}

// Lessons and Makefiles name these as they lie in a checkout. What is no link is the user's.
static void add_link(Workspace *workspace, const char *relative, const char *target) {
    const char *path = inside(workspace, relative);
    char present[PATH_MAX] = "";
    bool is_link = readlink(path, present, sizeof present - 1) > 0;
    if (!tree_has(target) || (tree_has(path) && !is_link))
        return;
    text_add(&workspace->ignored, "/%s\n", relative);
    if (equal(present, target))
        return;
    tree_make_folder(
        arena_format(&workspace->strings, "%.*s", (int)(file_name(path) - path - 1), path));
    if ((is_link && unlink(path) != 0) || symlink(target, path) != 0)
        give_up("cannot make the link %s: %s", shown_path(path), strerror(errno));
    workspace->added++;
}

// The ./halolab of the lessons. A checkout's launcher keeps its build up to date.
static void add_script(Workspace *workspace) {
    Text program = {0}, old = {0};
    add_quoted_word(&program, installation_prefix() ? kit_program("halolab") : kit_path("halolab"));
    const char *script = arena_format(
        &workspace->strings,
        SCRIPT_START "halolab=%s\n"
                     "[ -x \"$halolab\" ] || {\n"
                     "    echo 'halolab: the kit has moved. Run `halolab init` here again.' >&2\n"
                     "    exit 2\n"
                     "}\n" WORKSPACE_VARIABLE "=$(readlink -f -- \"$0\")\n" WORKSPACE_VARIABLE
                     "=${" WORKSPACE_VARIABLE "%%/*} exec \"$halolab\" \"$@\"\n",
        text_string(&program));
    const char *path = inside(workspace, "halolab");
    if (text_read_file(&old, path, 1 << 20) && starts_with(text_string(&old), SCRIPT_START) &&
        !equal(text_string(&old), script))
        unlink(path);
    add_file(workspace, "halolab", script);
    text_free(&old);
    text_free(&program);
}

static void add_course(Workspace *workspace, const Words *labs) {
    if (!tree_has(kit_path(COURSE_FILE)) || tree_has(inside(workspace, COURSE_FILE)))
        return;
    Course *course = course_open_quietly(NULL);
    course_write_for_labs(course, labs, workspace->folder);
    course_free(course);
    workspace->added++;
}

static void link_parts_of_lab(Workspace *workspace, const char *name) {
    Lab lab = lab_opened(name);
    const char *solution = arena_format(&workspace->strings, "solutions/%s", name);
    const char *problem =
        arena_format(&workspace->strings, PROBLEMS_FOLDER "/%s", lab.problem->name);
    add_link(workspace, solution, kit_path(solution));
    add_link(workspace, problem, kit_path(problem));
    if (lab.has_makefile) // which makes a program of this name
        text_add(&workspace->ignored, "/labs/%s/%s\n", name, lab.problem->name);
    lab_free(&lab);
}

// The kit's solutions are links, so a folder there is the user's own, and so is its lab.
static bool is_users_own(Workspace *workspace, const char *lab) {
    struct stat status;
    const char *solution =
        inside(workspace, arena_format(&workspace->strings, "solutions/%s", lab));
    return is_later_lab(lab) && lstat(solution, &status) == 0 && S_ISDIR(status.st_mode);
}

static Words labs_to_add(Workspace *workspace) {
    Words all = lab_names(), labs = {0};
    FOR_EACH (lab, all) {
        if (is_users_own(workspace, *lab)) {
            printf("%s is your own lab, so the kit's of that name is left out.\n", *lab);
            continue;
        }
        ADD_WORDS(&labs, *lab);
        if (gives_way_in(inside(workspace, "labs"), *lab))
            printf("The number %ld still means your own lab. Call the kit's by its name, %s.\n",
                   strtol(*lab, NULL, 10), *lab);
    }
    words_free(&all);
    return labs;
}

static size_t fill_workspace(const char *folder) {
    Workspace workspace = {.folder = folder};
    Words labs = labs_to_add(&workspace);
    workspace.added = copy_labs(
        &labs, folder,
        "This folder is a workspace: your answers are in `labs/`, and the rest links to the kit.\n"
        "If the kit has moved, or this is a fresh clone, run `halolab init .` here.",
        false);
    add_course(&workspace, &labs);
    // An instructor's course file and autograders hold a secret. A student's comes from the kit.
    text_add(&workspace.ignored, ".halolab/\n/halolab\n/" COURSE_FILE "\n/gradescope-*.zip\n");
    add_script(&workspace);
    add_link(&workspace, "build/lib", kit_library_folder());
    static const char *const linked[] = {"common", "docs", "sim"};
    for (size_t i = 0; i < COUNT_OF(linked); i++)
        add_link(&workspace, linked[i], kit_path(linked[i]));
    FOR_EACH (lab, labs)
        link_parts_of_lab(&workspace, *lab);
    add_file(&workspace, ".gitignore", text_string(&workspace.ignored));
    add_file(&workspace, WORKSPACE_MARK,
             "# This file makes the folder a Halolab workspace.\nformat: 1\n");
    words_free(&labs);
    text_free(&workspace.ignored);
    arena_free(&workspace.strings);
    return workspace.added;
}

static int command_init(int count, char **arguments) {
    static const struct option options[] = {{0}};
    next_option(count, arguments, options, false);
    if (count - optind != 1 || !*arguments[optind])
        give_up("init takes one folder, such as `halolab init my-labs`");
    const char *folder = arguments[optind];
    char *launcher = format_string("%s/setup/build.sh", folder);
    char *mark = format_string("%s/" WORKSPACE_MARK, folder);
    if (tree_has(launcher))
        give_up("%s is a copy of the kit. Work in its labs/, or name another folder.", folder);
    bool again = tree_has(mark);
    workspace_leave();
    size_t added = fill_workspace(folder);
    if (again)
        printf("Added or mended %s in %s. No answer was touched.\n", counted(added, "file").text,
               folder);
    else
        printf("Made a workspace in %s. Go there, and start with its README.md.\n", folder);
    free(mark);
    free(launcher);
    return STATUS_PASSED;
}

const Subcommand init_command = {
    "init", command_init, "DIR", "Makes a workspace: a folder with your own copy of the labs.",
    "halolab finds it from any folder inside it. Run init again to add what is missing, or after\n"
    "the kit has moved. It never changes an answer.\n"};
