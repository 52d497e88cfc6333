// The runs that an experiment.yml asks for, and their figures. docs/bench.md lists the keys.
#ifndef HALOLAB_GRADER_BENCH_EXPERIMENT_H
#define HALOLAB_GRADER_BENCH_EXPERIMENT_H

#include "grader/lab/course.h"

enum { MOST_SERIES = 6, MOST_PLACES = 24 };

typedef enum {
    POINT_TIMED,
    POINT_NOT_DONE, // the answer has a TODO, or is not there
    POINT_FAILED,   // it does not compile, is wrong, or has an error finding
    POINT_UNSUPPORTED,
    POINT_NO_MPI,
    POINT_TOO_LARGE,
    POINT_SHARED_GPU, // ranks take turns on one, so a time would mean nothing
} PointStatus;

// One run of one answer.
typedef struct {
    const char *series, *place; // their names; the series' may be empty
    const char *name;           // both, for a message
    double x;                   // if the sweep is numeric
    const Lab *lab;
    const char *header; // the path of one to include before the answer, or NULL
    int variant;
    const char *machine_name;
    Machine machine; // with the scale that goes with `shrunk_size`
    Settings size, shrunk_size, hardware_size;

    // After it has run.
    PointStatus outcome;
    bool measured; // on hardware, at `hardware_size`
    bool sliced;   // it has more GPUs than the computer
    const char *on;
    double seconds, copy_seconds; // of one unit of work, and of a copy of the data or 0
} Point;

typedef enum { SHOW_TIME, SHOW_SPEED_UP, SHOW_BANDWIDTH } Show;

// One table, and one plot of the plot.
typedef struct {
    const char *title, *axis;
    bool numeric;           // the places are values of x, not named choices
    bool compares_machines; // which only the simulator can
    Show show;
    const char *ideal_name, *ideal; // an expression for its seconds, or NULL
    bool shows_efficiency;          // the ideal time over the time
    size_t places;
    LIST(Point) points; // one series after another, each with `places` points
} Sweep;

typedef struct {
    const char *instead; // why there is nothing to sweep, or NULL
    LIST(Sweep) sweeps;
    LIST(Lab *) labs;
    Arena strings;
} Experiment;

// `lab` is the folder's name of the lab that a run uses unless it names another, or NULL. Returns
// NULL, or an error for the caller to free. Free the experiment in either case.
char *experiment_load(Experiment *experiment, const char *path, const char *lab);
// The same, with the labs' machines as the course has changed them.
char *experiment_load_under(const Course *course, Experiment *experiment, const char *path,
                            const char *lab);
void experiment_free(Experiment *experiment);

#endif
