// Each command takes its own name as arguments[0], and returns an exit status.
#ifndef HALOLAB_GRADER_COMMANDS_H
#define HALOLAB_GRADER_COMMANDS_H

#include "grader/system/status.h"

#include <getopt.h>
#include <stdbool.h>

int command_check(int count, char **arguments);
int command_run(int count, char **arguments);
int command_bench(int count, char **arguments);
int command_calibrate(int count, char **arguments);
int command_cc(int count, char **arguments);
int command_sim(int count, char **arguments);

// getopt_long that answers --help and gives up on a wrong option. With `in_order` it stops at the
// first word that is no option.
int next_option(int count, char **arguments, const struct option *options, bool in_order);
long long whole_number(const char *option, const char *text, long long least, long long most);

#endif
