// `halolab new-lab`: starts a lab as a copy of one that works, or of the starter.
#include "grader/cli/commands.h"

#include "grader/author/lab_copy.h"
#include "grader/author/starter.h"
#include "grader/lab/lab_files.h"
#include "grader/system/digest.h"
#include "grader/system/files.h"
#include "grader/system/tree.h"

#include <ctype.h>

#define DEFAULT_MODEL "04"

enum { LONGEST_NAME = 40 };

typedef struct {
    Lab model;
    const char *name, *number, *title, *source;
    const char *labs, *solutions; // its two folders
    Arena strings;
} NewLab;

static void require_new_name(const char *name) {
    size_t digits = strspn(name, "0123456789");
    const char *words = name + digits + (name[digits] == '-');
    if (digits < 2 || digits > 3 || name[digits] != '-' || !islower((unsigned char)*words) ||
        words[strspn(words, "abcdefghijklmnopqrstuvwxyz0123456789-")] ||
        strlen(name) > LONGEST_NAME)
        give_up("a lab is named like 42-ring-reduce: two or three digits, then small letters, "
                "digits and dashes, %d characters at most",
                LONGEST_NAME);
    const char *taken = lab_named(phrase("%.*s", (int)digits, name).text);
    if (taken)
        give_up("there is a lab %s already. Choose another number.", taken);
    if (solution_folder(name))
        give_up("%s is there already, and is left alone", shown_path(solution_folder(name)));
}

static void choose_names(NewLab *lab, const char *name) {
    Arena *strings = &lab->strings;
    const char *words = strchr(name, '-') + 1;
    char *title = arena_format(strings, "%s", words),
         *source = arena_format(strings, "%s.cu", words);
    for (size_t i = 0; words[i]; i++)
        if (words[i] == '-')
            title[i] = ' ', source[i] = '_';
    title[0] = (char)toupper((unsigned char)title[0]);
    lab->name = name;
    lab->number = arena_string(strings, name, strcspn(name, "-"));
    lab->title = title;
    lab->source = source;
    lab->labs = lab_folder(name);
    lab->solutions = workspace_path(arena_format(strings, "solutions/%s", name));
}

static const char *join(NewLab *lab, const char *folder, const char *file) {
    return arena_format(&lab->strings, "%s/%s", folder, file);
}

// With the new lab's names in place of the model's.
static void copy_renamed(NewLab *lab, const char *from, const char *to) {
    Text text = tree_read(from);
    text_replace(&text, lab->model.source, lab->source);
    text_replace(&text, lab->model.title, lab->title);
    text_replace(&text, phrase("Lab %s", lab->model.number).text,
                 phrase("Lab %s", lab->number).text);
    tree_write(to, &text, false);
    text_free(&text);
}

static void add_solution(NewLab *lab) {
    Words files = solution_files(&lab->model);
    FOR_EACH (old, files)
        copy_renamed(
            lab, join(lab, solution_required(lab->model.name), *old),
            join(lab, lab->solutions, equal(*old, lab->model.source) ? lab->source : *old));
    words_free(&files);
}

// As `solutions/skeleton.sh write` would leave it.
static void add_skeleton(NewLab *lab, const char *file, const char *checksum_file) {
    char *skeleton = kit_skeleton(lab->name, file);
    tree_write_in(lab->labs, file, skeleton);
    tree_write_in(lab->solutions, checksum_file,
                  arena_format(&lab->strings, "%s\n", digest_of_string(skeleton).hex));
    free(skeleton);
}

static void add_descriptions(NewLab *lab) {
    const char *model = lab_folder(lab->model.name);
    Words files = tree_files(model);
    FOR_EACH (file, files)
        if (ends_with(*file, ".yml") && !is_private_file(join(lab, model, *file)))
            copy_renamed(lab, join(lab, model, *file), join(lab, lab->labs, *file));
    tree_copy_into(lab->labs, &lab->model.given);
    words_free(&files);
}

// A speed check needs one, to show that it can fail.
static void add_slow_variant(NewLab *lab) {
    const char *model = solution_required(lab->model.name);
    Words files = tree_files(model);
    bool found = false;
    FOR_EACH (file, files) {
        if (found || !starts_with(*file, "mistakes/"))
            continue;
        Text patch = tree_read(join(lab, model, *file));
        found =
            strstr(text_string(&patch), "\nStage: speed") && strstr(text_string(&patch), "\nSlow:");
        if (found)
            copy_renamed(lab, join(lab, model, *file), join(lab, lab->solutions, *file));
        text_free(&patch);
    }
    words_free(&files);
}

