// Opens one student's folders and archives, and sets aside what is not this lab's.
#include "grader/intake/handin.h"

#include "grader/intake/manifest.h"
#include "grader/intake/names.h"
#include "grader/lab/lab_files.h"

#include <ctype.h>
#include <strings.h>

enum { MOST_KITS = 16 };

char *skeleton_of(const Lab *lab, const char *file) {
    return kit_has_skeleton(lab->name, file) ? kit_skeleton(lab->name, file) : copy_string("");
}

bool is_skeleton(const char *text, const char *skeleton) {
    for (;; text++, skeleton++) {
        text += strspn(text, " \t\n");
        skeleton += strspn(skeleton, " \t\n");
        if (*text != *skeleton || !*text)
            return *text == *skeleton;
    }
}

Sought sought_for(const Lab *lab) {
    Sought sought = {.lab = lab,
                     .labs = lab_names(),
                     .skeleton = skeleton_of(lab, lab->source),
                     .makefile = lab->has_makefile ? skeleton_of(lab, "Makefile") : NULL};
    FOR_EACH (name, sought.labs) {
        Words files = names_in(lab_folder(*name), ".cu", ".cu");
        FOR_EACH (file, files)
            if (!equal(*file, lab->source))
                words_add(&sought.other_files, "%s", *file);
        words_free(&files);
    }
    return sought;
}

void sought_free(Sought *sought) {
    words_free(&sought->labs);
    words_free(&sought->other_files);
    free(sought->skeleton);
    free(sought->makefile);
}

bool is_of_use(const Sought *sought, const Entry *entry) {
    const char *name = own_name(entry);
    FOR_EACH (asked, sought->lab->also_hand_in)
        if (!entry->is_folder && name_fit(name, *asked) == FIT_SAME)
            return true;
    return !entry->is_folder &&
           (name_fit(name, sought->lab->source) || is_code_name(name) || is_archive_name(name) ||
            (sought->lab->has_makefile && name_fit(name, "Makefile")) ||
            equal(name, MANIFEST_NAME));
}

// The part of a path after the one that starts at `part`; NULL after the last.
static const char *next_part(const char *part) {
    const char *slash = strchr(part, '/');
    return slash ? slash + 1 : NULL;
}

static bool part_is(const char *part, const char *name) {
    size_t length = strlen(name);
    return strncasecmp(part, name, length) == 0 && (part[length] == '/' || !part[length]);
}

static bool is_numbered(const char *part) {
    return part && isdigit((unsigned char)part[0]) && isdigit((unsigned char)part[1]) &&
           part[2] == '-';
}

// Whether the folder that holds this part of the entry's path is a kit.
static bool is_kit_at(const Words *kits, const Entry *entry, const char *part) {
    size_t length = (size_t)(part - entry->path);
    FOR_EACH (kit, *kits)
        if (strlen(*kit) == length && starts_with(entry->path, *kit))
            return true;
    return false;
}

static bool is_kit_folder(const char *part) {
    static const char *const folders[] = {"build", "cmake", "common", "docs",      "grader",
                                          "setup", "sim",   "slides", "solutions", "support"};
    for (size_t i = 0; i < COUNT_OF(folders); i++)
        if (part_is(part, folders[i]))
            return true;
    return starts_with(part, "build-");
}

// NULL if the entry may be this lab's, or else why not: "" if that is not worth saying.
static const char *why_foreign(const Sought *sought, const Entry *entry, const Words *kits) {
    for (const char *part = own_path(entry); part; part = next_part(part)) {
        const char *next = next_part(part);
        if (!next && !entry->is_folder)
            return is_clutter(part) ? "" : NULL;
        if (!next && is_clutter(part))
            return "";
        if (part_is(part, "solutions") && is_numbered(next))
            return "is in the kit's own solutions";
        if (is_kit_folder(part) && is_kit_at(kits, entry, part))
            return "";
        bool is_other =
            part_is(part, "labs") && next && (next_part(next) || entry->is_folder) &&
            (is_numbered(next) ? strncmp(next, sought->lab->name, 3) != 0 : part_is(next, "bench"));
        FOR_EACH (name, sought->labs)
            is_other = is_other || (part_is(part, *name) && !equal(*name, sought->lab->name));
        if (is_other)
            return "is in another lab's folder";
    }
    return NULL;
}

