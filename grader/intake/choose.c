// Picks the source, the Makefile and their companions among one student's files.
#include "grader/intake/handin.h"

#include "grader/intake/manifest.h"
#include "grader/intake/names.h"
#include "grader/intake/versions.h"
#include "support/encoding.h"

#include <errno.h>

enum { MOST_NAMED = 5, LONGEST_NAME = 200, MOST_MANIFESTS = 64, MOST_MENTIONS = 1024 };

typedef struct {
    const Sought *sought;
    Handin *handin;
    Arena *arena;
    Choice choice;
} Chooser;

static size_t folder_length(const Entry *entry) {
    return (size_t)(own_name(entry) - own_path(entry));
}

// Two archives that Canvas holds under one name are different folders.
static bool is_beside(const Entry *a, const Entry *b) {
    return folder_length(a) == folder_length(b) && (!a->archives || a->upload == b->upload) &&
           strncmp(own_path(a), own_path(b), folder_length(a)) == 0;
}

// Gives the entry a trouble instead, if it cannot be code.
static bool read_code(const Chooser *chooser, Entry *entry, Text *text) {
    if (entry->trouble)
        return false;
    if (!text_read_file(text, entry->disk, LARGEST_ANSWER_FILE))
        entry->trouble = arena_format(chooser->arena, "cannot be read (%s)", strerror(errno));
    text_make_utf8(text);
    const char *bytes = text_string(text);
    if (starts_with(bytes, "%PDF-") || starts_with(bytes, "{\\rtf") ||
        starts_with(bytes, "PK\3\4") || starts_with(bytes, "\177ELF"))
        entry->trouble = "is not plain text";
    else if (!entry->trouble && strspn(bytes, " \t\n") == text->length &&
             !is_header_name(own_name(entry)))
        entry->trouble = "is empty";
    if (entry->trouble)
        text_free(text);
    return !entry->trouble;
}

static int checked_rank(const Chooser *chooser, const Entry *entry) {
    const Lab *lab = chooser->sought->lab;
    const char *name = own_name(entry);
    if (!equal(name, lab->source) && !equal(name, "Makefile"))
        return 0;
    const char *place = arena_format(chooser->arena, "/labs/%s/%s", lab->name, name);
    return ends_with(entry->path, place) + ends_with(entry->path, place + strlen("/labs"));
}

// `base` is the file as the lab gives it, or NULL.
static void consider(const Chooser *chooser, Versions *versions, Entry *entry, Fit fit,
                     const char *base) {
    Text text = {0};
    if (!read_code(chooser, entry, &text))
        return;
    bool is_untouched = base && is_skeleton(text_string(&text), base);
    PUSH(*versions, (Version){.entry = entry,
                              .digest = digest_of(text_string(&text), text.length),
                              .is_untouched = is_untouched,
                              .fit = fit,
                              .checked = checked_rank(chooser, entry),
                              .in_lab = strcasestr(own_path(entry), chooser->sought->lab->name)});
    text_free(&text);
}

// Frees the versions. False if there are none.
static bool take_latest(Chooser *chooser, Versions *versions, const char *name) {
    Part part = {.name = name};
    Entry *entry = latest_version(versions, &chooser->handin->notes);
    LIST_FREE(*versions);
    if (!entry || !read_code(chooser, entry, &part.text))
        return false;
    part.from = entry;
    PUSH(chooser->choice.parts, part);
    return true;
}

static void set_aside_other_labs(const Chooser *chooser) {
    int manifests = 0;
    FOR_EACH (manifest, chooser->handin->entries) {
        if (!manifest->disk || manifest->trouble || !equal(own_name(manifest), MANIFEST_NAME) ||
            ++manifests > MOST_MANIFESTS)
            continue;
        const char *lab = manifest_lab(manifest->disk, chooser->arena);
        if (!lab)
            manifest->trouble = "is damaged, so it does not say which lab this is";
        if (!lab || equal(lab, chooser->sought->lab->name))
            continue;
        const char *why = arena_format(chooser->arena, "was packed for lab %s", lab);
        FOR_EACH (entry, chooser->handin->entries)
            if (is_beside(entry, manifest) &&
                name_fit(own_name(entry), chooser->sought->lab->source) == FIT_KIND) {
                entry->trouble = why;
                entry->is_foreign = true;
            }
    }
}

static bool is_other_kit_file(const Sought *sought, const char *name) {
    FOR_EACH (other, sought->other_files)
        if (name_fit(name, *other) == FIT_SAME)
            return true;
    return false;
}

