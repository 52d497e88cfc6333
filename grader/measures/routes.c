// Which way data went between GPUs.
#include "grader/measures/scope.h"

const Measure route_measures[] = {{0}};
