// `halolab export gradescope`: writes the zip file that Gradescope builds an autograder from.
#include "grader/cli/answer_options.h"

#include "grader/author/handout.h"
#include "grader/classroom/autograder.h"
#include "grader/lab/lab_files.h"
#include "grader/system/digest.h"
#include "grader/system/files.h"
#include "grader/system/json.h"
#include "grader/system/tree.h"
#include "grader/system/zip.h"

#include <sys/stat.h>

// Gradescope's default and greatest time limits. It keeps nothing of a run that passes its limit.
enum { DEFAULT_MINUTES = 10, MOST_MINUTES = 40, SPARE_SECONDS = 60 };

// The course's own secret stays with the instructor.
static Digest secret_for(const Course *course, const Lab *lab) {
    if (!course_secret(course))
        return random_digest();
    char *words = format_string("gradescope %s %s", lab->name, course_secret(course));
    Digest secret = digest_of_string(words);
    free(words);
    return secret;
}

static void fill_folder(const char *folder, const Lab *lab, const Course *course, int minutes) {
    static const char *const scripts[] = {"setup.sh", "run_autograder"};
    Arena strings = {0};
    for (size_t i = 0; i < COUNT_OF(scripts); i++) {
        Text script = tree_read(
            kit_path(arena_format(&strings, "grader/classroom/gradescope/%s", scripts[i])));
        tree_write(arena_format(&strings, "%s/%s", folder, scripts[i]), &script, true);
        text_free(&script);
    }
    Words labs = {0};
    ADD_WORDS(&labs, lab->name);
    handout_write(&labs, course, arena_format(&strings, "%s/" AUTOGRADER_KIT, folder));
    const char *course_folder = arena_format(&strings, "%s/course", folder);
    tree_make_folder(course_folder);
    course_write_for_checking(course, lab, course_folder);
    write_json(json_pack("{si ss sb ss si}", "format", 1, "lab", lab->name, "mpi", lab->may_use_mpi,
                         "secret", secret_for(course, lab).hex, "seconds",
                         60 * minutes - SPARE_SECONDS),
               arena_format(&strings, "%s/" AUTOGRADER_SETTINGS, folder));
    words_free(&labs);
    arena_free(&strings);
}

static void export_zip(Answer *answer, const char *lab, const char *out, int minutes) {
    answer_open_lab(answer, lab);
    char *path = out ? copy_string(out) : format_string("gradescope-%s.zip", answer->lab.number);
    check_output(path, AS_ZIP);
    Course *course = course_open(answer->course);
    char *folder = scratch_folder("autograder");
    fill_folder(folder, &answer->lab, course, minutes);
    umask(077); // it holds the secret
    zip_folder(folder, "", path);
    printf(
        "Wrote %s, for lab %s. Upload it under Configure Autograder, and keep it from students:\n"
        "it holds no solution, but it holds the secret that their problems are drawn from.\n",
        path, answer->lab.number);
    free(folder);
    course_free(course);
    free(path);
    answer_free(answer);
}

static int command_export(int count, char **arguments) {
    static const struct option options[] = {
        {"lab", required_argument, NULL, 'l'},     {"out", required_argument, NULL, 'o'},
        {"course", required_argument, NULL, 'c'},  {"run", required_argument, NULL, 'r'},
        {"minutes", required_argument, NULL, 'm'}, {0}};
    Answer answer = {0};
    const char *lab = NULL, *out = NULL, *root = NULL;
    int minutes = 0;
    for (int option; (option = next_option(count, arguments, options, false)) != -1;) {
        if (option == 'm')
            minutes = (int)whole_number("--minutes", optarg, 2, MOST_MINUTES);
        else
            *(option == 'l'   ? &lab
              : option == 'o' ? &out
              : option == 'c' ? &answer.course
                              : &root) = optarg;
    }
    if (count - optind != 1 || !equal(arguments[optind], "gradescope"))
        give_up("export knows one platform: halolab export gradescope --lab NN");
    if (root && (lab || out || answer.course || minutes))
        give_up("--run takes no other option: the unpacked zip file says the rest");
    if (root)
        return autograde(root);
    export_zip(&answer, lab, out, minutes ? minutes : DEFAULT_MINUTES);
    return STATUS_PASSED;
}

const Subcommand export_command = {
    "export", command_export, "gradescope --lab NN [--out FILE] [--course FILE] [--minutes N]",
    "Writes an autograder for Gradescope, which needs no GPU.",
    "  --lab NN       the lab that it grades\n"
    "  --out FILE     the zip file; the default is gradescope-NN.zip\n"
    "  --course FILE  its points, thresholds and machines; the default is course.yml, if there is "
    "one\n"
    "  --minutes N    the assignment's time limit on Gradescope, if it is not 10\n"
    "  --run DIR      grade DIR/submission instead; this is what the autograder itself calls\n"
    "\nSee docs/gradescope.md.\n"};
