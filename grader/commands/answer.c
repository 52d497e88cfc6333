#include "grader/commands/answer.h"

#include "config.h"
#include "grader/system/files.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <sys/random.h>

#define LABS_FOLDER KIT_FOLDER "/labs"

enum { DRAWN_SEEDS = 1000000 }; // short enough to retype

bool answer_option(Answer *answer, int option) {
    if (option == 'o' && !equal(optarg, "sim") && !equal(optarg, "gpu"))
        give_up("--on takes sim or gpu, not '%s'", optarg);
    if (option == 'o')
        answer->on_hardware = equal(optarg, "gpu");
    else if (option == 'S')
        answer->solution = true;
    else if (option == 'f')
        answer->from = optarg;
    else if (option == 's')
        answer->seed = (uint32_t)whole_number("--seed", optarg, 0, UINT32_MAX);
    answer->placed |= option == 'o';
    answer->seeded |= option == 's';
    return strchr("oSfs", option) != NULL;
}

static int is_lab(const struct dirent *entry) {
    return isdigit((unsigned char)entry->d_name[0]) && strchr(entry->d_name, '-');
}

// "4", "04", "04-host-halo" and "labs/04-host-halo/" all name one lab.
static bool names_lab(const char *asked, const char *name) {
    char *end;
    long number = strtol(asked, &end, 10);
    if (isdigit((unsigned char)asked[0]) && !*end)
        return number == strtol(name, NULL, 10);
    asked += starts_with(asked, "labs/") ? strlen("labs/") : 0;
    return starts_with(asked, name) && (!asked[strlen(name)] || equal(asked + strlen(name), "/"));
}

Words lab_names(void) {
    struct dirent **entries;
    int count = scandir(LABS_FOLDER, &entries, is_lab, alphasort);
    if (count < 0)
        give_up("cannot read %s: %s", LABS_FOLDER, strerror(errno));
    Words names = {0};
    for (int i = 0; i < count; i++) {
        words_add(&names, "%s", entries[i]->d_name);
        free(entries[i]);
    }
    free(entries);
    return names;
}

static char *find_lab(const char *asked) {
    Words labs = lab_names();
    Text names = {0};
    char *folder = NULL;
    FOR_EACH (name, labs) {
        if (!folder && asked && names_lab(asked, *name))
            folder = format_string("%s/%s", LABS_FOLDER, *name);
        text_add(&names, "\n  %s", *name);
    }
    words_free(&labs);
    if (!asked)
        give_up("which lab? Give its number:%s", text_string(&names));
    if (!folder)
        give_up("there is no lab '%s'. The labs are:%s", asked, text_string(&names));
    text_free(&names);
    return folder;
}

void answer_settle_options(Answer *answer) {
    if (answer->solution && answer->from)
        give_up("give --solution or --from, not both");
    if (!answer->seeded && getrandom(&answer->seed, sizeof answer->seed, 0) > 0)
        answer->seed %= DRAWN_SEEDS;
}

void answer_open(Answer *answer, const char *lab) {
    answer_settle_options(answer);
    char *lab_folder = find_lab(lab), *error = lab_load(&answer->lab, lab_folder);
    if (error)
        give_up("%s", shown_path(error));
    if (answer->from && !(answer->folder = realpath(answer->from, NULL)))
        give_up("--from %s: %s", answer->from, strerror(errno));
    if (!answer->from)
        answer->folder = format_string("%s/%s/%s", KIT_FOLDER,
                                       answer->solution ? "solutions" : "labs", answer->lab.name);
    free(lab_folder);
}

void answer_free(Answer *answer) {
    lab_free(&answer->lab);
    free(answer->folder);
}