static bool choose_source(Chooser *chooser) {
    const Sought *sought = chooser->sought;
    const char *source = sought->lab->source;
    Versions versions = {0};
    FOR_EACH (entry, chooser->handin->entries) {
        Fit fit = entry->is_folder ? FIT_NONE : name_fit(own_name(entry), source);
        if (fit == FIT_SAME || (fit && !is_other_kit_file(sought, own_name(entry))))
            consider(chooser, &versions, entry, fit, sought->skeleton);
    }
    if (!take_latest(chooser, &versions, source))
        return false;
    const Part *part = chooser->choice.parts.items;
    Words *notes = &chooser->handin->notes;
    if (name_fit(own_name(part->from), source) != FIT_SAME)
        words_add(notes, "%s was taken for %s.", own_name(part->from), source);
    if (is_skeleton(text_string(&part->text), sought->skeleton))
        words_add(notes, "%s is the skeleton, unchanged.", own_name(part->from));
    if (strstr(part->from->path, "/../"))
        words_add(notes, "The `..` in %s was not followed.", part->from->path);
    return true;
}

static void choose_makefile(Chooser *chooser) {
    const Sought *sought = chooser->sought;
    const Entry *source = chooser->choice.parts.items->from;
    Versions versions = {0};
    // Elsewhere, only if there is none beside the source.
    for (int anywhere = 0; anywhere <= 1 && !versions.count; anywhere++)
        FOR_EACH (entry, chooser->handin->entries) {
            Fit fit = entry->is_folder ? FIT_NONE : name_fit(own_name(entry), "Makefile");
            if (fit && (anywhere || is_beside(entry, source)))
                consider(chooser, &versions, entry, fit, sought->makefile);
        }
    if (!take_latest(chooser, &versions, "Makefile")) {
        Part part = {.name = "Makefile"};
        text_add(&part.text, "%s", sought->makefile);
        PUSH(chooser->choice.parts, part);
        words_add(
            &chooser->handin->notes,
            "No Makefile was handed in, so the skeleton's was used, with its TODOs not done.");
        return;
    }
    // The source is renamed, so a Makefile that knows it by the student's name must follow.
    Part *makefile = &LAST(chooser->choice.parts);
    if (!is_beside(makefile->from, source))
        words_add(&chooser->handin->notes, "The Makefile is %s.", makefile->from->path);
    if (!strstr(sought->lab->source, own_name(source)))
        text_replace(&makefile->text, own_name(source), sought->lab->source);
}

static bool is_taken(const Chooser *chooser, const char *name, const Entry *entry) {
    FOR_EACH (part, chooser->choice.parts)
        if (equal(part->name, name) || (entry && part->from == entry))
            return true;
    return false;
}

// Returns whether it took one.
static bool choose_companion(Chooser *chooser, EntryChoice files, const char *name) {
    if (chooser->choice.parts.count > MOST_COMPANIONS + 1 || is_taken(chooser, name, NULL))
        return false;
    // If the source kept its name, then so did the others, and util-1.h is a file of its own.
    const Entry *source = chooser->choice.parts.items->from;
    bool names_hold = (!source->upload || source->archives) && name_version(own_name(source)) == 0;
    Versions versions = {0};
    FOR_EACH (file, files)
        if (name_fit(own_name(*file), name) == FIT_SAME)
            consider(chooser, &versions, *file, FIT_SAME, NULL);
    FOR_EACH (version, versions)
        if (names_hold && equal(own_name(version->entry), name)) {
            versions.items[0] = *version;
            versions.count = 1;
        }
    return take_latest(chooser, &versions, name);
}

static void choose_named(Chooser *chooser, EntryChoice files, const char *word) {
    static const char *const kinds[] = {"c", "cc", "cpp", "cxx", "cu"};
    if (!ends_with(word, ".o"))
        choose_companion(chooser, files, word);
    for (size_t i = 0; i < COUNT_OF(kinds) && ends_with(word, ".o"); i++)
        choose_companion(
            chooser, files,
            arena_format(chooser->arena, "%.*s%s", (int)strlen(word) - 1, word, kinds[i]));
}

// What the parts from `first` on name, and what those name.
static void follow_mentions(Chooser *chooser, EntryChoice files, size_t first) {
    size_t mentions = 0;
    for (size_t i = first; i < chooser->choice.parts.count; i++) {
        const char *name = chooser->choice.parts.items[i].name;
        bool is_makefile = equal(name, "Makefile") || ends_with(name, ".mk");
        const char *borders = is_makefile ? "\"<>/\n\t :=(),;\\" : "\"<>/\n";
        const char *at = text_string(&chooser->choice.parts.items[i].text);
        while (*at && mentions < MOST_MENTIONS) {
            size_t length = strcspn(at, borders);
            char word[LONGEST_NAME + 1] = "";
            if (length <= LONGEST_NAME)
                memcpy(word, at, length);
            if (is_included_kind(word) || is_compiled_kind(word) ||
                (is_makefile && ends_with(word, ".o"))) {
                choose_named(chooser, files, arena_string(chooser->arena, word, length));
                mentions++;
            }
            at += length + (at[length] != '\0');
        }
    }
}