static void add_lesson(NewLab *lab, const ProblemKind *problem) {
    const char *headers =
        problem->built_folder ? join(lab, PROBLEMS_FOLDER, problem->name) : "common/include";
    const char *task =
        problem->header
            ? arena_format(&lab->strings, "[%s.h](../../%s/%s.h) says what each function must do.",
                           problem->name, headers, problem->name)
            : arena_format(&lab->strings, "The grader runs `./%s INPUT OUTPUT`.", problem->name);
    tree_write_in(lab->labs, "README.md",
                  arena_format(&lab->strings,
                               "# Lab %s: %s\n\nFill in each `TODO` of [%s](%s). "
                               "%s\n"
                               "\n<!-- prints: Score: -->\n```sh\n./halolab check %s\n```\n",
                               lab->number, lab->title, lab->source, lab->source, task,
                               lab->number));
}

static void copy_model(NewLab *lab, const char *model) {
    lab->model = lab_opened(model);
    add_solution(lab);
    add_descriptions(lab);
    add_slow_variant(lab);
    if (lab->model.has_makefile)
        add_skeleton(lab, "Makefile", "Makefile.sha256");
    printf("Started lab %s as a copy of lab %s.", lab->number, lab->model.number);
}

// One that has a solution: the default, or else the first. NULL if there is none.
static const char *lab_on(const ProblemKind *problem) {
    Words names = lab_names();
    const char *found = NULL, *preferred = lab_named(DEFAULT_MODEL);
    FOR_EACH (name, names) {
        Lab other;
        char *error = lab_load(&other, lab_folder(*name));
        if (!error && other.problem == problem && solution_folder(*name) &&
            (!found || (preferred && equal(*name, preferred))))
            found = lab_named(*name);
        free(error);
        lab_free(&other);
    }
    words_free(&names);
    return found;
}

static const ProblemKind *start_on_problem(NewLab *lab, const char *name) {
    char *error;
    const ProblemKind *problem = problem_named(name, &error);
    if (!problem)
        give_up("%s", error);
    const char *model = lab_on(problem);
    if (model) {
        copy_model(lab, model);
    } else if (problem->built_folder) {
        starter_write_lab(&(StarterNames){name, lab->source, lab->title}, lab->labs,
                          lab->solutions);
        printf("Started lab %s. It fits the problem as `new-problem` left it.", lab->number);
    } else {
        give_up("there is no lab on `%s` here, with a solution, to copy", name);
    }
    return problem;
}

static int command_new_lab(int count, char **arguments) {
    static const struct option options[] = {
        {"like", required_argument, NULL, 'l'}, {"problem", required_argument, NULL, 'p'}, {0}};
    const char *like = NULL, *problem_name = NULL;
    for (int option; (option = next_option(count, arguments, options, false)) != -1;)
        *(option == 'l' ? &like : &problem_name) = optarg;
    if (count - optind != 1)
        give_up("new-lab takes one name, such as 42-ring-reduce");
    if (like && problem_name)
        give_up("give --like or --problem, not both");
    workspace_require();
    require_new_name(arguments[optind]);
    NewLab lab = {0};
    choose_names(&lab, arguments[optind]);
    if (!problem_name)
        copy_model(&lab, lab_required(like ? like : DEFAULT_MODEL));
    add_lesson(&lab, problem_name ? start_on_problem(&lab, problem_name) : lab.model.problem);
    add_skeleton(&lab, lab.source, "skeleton.sha256");
    printf(" Make it yours:\n"
           "  %s/%s\n      the solution, with markers for the skeleton\n"
           "  %s/\n      the checks, the hints and the lesson\n"
           "Then run `halolab verify %s --write`. See docs/labs.md.\n",
           shown_path(lab.solutions), lab.source, shown_path(lab.labs), lab.number);
    lab_free(&lab.model);
    arena_free(&lab.strings);
    return STATUS_PASSED;
}

const Subcommand new_lab_command = {
    "new-lab", command_new_lab, "NN-name [--like NN | --problem NAME]",
    "Starts a lab of your own, as a copy of one that works.",
    "  --like NN       the lab to copy; the default is " DEFAULT_MODEL "\n"
    "  --problem NAME  copy a lab on that problem, or start the first one on it\n"
    "\nIt makes labs/NN-name/ and solutions/NN-name/, and overwrites nothing. See docs/labs.md.\n"};
