// Finds labs, their solutions and their skeletons. Every path lasts as long as the program.
#ifndef HALOLAB_GRADER_LAB_LAB_FILES_H
#define HALOLAB_GRADER_LAB_LAB_FILES_H

#include "grader/lab/lab.h"
#include "grader/workspace/kit.h"

// The folders in the workspace's labs/, in order.
Words lab_names(void);
// The same for a message, each on a new line. The caller frees it.
char *lab_list(void);
// "4", "04", "04-host-halo" and "labs/04-host-halo/" all give "04-host-halo". NULL if none matches.
const char *lab_named(const char *asked);
// The same, but it gives up, with a list of the labs. `asked` may be NULL.
const char *lab_required(const char *asked);
const char *lab_folder(const char *lab);
// Gives up if its lab.yml has a mistake.
Lab lab_opened(const char *name);
// What the learner edits: the source, and perhaps a Makefile.
Words answer_files(const Lab *lab);

// NULL if the solution is not here, as in a handout.
const char *solution_folder(const char *lab);
// The same, but it gives up.
const char *solution_required(const char *lab);
// The names of all that the solution is built from: answer_files, and its companions.
Words solution_files(const Lab *lab);

// The lab's source or Makefile as a learner first sees it, whatever labs/ holds now. The caller
// frees the text. Gives up if there is nothing to make it from.
char *kit_skeleton(const char *lab, const char *file);
bool kit_has_skeleton(const char *lab, const char *file);
// Where a handout keeps them.
#define SKELETONS_FOLDER "setup/skeletons"

// Whether this is a handout that lacks the lab, which experiments may still compare with.
bool lab_is_left_out(const char *lab);
#define LEFT_OUT_FILE SKELETONS_FOLDER "/left-out.txt"

// The files and folders, other than the system's and a workspace's problem, that `halolab check` of
// this lab must read. None holds a solution.
Words paths_for_checking(const Lab *lab);

#endif
