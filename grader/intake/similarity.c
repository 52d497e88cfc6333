#include "grader/intake/similarity.h"

#include "grader/intake/fingerprint.h"
#include "grader/intake/handin.h"
#include "grader/intake/names.h"
#include "grader/lab/lab_files.h"
#include "grader/system/tree.h"
#include "support/encoding.h"

enum { LARGEST_CODE = 1 << 20 };

typedef struct {
    char *name;
    Text code;
    Fingerprint print;
} Original;

struct Originals {
    char *source, *skeleton;
    Fingerprint skeleton_print;
    LIST(Original) all;
};

static bool add_code(Text *code, const char *folder, const char *name) {
    char *path = format_string("%s/%s", folder, name);
    Text text = {0};
    bool read = text_read_file(&text, path, LARGEST_CODE);
    text_make_utf8(&text);
    if (read)
        text_add(code, "%s%s", code->length ? "\n" : "", text_string(&text));
    text_free(&text);
    free(path);
    return read;
}

static void add_original(Originals *originals, const char *folder, const char *file,
                         const Words *companions, const char *name, size_t name_length) {
    Original original = {0};
    if (!add_code(&original.code, folder, file))
        return;
    FOR_EACH (companion, *companions)
        if (!ends_with(*companion, ".mk"))
            add_code(&original.code, folder, *companion);
    original.name = format_string("%.*s", (int)name_length, name);
    original.print = fingerprint_of(text_string(&original.code), &originals->skeleton_print);
    PUSH(originals->all, original);
}

Originals *originals_load(const Lab *lab) {
    Originals *originals = NEW(Originals);
    originals->source = copy_string(lab->source);
    originals->skeleton = skeleton_of(lab, lab->source);
    originals->skeleton_print = fingerprint_of(originals->skeleton, NULL);
    const char *folder = solution_folder(lab->name);
    if (!folder)
        return originals;
    Companions companions = companions_in(lab, folder);
    add_original(originals, folder, lab->source, &companions.all, "solution", strlen("solution"));
    companions_free(&companions);
    char *alternatives = format_string("%s/alternatives", folder);
    Words names = names_in(alternatives, ".cu", ".cu");
    FOR_EACH (name, names)
        add_original(originals, alternatives, *name, &(Words){0}, *name,
                     strlen(*name) - strlen(".cu"));
    words_free(&names);
    free(alternatives);
    return originals;
}

Likeness likeness_of(const Originals *originals, const char *answer_folder) {
    Likeness likeness = {0};
    Text code = {0};
    if (!answer_folder || !add_code(&code, answer_folder, originals->source))
        return likeness;
    Words files = tree_names(answer_folder);
    FOR_EACH (name, files)
        if (is_code_name(*name) && !equal(*name, originals->source))
            add_code(&code, answer_folder, *name);
    Fingerprint answer = fingerprint_of(text_string(&code), &originals->skeleton_print);
    FOR_EACH (original, originals->all) {
        double share = copied_share(&answer, &original->print);
        if (share > likeness.share)
            likeness = (Likeness){share, original->name, share >= NEAR_COPY_SHARE,
                                  .own_share = copied_share(&original->print, &answer)};
    }
    likeness.adds_code = answer.written > 0;
    fingerprint_free(&answer);
    words_free(&files);
    text_free(&code);
    return likeness;
}

void originals_free(Originals *originals) {
    FOR_EACH (original, originals->all) {
        free(original->name);
        text_free(&original->code);
        fingerprint_free(&original->print);
    }
    LIST_FREE(originals->all);
    fingerprint_free(&originals->skeleton_print);
    free(originals->source);
    free(originals->skeleton);
    free(originals);
}

void originals_write(const Lab *lab, const char *folder) {
    Originals *originals = originals_load(lab);
    Arena paths = {0};
    tree_write_in(arena_format(&paths, "%s/base", folder), lab->source, originals->skeleton);
    tree_make_folder(arena_format(&paths, "%s/solutions", folder));
    FOR_EACH (original, originals->all)
        tree_write(arena_format(&paths, "%s/solutions/%s/%s", folder, original->name, lab->source),
                   &original->code, false);
    arena_free(&paths);
    originals_free(originals);
}
