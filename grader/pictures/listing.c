#include "grader/pictures/listing.h"

#include "grader/system/files.h"
#include "support/encoding.h"

#include <sys/stat.h>

enum { LARGEST_FILE = 1 << 20, MOST_LINES = 1500, MOST_BYTES = 64 << 10, LONGEST_LINE = 400 };
enum { LONGEST_MESSAGE = 8 << 10, MOST_REMARKS = 100, AROUND = 2 };

static SourceFile *open_file(Listing *listing, const char *name) {
    for (int i = 0; i < listing->count; i++)
        if (equal(listing->files[i].name, name))
            return &listing->files[i];
    char *path = format_string("%s/%s", listing->build->answer_folder, name);
    Text text = {0};
    struct stat status;
    bool read = listing->count < MOST_SOURCE_FILES && stat(path, &status) == 0 &&
                S_ISREG(status.st_mode) && text_read_file(&text, path, LARGEST_FILE);
    free(path);
    if (read) {
        SourceFile *file = &listing->files[listing->count++];
        file->name = copy_string(name);
        text_make_utf8(&text);
        text_append_printable(&file->text, text_string(&text), text.length);
    }
    text_free(&text);
    return read ? &listing->files[listing->count - 1] : NULL;
}

Listing listing_open(const Build *build) {
    Listing listing = {.build = build,
                       .folder = format_string("%s/", shown_path(build->answer_folder))};
    if (open_file(&listing, build->lab->source) && build->lab->has_makefile)
        open_file(&listing, "Makefile");
    return listing;
}

void listing_free(Listing *listing) {
    for (SourceFile *file = listing->files; file < listing->files + listing->count; file++) {
        FOR_EACH (remark, file->remarks)
            text_free(&remark->html);
        LIST_FREE(file->remarks);
        text_free(&file->text);
        free(file->name);
    }
    free(listing->folder);
}

// A finding's path has been made printable, and a message's has not.
static size_t folder_length(const Listing *listing, const char *path) {
    Text printable = {0};
    text_append_printable(&printable, listing->folder, strlen(listing->folder));
    size_t length = starts_with(path, listing->folder)           ? strlen(listing->folder)
                    : starts_with(path, text_string(&printable)) ? printable.length
                                                                 : 0;
    text_free(&printable);
    return length;
}

SourceFile *listing_file(Listing *listing, const char *path) {
    const char *name = path + folder_length(listing, path);
    bool compiled = equal(name, listing->build->lab->source) || ends_with(name, ".h") ||
                    ends_with(name, ".cuh");
    return name > path && compiled && !strchr(name, '/') ? open_file(listing, name) : NULL;
}

Text *remark_on(SourceFile *file, int line, bool is_error) {
    PUSH(file->remarks, {.line = line, .is_error = is_error});
    return &LAST(file->remarks).html;
}

// "", "warned" or "faulty".
static const char *style_of(const SourceFile *file, int line) {
    const char *style = "";
    FOR_EACH (remark, file->remarks)
        if (remark->line == line && (remark->is_error || !*style))
            style = remark->is_error ? "faulty" : "warned";
    return style;
}

static bool has_anchors(const Listing *listing, const SourceFile *file) {
    return equal(file->name, listing->build->lab->source);
}

// The length of the "path:12" or "path(12)" with which the text starts, or 0.
static int read_place(Listing *listing, const char *text, SourceFile **file, int *line) {
    size_t folder = folder_length(listing, text), length = folder + strcspn(text + folder, ":(\n");
    if (folder == 0 || (text[length] != ':' && text[length] != '('))
        return 0;
    char *path = format_string("%.*s", (int)length, text), *end;
    *file = listing_file(listing, path);
    *line = (int)strtol(text + length + 1, &end, 10);
    free(path);
    return *file && *line > 0 ? (int)(end - text) + (*end == ')') : 0;
}

