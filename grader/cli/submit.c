// halolab submit: packs the files that `check` would build into a zip to hand in.
#include "grader/cli/answer_options.h"
#include "grader/intake/linked_files.h"
#include "grader/intake/manifest.h"
#include "grader/intake/tokens.h"
#include "grader/system/files.h"
#include "grader/system/replace.h"
#include "grader/system/tree.h"
#include "grader/system/zip.h"
#include "support/encoding.h"

#include <errno.h>
#include <sys/stat.h>

enum { LARGEST_LINKED_FILE = 16 << 20 };

// `name` is as it is on the disk.
static void add_part(Choice *choice, const char *folder, const char *name, Arena *arena) {
    const char *path = arena_format(arena, "%s/%s", folder, name);
    Entry *entry = arena_allocate(arena, 1, sizeof(Entry));
    *entry = entry_on_disk(path, arena);
    Part part = {.name = entry->path, .from = entry};
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode))
        give_up("cannot read %s: it is not a file", shown_path(path));
    if (!text_read_file(&part.text, path, LARGEST_ANSWER_FILE))
        give_up("cannot read %s: %s", shown_path(path),
                errno == EFBIG ? "it is larger than the limit of 1 MiB" : strerror(errno));
    entry->modified = status.st_mtime;
    PUSH(choice->parts, part);
}

static Choice read_answer(const Answer *answer, Arena *arena) {
    Choice choice = {0};
    add_part(&choice, answer->folder, answer->lab.source, arena);
    if (answer->lab.has_makefile)
        add_part(&choice, answer->folder, "Makefile", arena);
    Companions companions = companions_in(&answer->lab, answer->folder);
    if (companions.all.count > MOST_COMPANIONS)
        give_up("%s has more than %d headers and further sources, which is the limit",
                shown_path(answer->folder), MOST_COMPANIONS);
    FOR_EACH (name, companions.all)
        add_part(&choice, answer->folder, *name, arena);
    companions_free(&companions);
    FOR_EACH (name, answer->lab.also_hand_in)
        if (tree_has(arena_format(arena, "%s/%s", answer->folder, *name)))
            add_part(&choice, answer->folder, *name, arena);
        else
            fprintf(stderr, "Warning: the lab asks for %s too, and there is none.\n", *name);
    return choice;
}

static bool has_part(const Choice *choice, const char *name) {
    FOR_EACH (part, choice->parts)
        if (equal(part->name, name))
            return true;
    return false;
}

// Returns NULL, or why it cannot be packed.
static const char *add_linked(Choice *linked, const char *folder, const char *name, Arena *arena) {
    const char *path = arena_format(arena, "%s/%s", folder, name);
    struct stat status;
    if (!can_travel_with_answer(name) || equal(file_name(name), MANIFEST_NAME))
        return "it is outside the answer's folder, or is hidden, code or an archive";
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return "there is no such file";
    Part part = {.name = arena_format(arena, "%s", name)};
    if (!text_read_file(&part.text, path, LARGEST_LINKED_FILE)) {
        const char *why = errno == EFBIG ? "it is larger than 16 MiB" : strerror(errno);
        text_free(&part.text);
        return why;
    }
    PUSH(linked->parts, part);
    return NULL;
}

// What the answer's reports link to. These are for the instructor, and the manifest omits them.
static Choice read_linked(const Answer *answer, const Choice *choice, Arena *arena) {
    Choice linked = {0};
    Words names = {0};
    FOR_EACH (part, choice->parts)
        if (ends_with(part->name, ".md"))
            add_linked_files(&names, text_string(&part->text));
    FOR_EACH (name, names) {
        const char *why =
            has_part(choice, *name) ? NULL : add_linked(&linked, answer->folder, *name, arena);
        if (why)
            fprintf(stderr, "Warning: your report links to %s, which is not packed: %s.\n", *name,
                    why);
    }
    words_free(&names);
    return linked;
}

static void print_parts(const Choice *choice) {
    FOR_EACH (part, choice->parts)
        printf("  %-24s %s\n", part->name, human_bytes((double)part->text.length).text);
}

