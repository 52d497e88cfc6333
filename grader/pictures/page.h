// The page of `check --html`.
#ifndef HALOLAB_GRADER_PICTURES_PAGE_H
#define HALOLAB_GRADER_PICTURES_PAGE_H

#include "grader/check/build.h"
#include "grader/check/grade.h"

// Sees each simulated run once it is judged, and keeps what the page needs. `name` is its check's.
// Does nothing unless the grade wants a page.
void page_note_trial(Grade *grade, const char *name, const Trial *trial);

// Once the grade's paths are the student's own. Frees what was kept.
void page_write(Grade *grade, const Build *build);

#endif
