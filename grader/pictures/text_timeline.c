#include "grader/pictures/text_timeline.h"

void add_timeline(Text *text, const Trace *trace, const char *phase) {
    (void)text, (void)trace, (void)phase;
}