// Returns whether it took any.
static bool choose_loose_sources(Chooser *chooser, EntryChoice files) {
    Text answer = {0};
    FOR_EACH (part, chooser->choice.parts)
        text_add(&answer, "%s\n", text_string(&part->text));
    bool took = false;
    for (size_t i = 0; i < files.count && !took; i++) {
        Entry entry = *files.items[i]; // one that is of no use is not worth a note
        const char *name = own_name(&entry);
        Text text = {0};
        took = is_compiled_kind(name) && !is_taken(chooser, name, files.items[i]) &&
               read_code(chooser, &entry, &text) &&
               completes_answer(text_string(&answer), text_string(&text)) &&
               choose_companion(chooser, files, name);
        text_free(&text);
    }
    text_free(&answer);
    return took;
}

static void choose_companions(Chooser *chooser) {
    EntryChoice files = {0};
    const Entry *source = chooser->choice.parts.items->from;
    FOR_EACH (entry, chooser->handin->entries)
        if (!entry->is_folder && entry != source && is_code_name(own_name(entry)) &&
            is_beside(entry, source) && files.count < 4 * (size_t)MOST_COMPANIONS)
            PUSH(files, entry);
    size_t followed = 0;
    do {
        follow_mentions(chooser, files, followed);
        followed = chooser->choice.parts.count;
    } while (choose_loose_sources(chooser, files));
    LIST_FREE(files);
}

// They are kept for the instructor to read, wherever among the student's files they lie.
static void choose_unchecked(Chooser *chooser) {
    FOR_EACH (name, chooser->sought->lab->also_hand_in) {
        Versions versions = {0};
        FOR_EACH (entry, chooser->handin->entries)
            if (!entry->is_folder && name_fit(own_name(entry), *name) == FIT_SAME)
                consider(chooser, &versions, entry, FIT_SAME, NULL);
        if (!take_latest(chooser, &versions, *name))
            words_add(&chooser->handin->notes, "No %s was handed in.", *name);
    }
}

// A sentence for each of the first few files that might have mattered, and could not be used.
static void add_troubles(const Chooser *chooser, Words *sentences, bool with_foreign) {
    size_t count = 0;
    FOR_EACH (entry, chooser->handin->entries) {
        const char *name = own_name(entry);
        bool matters = entry->is_folder || is_of_use(chooser->sought, entry) ||
                       (with_foreign && !is_document_name(name));
        if (entry->trouble && matters && (with_foreign || !entry->is_foreign) &&
            ++count <= MOST_NAMED)
            words_add(sentences, "%s %s.", entry->path, entry->trouble);
    }
    if (count > MOST_NAMED)
        words_add(sentences, "%s could not be used either.",
                  counted(count - MOST_NAMED, "more file").text);
}

static const char *describe_problem(const Chooser *chooser) {
    Text problem = {0};
    Words troubles = {0};
    add_troubles(chooser, &troubles, true);
    size_t count = 0;
    text_add(&problem, "There is no %s%s", troubles.count ? "usable " : "",
             chooser->sought->lab->source);
    FOR_EACH (entry, chooser->handin->entries)
        if (!entry->is_folder && !entry->opened && !entry->trouble &&
            !equal(own_name(entry), MANIFEST_NAME) && ++count <= MOST_NAMED) {
            const char *name = own_name(entry);
            text_add(&problem, "%s%s", count == 1 ? ", only " : ", ",
                     equal(name, "text.html") || equal(name, "onlinetext.html") ? "a text entry"
                     : equal(name, "link.html")                                 ? "a web link"
                                                                                : name);
        }
    if (count > MOST_NAMED)
        text_add(&problem, " and %zu more", count - MOST_NAMED);
    text_add(&problem, count || troubles.count ? "." : ": no file for this lab was handed in.");
    FOR_EACH (trouble, troubles)
        text_add(&problem, " %s", *trouble);
    const char *sentence = arena_format(chooser->arena, "%s", problem.bytes);
    words_free(&troubles);
    text_free(&problem);
    return sentence;
}

Choice choose_answer(const Sought *sought, Handin *handin, Arena *arena) {
    Chooser chooser = {.sought = sought, .handin = handin, .arena = arena};
    set_aside_other_labs(&chooser);
    if (!choose_source(&chooser))
        return (Choice){.problem = describe_problem(&chooser)};
    if (sought->lab->has_makefile)
        choose_makefile(&chooser);
    choose_companions(&chooser);
    choose_unchecked(&chooser);
    add_troubles(&chooser, &handin->notes, false);
    return chooser.choice;
}

void choice_free(Choice *choice) {
    FOR_EACH (part, choice->parts)
        text_free(&part->text);
    LIST_FREE(choice->parts);
}