// Whether this command wrote the zip, for this lab, and nothing has been added to it since.
static bool is_earlier_pack(const char *path, const Lab *lab, Arena *arena) {
    Entry zip = entry_on_disk(path, arena);
    Entries members = {0};
    Allowance allowance = {.most_bytes = MOST_BYTES, .most_entries = MOST_ENTRIES};
    bool is_own = !zip.trouble && !zip.is_folder &&
                  !list_archive((Entry){.path = "", .disk = path}, &members, &allowance, arena) &&
                  members.count && equal(LAST(members).path, MANIFEST_NAME) &&
                  LAST(members).size <= LARGEST_ANSWER_FILE;
    if (is_own) {
        Entry *manifest = &LAST(members);
        char *spool = scratch_folder("submit");
        fetch_from_archive(path, (EntryChoice){&manifest, 1, 1}, spool, arena);
        const char *name = manifest->disk ? manifest_lab(manifest->disk, arena) : NULL;
        is_own = name && equal(name, lab->name);
        free(spool);
    }
    LIST_FREE(members);
    return is_own;
}

// A failure leaves an earlier zip whole.
static void pack(const char *path, const Lab *lab, const Choice *choice, const Choice *linked) {
    Text manifest = manifest_text(lab, choice);
    Draft draft = draft_start(path);
    Zip zip = zip_start(draft.file, ZIP_SMALL);
    FOR_EACH (part, choice->parts)
        zip_add(&zip, part->name, &part->text, false, part->from->modified);
    FOR_EACH (part, linked->parts)
        zip_add(&zip, part->name, &part->text, false, time(NULL));
    zip_add(&zip, MANIFEST_NAME, &manifest, false, time(NULL));
    if (!draft_finish(&draft, zip_finish(&zip)))
        give_up("cannot write %s: %s", path, strerror(errno));
    text_free(&manifest);
}

// A Makefile's TODOs are comments, which may stay when the work is done.
static void warn_if_unfinished(const Lab *lab, Part *part) {
    text_make_utf8(&part->text);
    char *skeleton = skeleton_of(lab, part->name);
    size_t todos = equal(part->name, lab->source) ? count_todos(text_string(&part->text)) : 0;
    if (is_skeleton(text_string(&part->text), skeleton))
        fprintf(stderr, "Warning: %s is the skeleton, unchanged.\n", part->name);
    else if (todos)
        fprintf(stderr, "Warning: %s still has %s.\n", part->name, counted(todos, "TODO").text);
    free(skeleton);
}

static int command_submit(int count, char **arguments) {
    static const struct option options[] = {
        {"out", required_argument, NULL, 'O'}, {"from", required_argument, NULL, 'f'}, {0}};
    Answer answer = {0};
    const char *path = NULL;
    for (int option; (option = next_option(count, arguments, options, false)) != -1;)
        if (!answer_option(&answer, option))
            path = optarg;
    answer_open(&answer, only_lab(count, arguments));
    const Lab *lab = &answer.lab;
    Arena arena = {0};
    path = path ? path : arena_format(&arena, "halolab-%s.zip", lab->name);
    struct stat status;
    bool exists = lstat(path, &status) == 0;
    if (exists && !is_earlier_pack(path, lab, &arena))
        give_up("%s is not a zip that `halolab submit %s` made, so it is left alone. Move it, or "
                "give another name with --out.",
                path, lab->number);
    if (strlen(path) < 4 || strcasecmp(path + strlen(path) - 4, ".zip") != 0)
        give_up("--out needs a name that ends in .zip, by which the grader will know it");
    check_output(path, AS_ZIP);

    Choice choice = read_answer(&answer, &arena);
    Choice linked = read_linked(&answer, &choice, &arena);
    pack(path, lab, &choice, &linked);
    printf("Packed lab %s from %s:\n", lab->number, shown_path(answer.folder));
    print_parts(&choice);
    print_parts(&linked);
    printf("Hand in %s%s.\n", path, exists ? ", which replaces the earlier one" : "");
    fflush(stdout);
    for (size_t i = 0; i <= lab->has_makefile; i++)
        warn_if_unfinished(lab, &choice.parts.items[i]);
    choice_free(&choice);
    choice_free(&linked);
    arena_free(&arena);
    answer_free(&answer);
    return STATUS_PASSED;
}

const Subcommand submit_command = {
    "submit", command_submit, "NN [--out FILE] [--from DIR]",
    "Packs your answer to lab NN into a zip to hand in.",
    "  --out FILE    write this zip instead of halolab-NN-NAME.zip\n"
    "  --from DIR    pack the files in DIR\n"
    "\nIt sends nothing anywhere: upload the zip as your course asks.\n"};
