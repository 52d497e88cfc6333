#include "grader/pictures/page.h"

void page_note_trial(Grade *grade, const char *name, const Trial *trial) {
    (void)grade, (void)name, (void)trial;
}

void page_write(Grade *grade, const Build *build) {
    (void)grade, (void)build;
}