void drop_foreign(const Sought *sought, Entries *entries) {
    Words kits = {0};
    FOR_EACH (entry, *entries)
        for (const char *part = own_path(entry), *next; (next = next_part(part)); part = next)
            if (part_is(part, "labs") && is_numbered(next) && kits.count < MOST_KITS &&
                !is_kit_at(&kits, entry, part))
                words_add(&kits, "%.*s", (int)(part - entry->path), entry->path);
    size_t kept = 0;
    FOR_EACH (entry, *entries) {
        const char *why = why_foreign(sought, entry, &kits);
        bool is_worth_saying =
            why && *why &&
            (entry->is_folder ? is_numbered(own_name(entry))
                              : name_fit(own_name(entry), sought->lab->source) == FIT_SAME);
        if (is_worth_saying && !entry->is_folder) {
            entry->trouble = why;
            entry->is_foreign = true;
        }
        if (!why || is_worth_saying)
            entries->items[kept++] = *entry;
    }
    entries->count = kept;
    words_free(&kits);
}

static const char *too_large(uint64_t limit, Arena *arena) {
    return arena_format(arena, "is larger than the limit of %s", human_bytes((double)limit).text);
}

void choose_to_fetch(const Sought *sought, Entries *entries, EntryChoice *wanted, Arena *arena) {
    uint64_t total = 0;
    size_t count = 0;
    // Archives come last, so that they cannot crowd a plain file out.
    for (int archives = 0; archives <= 1; archives++)
        FOR_EACH (entry, *entries) {
            if (entry->disk || entry->trouble || is_archive_name(own_name(entry)) != archives ||
                !is_of_use(sought, entry))
                continue;
            uint64_t limit = archives ? MOST_BYTES : LARGEST_ANSWER_FILE;
            if (entry->size > limit)
                entry->trouble = too_large(limit, arena);
            else if ((total += entry->size) > MOST_BYTES || ++count > MOST_ENTRIES)
                entry->trouble = "goes past the limits on what one student may hand in";
            else
                PUSH(*wanted, entry);
        }
}

static bool open_folders(Entries *entries, Allowance *allowance, bool too_deep, Arena *arena) {
    size_t count = entries->count;
    for (size_t i = 0; i < count; i++)
        if (entries->items[i].is_folder && !entries->items[i].opened) {
            const char *trouble =
                too_deep
                    ? arena_format(arena, "lies more than %d folders deep", MOST_NESTED_FOLDERS)
                    : list_folder(entries->items[i], entries, allowance, arena);
            entries->items[i].opened = true;
            entries->items[i].trouble = trouble;
        }
    return entries->count > count;
}

static const char *open_archive(const Sought *sought, Entry archive, Entries *entries,
                                Allowance *allowance, const char *spool, Arena *arena) {
    if (++archive.archives > MOST_NESTED_ARCHIVES)
        return arena_format(arena, "is nested past the limit of %d archives", MOST_NESTED_ARCHIVES);
    if (archive.size > MOST_BYTES)
        return too_large(MOST_BYTES, arena);
    Entries members = {0};
    EntryChoice wanted = {0};
    const char *trouble = list_archive(archive, &members, allowance, arena);
    drop_foreign(sought, &members);
    choose_to_fetch(sought, &members, &wanted, arena);
    fetch_from_archive(archive.disk, wanted, spool, arena);
    FOR_EACH (member, members)
        PUSH(*entries, *member);
    LIST_FREE(wanted);
    LIST_FREE(members);
    return trouble;
}

void gather(const Sought *sought, Entries *entries, const char *spool, Arena *arena) {
    Allowance allowance = {.most_bytes = MOST_BYTES, .most_entries = MOST_ENTRIES};
    // A level at a time, so that a kit is known for one before its other folders are walked. The
    // order decides what falls past a limit, so it must not be the file system's.
    for (int depth = 0; open_folders(entries, &allowance, depth > MOST_NESTED_FOLDERS, arena);
         depth++) {
        drop_foreign(sought, entries);
        sort_entries(entries);
    }
    for (size_t i = 0; i < entries->count; i++) {
        Entry entry = entries->items[i];
        if (entry.is_folder || entry.trouble || !is_of_use(sought, &entry))
            continue;
        if (is_archive_name(own_name(&entry))) {
            entry.trouble = open_archive(sought, entry, entries, &allowance, spool, arena);
            entry.opened = true;
        } else if (entry.size > LARGEST_ANSWER_FILE) {
            entry.trouble = too_large(LARGEST_ANSWER_FILE, arena);
        }
        entries->items[i] = entry;
    }
    sort_entries(entries);
}
