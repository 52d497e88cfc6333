// A lab, as its lab.yml describes it. docs/labs.md lists the keys.
#ifndef HALOLAB_GRADER_LAB_H
#define HALOLAB_GRADER_LAB_H

#include "grader/measures/measures.h"
#include "grader/run/sizes.h"
#include "support/yaml_file.h"

enum { MOST_POINTS = 1000, MOST_FRACTION = 10 };

typedef enum { STAGE_BUILD, STAGE_RESULT, STAGE_SAFETY, STAGE_TECHNIQUE, STAGE_SPEED } Stage;

// One run of the answer, whose output must be right.
typedef struct Case {
    const char *name, *hint;
    Stage stage;
    int points;
    Settings size, hardware_size;
    bool has_hardware_size;
    const char *machine_name;
    Machine machine;     // with as many GPUs as the size says
    bool random_machine; // instead, one drawn from the seed
    bool shows_technique;
    LIST(struct Case) also; // further runs that its check needs. They have its name, and no points

    // What lab.yml says of the machine, which holds for any that a course puts in its place.
    bool has_own_machine;
    int placement, scale;   // -1 for the machine's own
    const char *gpu_memory; // an expression, or NULL
} Case;

// The bounds are expressions over the size of a case, or NULL.
typedef struct {
    const Measure *measure;
    const char *phase, *at_least, *at_most;
    const char *hint; // in place of its technique's; or NULL
    bool essential;   // an answer without it has not used the lab's method
} Requirement;

typedef struct {
    const char *name, *hint;
    int points;
    bool blocks; // the later ones mean nothing unless this one holds
    LIST(Requirement) requirements;
} Technique;

// A run that is timed, and held against a limit that the machine sets.
typedef struct {
    Case run;
    const char *limit;    // an expression for the seconds of a step: see limit.h
    const char *limit_is; // in words
    double floor, full;   // the fractions of the limit's speed that earn no points, and all of them
} Speed;

typedef struct {
    const char *number, *name; // "04" and "04-host-halo"; see lab_gives_way for the first
    const char *title, *source, *machine;
    const ProblemKind *problem;
    bool has_makefile;     // the student's own, which builds the answer
    bool on_cpu;           // its sizes have `threads`: the answer uses OpenMP and no GPU
    bool uses_mpi;         // its sizes have `ranks`
    bool is_whole_program; // the answer has its own `main`, and reads and writes files
    bool may_use_mpi;      // either of those two
    bool has_leaderboard;  // its speed checks make one figure
    Words also_hand_in;    // the names of files that go with an answer, and are not checked
    Words given;           // the paths of the files in its folder that every answer is given
    Words machine_files;   // the paths of those that lab.yml names
    int build_points;
    Settings run_size; // for `halolab run`
    LIST(Case) cases;
    LIST(Technique) techniques;
    LIST(Speed) speeds;
    Arena strings;
} Lab;

// Returns NULL, or an error for the caller to free. Free the lab in either case.
char *lab_load(Lab *lab, const char *folder);
void lab_free(Lab *lab);

// NULL, or what is wrong with the size, for the caller to free.
char *lab_size_error(const Lab *lab, const Settings *size);

// The case itself, and then its further runs. NULL after the last.
const Case *run_of(const Case *test, size_t index);
#define FOR_EACH_RUN(run, test)                                                                    \
    for (const Case *(run) = (test); run;                                                          \
         (run) = run_of(test, (run) == (test) ? 1 : (size_t)((run) - (test)->also.items) + 2))
size_t runs_showing_technique(const Lab *lab);

// What an expression may use in this case.
Settings case_variables(const Lab *lab, const Case *test);

// Each returns NULL, or an error for the caller to free.
char *case_set_machine(const Lab *lab, Case *test, const char *name);
char *case_set_gpu_memory(const Lab *lab, Case *test);
char *bound_error(const Lab *lab, const char *bound);
// Takes such an error.
void lab_refuse_if(YamlFile *file, YamlNode node, char *error);

#endif
