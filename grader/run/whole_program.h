// Runs an answer that has its own `main`, and no harness: `PROGRAM INPUT OUTPUT`. Its problem's
// judge has `write_input`. See docs/problems.md.
#ifndef HALOLAB_GRADER_RUN_WHOLE_PROGRAM_H
#define HALOLAB_GRADER_RUN_WHOLE_PROGRAM_H

#include "grader/run/trial.h"

// A rank for each GPU if the built program calls MPI_Init or NVSHMEM, and otherwise 0.
int ranks_for_program(const char *program, const Settings *size);

// Sets the trial's `ranks`, and spreads its `gpus` over the machine's nodes, if they divide evenly.
// One process gets the same GPUs in one node. Doing it twice changes nothing more.
void place_program(Trial *trial);

// Writes the input into the first folder, and names that file and an output in the second.
void add_program_arguments(Words *arguments, const Trial *trial, const char *input_folder,
                           const char *output_folder);

// What a harness would have reported.
Settings report_for_program(const Trial *trial);

// If the program's last words are "FILE:LINE: TODO N: TEXT", the same as a harness's TODO_FILE has
// them. Otherwise empty.
Text todo_printed(const Trial *trial);

// "It was started as ...", as a line.
void add_how_started(Text *text, const Trial *trial, const char *name);

#endif
