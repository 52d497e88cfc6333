// The files that a student's report links to, such as its pictures.
#ifndef HALOLAB_GRADER_INTAKE_LINKED_FILES_H
#define HALOLAB_GRADER_INTAKE_LINKED_FILES_H

#include "grader/system/words.h"

#include <stdbool.h>

// Adds each path that the Markdown names and the list lacks. Web addresses and anchors are no
// paths.
void add_linked_files(Words *paths, const char *markdown);

// Whether it stays within the answer's folder, and could not be taken for a part of the program.
bool can_travel_with_answer(const char *path);

#endif
