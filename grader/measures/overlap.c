// What held the host up, and what the exchange was hidden behind.
#include "grader/measures/scope.h"

const Measure overlap_measures[] = {{0}};
