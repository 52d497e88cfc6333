// Named numbers: the size of a problem on its way to the harness, and measurements on their way
// back.
#ifndef HALOLAB_COMMON_SETTINGS_SETTINGS_H
#define HALOLAB_COMMON_SETTINGS_SETTINGS_H

#include <stdbool.h>
#include <stddef.h>

enum { MOST_SETTINGS = 48, SETTING_NAME_SIZE = 24 };

// The files that a harness leaves in the folder named by its first argument.
#define OUTPUT_FILE "output"     // what the answer computed
#define EXPECTED_FILE "expected" // the truth, where only the harness can know it
#define REPORT_FILE "report"     // NAME=VALUE lines
#define TODO_FILE "todo"         // the line, the file and the text of a TODO, a line each
// What the grader puts there for an answer that is a whole program.
#define INPUT_FILE "input"
// A pipe that the grader may put there, to time the rounds itself. It gets a byte as each starts
// and stops.
#define STOPWATCH_FILE "stopwatch"
enum { ROUND_STARTS = '(', ROUND_STOPS = ')' };

// A harness that is given `steady=1` repeats its timed work, until half of the rounds lie within
// this share of their median.
#define STEADY_SPREAD 0.02
enum { WARM_UP_ROUNDS = 1, FEWEST_ROUNDS = 5, MOST_ROUNDS = 15 };

// Starts as {0}.
typedef struct {
    struct {
        char name[SETTING_NAME_SIZE];
        double value;
    } items[MOST_SETTINGS];
    size_t count;
} Settings;

// False if the name is too long, or there is no room.
bool settings_set(Settings *settings, const char *name, double value);
// The same for "NAME=VALUE"; false too if it is not that.
bool settings_parse(Settings *settings, const char *assignment);
const double *settings_find(const Settings *settings, const char *name);
// 0 if absent.
double setting(const Settings *settings, const char *name);

// Whether each of its `ranks` has a node to itself, and drives all of that node's `gpus`.
bool has_rank_per_node(const Settings *size);

// How many slabs a problem is cut into: one for each of its `threads`, `ranks` or `gpus`, or with a
// rank per node, for each GPU of each rank.
int workers_in(const Settings *size);

#endif
