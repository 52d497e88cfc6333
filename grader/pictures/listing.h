// The answer's files on the page, with remarks beside their lines.
#ifndef HALOLAB_GRADER_PICTURES_LISTING_H
#define HALOLAB_GRADER_PICTURES_LISTING_H

#include "grader/check/build.h"
#include "grader/pictures/html.h"

typedef struct {
    int line;
    bool is_error;
    Text html;
} Remark;

typedef struct {
    char *name;
    Text text;
    LIST(Remark) remarks;
} SourceFile;

enum { MOST_SOURCE_FILES = 6 };

// The first file is the lab's source. Its lines have the anchors #L1, #L2...
typedef struct {
    const Build *build;
    char *folder; // as messages name it, with a slash
    SourceFile files[MOST_SOURCE_FILES];
    int count;
} Listing;

Listing listing_open(const Build *build);
void listing_free(Listing *listing);

// NULL unless the path is one of the answer's own files: a program can name any file in a finding.
SourceFile *listing_file(Listing *listing, const char *path);
// Where to write a new remark on that line.
Text *remark_on(SourceFile *file, int line, bool is_error);

// A check's message. Places in the answer become links, and remarks on lines that have none yet.
void add_message(Text *html, Listing *listing, const char *message, const char *stage, bool failed);
// "name:line", and the lines around it.
void add_snippet(Text *html, Listing *listing, const char *path, int line, const char *note,
                 bool is_error);
void add_listing(Text *html, const Listing *listing);

#endif
