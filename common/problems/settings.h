// Named numbers: the size of a problem on its way to the harness, and measurements on their way
// back.
#ifndef HALOLAB_PROBLEMS_SETTINGS_H
#define HALOLAB_PROBLEMS_SETTINGS_H

#include <stdbool.h>
#include <stddef.h>

enum { MOST_SETTINGS = 24, SETTING_NAME_SIZE = 24 };

// The files that a harness leaves in the folder named by its first argument.
#define OUTPUT_FILE "output"     // what the answer computed
#define EXPECTED_FILE "expected" // the truth, where only the harness can know it
#define REPORT_FILE "report"     // NAME=VALUE lines
#define TODO_FILE "todo"         // the line, the file and the text of a TODO, a line each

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

// How many slabs a problem is cut into: one for each of its `threads`, `ranks` or `gpus`.
int workers_in(const Settings *size);

#endif
