#include "grader/author/lab_copy.h"

#include "grader/lab/lab_files.h"
#include "grader/system/files.h"
#include "grader/system/tree.h"
#include "support/encoding.h"

#include <ctype.h>

typedef struct {
    const char *folder;
    bool warn;
    size_t written;
    Arena strings;
} Copier;

bool is_private_file(const char *path) {
    static const char *const backups[] = {"~", "#", ".bak", ".orig", ".rej", ".save", ".old"};
    for (size_t i = 0; i < COUNT_OF(backups); i++)
        if (ends_with(path, backups[i]))
            return true;
    if (!ends_with(path, ".yml") && !ends_with(path, ".yaml"))
        return false;
    YamlFile file;
    bool has_secret = yaml_optional(&file, yaml_open(&file, path, 1), "seed") != NULL;
    free(yaml_close(&file));
    return has_secret;
}

static void put(Copier *copier, const char *relative, const Text *content) {
    const char *path = arena_format(&copier->strings, "%s/%s", copier->folder, relative);
    if (tree_has(path))
        return;
    tree_write(path, content, starts_with(text_string(content), "#!"));
    copier->written++;
}

static void put_copy(Copier *copier, const char *relative, const char *from) {
    Text content = tree_read(from);
    put(copier, relative, &content);
    text_free(&content);
}

// Adds its text to `mentions`.
static void put_skeleton(Copier *copier, const char *lab, const char *file, Text *mentions) {
    const char *relative = arena_format(&copier->strings, "labs/%s/%s", lab, file);
    char *pristine = kit_skeleton(lab, file);
    Text skeleton = {0}, present = {0};
    text_add(&skeleton, "%s", pristine);
    put(copier, relative, &skeleton);
    text_add(mentions, "%s", pristine);
    if (copier->warn && text_read_file(&present, workspace_path(relative), 1 << 20)) {
        text_make_utf8(&present);
        if (!equal(text_string(&present), pristine))
            fprintf(stderr, "halolab: warning: %s has been edited. Students get the skeleton.\n",
                    shown_path(workspace_path(relative)));
    }
    text_free(&present);
    text_free(&skeleton);
    free(pristine);
}

static bool describes_the_lab(const char *file) {
    return equal(file, "README.md") || ends_with(file, ".yml");
}

static bool is_in_name(char c) {
    return isalnum((unsigned char)c) || c == '_' || c == '-';
}

// A program has no dot in its name, which the lesson may well use.
static bool is_mentioned(const Text *mentions, const char *file) {
    const char *text = text_string(mentions);
    for (const char *at = text; strchr(file, '.') && (at = strstr(at, file)); at++)
        if ((at == text || !is_in_name(at[-1])) && !is_in_name(at[strlen(file)]))
            return true;
    return false;
}

static bool is_among(const Words *paths, const char *path) {
    FOR_EACH (other, *paths)
        if (equal(*other, path))
            return true;
    return false;
}

// Any other file in the folder may be someone's answer, so it goes only if the lab names it.
static void copy_lab(Copier *copier, const Lab *lab) {
    Text mentions = {0};
    Words answers = answer_files(lab), files = tree_files(lab_folder(lab->name));
    FOR_EACH (file, answers)
        put_skeleton(copier, lab->name, *file, &mentions);
    FOR_EACH (file, files)
        if (describes_the_lab(*file)) {
            Text text =
                tree_read(arena_format(&copier->strings, "%s/%s", lab_folder(lab->name), *file));
            text_add(&mentions, "\n%s", text_string(&text));
            text_free(&text);
        }
    FOR_EACH (file, files) {
        if (equal(*file, lab->source) || (lab->has_makefile && equal(*file, "Makefile")))
            continue;
        const char *relative = arena_format(&copier->strings, "labs/%s/%s", lab->name, *file);
        bool is_used = is_mentioned(&mentions, *file) && !is_among(&lab->also_hand_in, *file);
        if ((describes_the_lab(*file) || ends_with(*file, ".svg") || is_used ||
             is_among(&lab->given, workspace_path(relative))) &&
            !is_private_file(workspace_path(relative)))
            put_copy(copier, relative, workspace_path(relative));
        else if (copier->warn)
            fprintf(stderr, "halolab: warning: %s is left out: the lesson does not use it.\n",
                    shown_path(workspace_path(relative)));
    }
    words_free(&files);
    words_free(&answers);
    text_free(&mentions);
}

// Those that lie elsewhere in the workspace than beside lab.yml.
static void copy_machine_files(Copier *copier, const Lab *lab) {
    const char *labs = workspace_path("labs");
    const char *top = arena_string(&copier->strings, labs, strlen(labs) - strlen("/labs"));
    FOR_EACH (path, lab->machine_files) {
        char *real = realpath(*path, NULL);
        if (real && lies_in(real, top))
            put_copy(copier, real + strlen(top) + 1, real);
        free(real);
    }
}

// The folders in labs/ that all labs share, such as bench/.
static void copy_shared(Copier *copier) {
    Words files = tree_files(workspace_path("labs"));
    FOR_EACH (file, files) {
        const char *relative = arena_format(&copier->strings, "labs/%s", *file);
        bool shared = starts_with(*file, "bench/") ||
                      (!isdigit((unsigned char)**file) && ends_with(*file, ".svg"));
        if (shared && !is_private_file(workspace_path(relative)))
            put_copy(copier, relative, workspace_path(relative));
    }
    words_free(&files);
}

// Only the plain deck: the speaker's notes give answers away.
static void copy_deck(Copier *copier, const char *name) {
    const char *relative = arena_format(&copier->strings, "slides/pdf/%s.pdf", name);
    const char *own = workspace_path(relative), *from = tree_has(own) ? own : kit_path(relative);
    if (tree_has(from))
        put_copy(copier, relative, from);
}

size_t copy_labs(const Words *labs, const char *folder, const char *setup, bool warn) {
    Copier copier = {.folder = folder, .warn = warn};
    Text rows = {0}, readme = tree_read(kit_path("grader/author/students_readme.md.in"));
    FOR_EACH (name, *labs) {
        Lab lab = lab_opened(*name);
        copy_lab(&copier, &lab);
        copy_machine_files(&copier, &lab);
        copy_deck(&copier, lab.name);
        text_add(&rows, "| [%s %s](labs/%s/README.md) | `labs/%s/%s`%s |\n", lab.number, lab.title,
                 lab.name, lab.name, lab.source, lab.has_makefile ? " and its `Makefile`" : "");
        text_replace(&readme, "@FIRST@", lab.number);
        lab_free(&lab);
    }
    copy_shared(&copier);
    copy_deck(&copier, "opening");
    text_replace(&readme, "@SETUP@", setup);
    text_replace(&readme, "@LABS@\n", text_string(&rows));
    put(&copier, "README.md", &readme);
    text_free(&readme);
    text_free(&rows);
    arena_free(&copier.strings);
    return copier.written;
}