static void add_message_line(Text *html, Listing *listing, const char *text, const char *stage,
                             bool failed) {
    SourceFile *file = NULL;
    int indent = (int)strspn(text, " "), line = 0, length = (int)strcspn(text, "\n");
    int place = read_place(listing, text + indent, &file, &line);
    if (indent + place > length) // a folder's name can hold a line break
        place = 0;
    const char *rest = text + indent + place;
    html_add(html, "<div class='%s'>%.*s",
             place > 0 ? "verbatim wraps"
             : indent  ? "verbatim"
                       : "prose",
             indent, text);
    if (place > 0 && has_anchors(listing, file))
        html_add(html, "<a href='#L%d'>%.*s</a>", line, place, text + indent);
    else
        html_add(html, "%.*s", place, text + indent);
    length -= indent + place;
    html_add(html, "%.*s</div>\n", length < 4 * LONGEST_LINE ? length : 4 * LONGEST_LINE, rest);
    if (place == 0 || *style_of(file, line) || file->remarks.count >= MOST_REMARKS)
        return;
    rest += strspn(rest, ":0123456789");
    rest += strspn(rest, " ");
    html_add(
        remark_on(file, line, failed), "<b>%s:</b> %.*s", stage,
        (int)strnlen(rest, strcspn(rest, "\n") < LONGEST_LINE ? strcspn(rest, "\n") : LONGEST_LINE),
        rest);
}

static const char *next_line(const char *text) {
    const char *end = strchrnul(text, '\n');
    return end + (*end != '\0');
}

void add_message(Text *html, Listing *listing, const char *message, const char *stage,
                 bool failed) {
    const char *line = message;
    html_add(html, "<div class='message'>");
    for (size_t start = html->length; *line && html->length - start < 4 * (size_t)LONGEST_MESSAGE;
         line = next_line(line))
        add_message_line(html, listing, line, stage, failed);
    html_add(html, *line ? "<div>…</div></div>\n" : "</div>\n");
}

static void add_line(Text *html, const char *text, int number, const char *style, bool anchored) {
    size_t length = strcspn(text, "\n");
    html_add(html, "<div class='line %s'", style);
    if (anchored)
        html_add(html, " id='L%d'", number);
    html_add(html, "><span>%d</span><code>%.*s%s</code></div>\n", number,
             length < LONGEST_LINE ? (int)length : LONGEST_LINE, text,
             length > LONGEST_LINE ? "…" : "");
}

void add_snippet(Text *html, Listing *listing, const char *path, int line, const char *note,
                 bool is_error) {
    const SourceFile *file = listing_file(listing, path);
    const char *style = is_error ? "faulty" : "warned";
    html_add(html, "<p class='place'>");
    if (file && has_anchors(listing, file))
        html_add(html, "<a href='#L%d'>%s:%d</a>", line, file->name, line);
    else
        html_add(html, "%.*s:%d", LONGEST_LINE, file ? file->name : path, line);
    html_add(html, " <span>%.*s</span></p>\n", LONGEST_LINE, note);
    if (!file)
        return;
    html_add(html, "<div class='listing'>");
    const char *text = text_string(&file->text);
    for (int number = 1; *text && number - AROUND <= line; number++, text = next_line(text))
        if (number + AROUND >= line)
            add_line(html, text, number, number == line ? style : "", false);
    html_add(html, "</div>\n");
}

// Past the limits, only the lines with remarks.
static void add_file(Text *html, const Listing *listing, const SourceFile *file) {
    html_add(html, "<h3>%s</h3><div class='listing'>\n", file->name);
    const char *start = text_string(&file->text), *text = start;
    size_t left_out = 0;
    for (int number = 1; *text; number++, text = next_line(text)) {
        const char *style = style_of(file, number);
        if (!*style && (number > MOST_LINES || text - start > MOST_BYTES)) {
            left_out++;
            continue;
        }
        add_line(html, text, number, style, has_anchors(listing, file));
        FOR_EACH (remark, file->remarks) {
            if (remark->line != number)
                continue;
            html_add(html, "<div class='remark %s'>", remark->is_error ? "faulty" : "warned");
            html_include(html, &remark->html);
            html_add(html, "</div>\n");
        }
    }
    html_add(html, "</div>\n");
    if (left_out > 0)
        html_add(html, "<p class='note'>Left out: %s.</p>", counted(left_out, "later line").text);
}

void add_listing(Text *html, const Listing *listing) {
    for (int i = 0; i < listing->count; i++)
        add_file(html, listing, &listing->files[i]);
}
