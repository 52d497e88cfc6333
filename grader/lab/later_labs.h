// The labs that the kit gained after its first release. Until then their numbers were free, so an
// instructor may have a lab of the same number. The number then goes on meaning that lab.
#ifndef HALOLAB_GRADER_LAB_LATER_LABS_H
#define HALOLAB_GRADER_LAB_LATER_LABS_H

#include <stdbool.h>

// Each takes the name of a lab's folder.
bool is_later_lab(const char *name);
// Whether it is one, and the workspace has another lab of its number. Its whole name then stands
// wherever its number would.
bool lab_gives_way(const char *name);
// The same for another folder of labs.
bool gives_way_in(const char *labs, const char *name);

#endif
