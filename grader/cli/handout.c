// `halolab handout`: writes the students' copy, as a folder or a zip file.
#include "grader/cli/commands.h"

#include "grader/author/handout.h"
#include "grader/lab/lab_files.h"
#include "grader/lab/later_labs.h"
#include "grader/system/files.h"
#include "grader/system/zip.h"

#include <strings.h>

static long number_of(const char *asked) {
    return strtol(lab_required(asked), NULL, 10);
}

// "07", "07-p2p-halo" or "00-05".
static bool covers(char *part, const char *lab) {
    part += strspn(part, " ");
    char *dash = strchr(part, '-');
    if (!dash || lab_named(part) || !dash[1] || dash[1 + strspn(dash + 1, "0123456789")])
        return equal(lab_required(part), lab);
    *dash = '\0';
    long first = number_of(part), last = number_of(dash + 1), number = strtol(lab, NULL, 10);
    if (first > last)
        give_up("--labs %s-%s runs backwards", part, dash + 1);
    return first <= number && number <= last && !lab_gives_way(lab);
}

static Words chosen_labs(const char *list) {
    Words all = lab_names(), chosen = {0};
    FOR_EACH (lab, all) {
        char *parts = copy_string(list ? list : *lab), *rest = parts;
        bool wanted = false;
        for (char *part; (part = strsep(&rest, ","));)
            wanted |= covers(part, *lab);
        if (wanted)
            words_add(&chosen, "%s", *lab);
        free(parts);
    }
    if (chosen.count == 0)
        give_up("there is no lab in %s", shown_path(workspace_path("labs")));
    words_free(&all);
    return chosen;
}

static void write_handout(const Words *labs, const Course *course, const char *out) {
    int stem = (int)strlen(file_name(out)) - (int)strlen(".zip");
    if (stem <= 0 || strcasecmp(file_name(out) + stem, ".zip") != 0) {
        handout_write(labs, course, out);
        return;
    }
    check_output(out, AS_ZIP);
    char *folder = scratch_folder("handout"), *top = format_string("%.*s", stem, file_name(out));
    handout_write(labs, course, folder);
    zip_folder(folder, top, out);
    free(top);
    free(folder);
}

static int command_handout(int count, char **arguments) {
    static const struct option options[] = {{"labs", required_argument, NULL, 'l'},
                                            {"course", required_argument, NULL, 'c'},
                                            {"out", required_argument, NULL, 'o'},
                                            {"add", required_argument, NULL, 'a'},
                                            {0}};
    const char *list = NULL, *named_course = NULL, *out = NULL, *added = NULL;
    for (int option; (option = next_option(count, arguments, options, false)) != -1;)
        *(option == 'l'   ? &list
          : option == 'a' ? &added
          : option == 'c' ? &named_course
                          : &out) = optarg;
    if (optind < count)
        give_up("handout does not understand '%s'. Choose labs like this: --labs 00-05,07",
                arguments[optind]);
    if (!out || !*out)
        give_up("where to? Give --out DIR or --out FILE.zip.");
    if (list && added)
        give_up("give --labs for a new handout, or --add for one that is there, not both");
    Words labs = chosen_labs(added ? added : list);
    Course *course = course_open(named_course);
    if (added) {
        handout_add(&labs, course, named_course != NULL, out);
    } else {
        write_handout(&labs, course, out);
        printf("Wrote the students' copy to %s, with %s and no solutions.\n", out,
               counted(labs.count, "lab").text);
    }
    course_free(course);
    words_free(&labs);
    return STATUS_PASSED;
}

const Subcommand handout_command = {
    "handout", command_handout, "[--labs 00-05,07 | --add 08] [--course FILE] --out DIR|FILE.zip",
    "Writes the students' copy of the kit: skeletons, and no solutions.",
    "  --labs LIST    the labs that it holds; the default is all of them\n"
    "  --add LIST     add these labs to the handout in DIR, and leave its answers alone\n"
    "  --course FILE  its points, thresholds and machines; the default is course.yml, if there is\n"
    "                 one. The secret seed and the deadlines stay with you.\n"
    "  --out PLACE    a new or empty folder, or a zip file\n"
    "\nThe copy builds and checks labs on its own. See docs/course.md.\n"};
