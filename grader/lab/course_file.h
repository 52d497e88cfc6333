// A course file as it was read, for the files that implement course.h.
#ifndef HALOLAB_GRADER_LAB_COURSE_FILE_H
#define HALOLAB_GRADER_LAB_COURSE_FILE_H

#include "grader/lab/changes.h"
#include "grader/lab/course.h"

typedef struct {
    const char *lab; // the name of its folder
    YamlNode changes;
    Deadline deadline;
    double weight; // or -1
    Marks marks;
    bool shows_answers;
} CourseLab;

struct Course {
    char *path;     // NULL if there is no file
    YamlFile *file; // stays open; reading it again finds no error
    const char *secret;
    Deadline late;      // for labs that the file does not name
    bool shows_answers; // likewise
    bool shows_names;
    TermRules term;
    LIST(CourseLab) labs;
};

// NULL if the file does not name the lab.
const CourseLab *course_lab(const Course *course, const char *lab);

#endif
