#include "grader/lab/lab_files.h"

#include "grader/lab/companions.h"
#include "grader/lab/later_labs.h"
#include "grader/process/job.h"
#include "grader/system/files.h"
#include "grader/system/status.h"
#include "grader/system/tree.h"

#include <ctype.h>
#include <unistd.h>

static Arena strings;

Words lab_names(void) {
    Words all = tree_names(workspace_path("labs")), names = {0};
    FOR_EACH (name, all)
        if (isdigit((unsigned char)**name) && strchr(*name, '-'))
            words_add(&names, "%s", *name);
    words_free(&all);
    return names;
}

char *lab_list(void) {
    Words labs = lab_names();
    Text list = {0};
    FOR_EACH (name, labs)
        text_add(&list, "\n  %s", *name);
    words_free(&labs);
    return text_take(&list);
}

static bool names_lab(const char *asked, const char *name) {
    char *end;
    long number = strtol(asked, &end, 10);
    if (isdigit((unsigned char)asked[0]) && !*end)
        return number == strtol(name, NULL, 10) && !lab_gives_way(name);
    asked += starts_with(asked, "labs/") ? strlen("labs/") : 0;
    return starts_with(asked, name) && (!asked[strlen(name)] || equal(asked + strlen(name), "/"));
}

const char *lab_named(const char *asked) {
    Words labs = lab_names();
    const char *found = NULL;
    FOR_EACH (name, labs)
        if (!found && names_lab(asked, *name))
            found = arena_format(&strings, "%s", *name);
    words_free(&labs);
    return found;
}

const char *lab_required(const char *asked) {
    const char *found = asked ? lab_named(asked) : NULL;
    if (found)
        return found;
    if (!asked)
        give_up("which lab? Give its number:%s", lab_list());
    give_up("there is no lab '%s'. The labs are:%s", asked, lab_list());
}

const char *lab_folder(const char *lab) {
    return arena_format(&strings, "%s/%s", workspace_path("labs"), lab);
}

Lab lab_opened(const char *name) {
    Lab lab;
    char *error = lab_load(&lab, lab_folder(name));
    if (error)
        give_up("%s", shown_path(error));
    return lab;
}

Words answer_files(const Lab *lab) {
    Words files = {0};
    ADD_WORDS(&files, lab->source, lab->has_makefile ? "Makefile" : NULL);
    return files;
}

const char *solution_folder(const char *lab) {
    const char *relative = arena_format(&strings, "solutions/%s", lab);
    const char *own = workspace_path(relative), *shipped = kit_path(relative);
    return access(own, F_OK) == 0 ? own : access(shipped, F_OK) == 0 ? shipped : NULL;
}

const char *solution_required(const char *lab) {
    const char *folder = solution_folder(lab);
    if (!folder && !tree_has(kit_path("solutions")))
        give_up("this is the students' copy of the kit, which has no solutions");
    if (!folder)
        give_up("lab %s has no solution: there is no folder solutions/%s", lab, lab);
    return folder;
}

Words solution_files(const Lab *lab) {
    Words files = answer_files(lab);
    Companions companions = companions_in(lab, solution_required(lab->name));
    FOR_EACH (name, companions.all)
        ADD_WORDS(&files, *name);
    companions_free(&companions);
    return files;
}

bool lab_is_left_out(const char *lab) {
    Text names = {0};
    text_add(&names, "\n");
    bool listed = text_read_file(&names, kit_path(LEFT_OUT_FILE), 1 << 20) &&
                  strstr(text_string(&names), arena_format(&strings, "\n%s\n", lab));
    text_free(&names);
    return listed && !tree_has(lab_folder(lab));
}

static Text strip_solution(const char *solution) {
    char *folder = scratch_folder("skeleton");
    const char *path = arena_format(&strings, "%s/skeleton", folder);
    Command command = {0};
    ADD_WORDS(&command.arguments, "bash", "-c", "bash \"$1\" print \"$2\" >\"$3\"", "bash",
              kit_path("solutions/skeleton.sh"), solution, path);
    Ending ending = job_run(&command);
    if (!ended_well(&ending)) {
        Text why = {0};
        add_last_output(&why, &ending, 3);
        give_up("cannot make a skeleton from %s.\n%s", shown_path(solution), text_string(&why));
    }
    Text skeleton = tree_read(path);
    remove_tree(folder);
    free(folder);
    return skeleton;
}

// NULL unless the kit is a handout that has it.
static const char *kept_skeleton(const char *lab, const char *file) {
    const char *kept = kit_path(arena_format(&strings, SKELETONS_FOLDER "/%s/%s", lab, file));
    return access(kept, F_OK) == 0 ? kept : NULL;
}

bool kit_has_skeleton(const char *lab, const char *file) {
    return kept_skeleton(lab, file) || solution_folder(lab);
}

char *kit_skeleton(const char *lab, const char *file) {
    if (!kit_has_skeleton(lab, file))
        give_up("there is no solutions/%s/%s to make a skeleton from", lab, file);
    const char *kept = kept_skeleton(lab, file);
    Text skeleton =
        kept ? tree_read(kept)
             : strip_solution(arena_format(&strings, "%s/%s", solution_folder(lab), file));
    return text_take(&skeleton);
}

Words paths_for_checking(const Lab *lab) {
    Words paths = {0};
    const char *program = kit_program("halolab");
    words_add(&paths, "%.*s", (int)(file_name(program) - program - 1), program);
    ADD_WORDS(&paths, kit_library_folder(), kit_path("common/include"), kit_path("sim/machines"),
              workspace_path(WORKSPACE_MARK));
    words_add(&paths, "%s/lab.yml", lab_folder(lab->name));
    if (!lab->problem->built_folder && lab->problem->header)
        ADD_WORDS(&paths, lab->problem->header);
    else if (!lab->problem->built_folder) // a problem is found by its folder
        words_add(&paths, "%s/judge.c", lab->problem->folder);
    FOR_EACH (path, lab->given)
        ADD_WORDS(&paths, *path);
    FOR_EACH (path, lab->machine_files)
        ADD_WORDS(&paths, *path);
    return paths;
}
