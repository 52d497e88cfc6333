// The checks and the findings, on the page.
#ifndef HALOLAB_GRADER_PICTURES_VERDICTS_H
#define HALOLAB_GRADER_PICTURES_VERDICTS_H

#include "grader/check/grade.h"
#include "grader/pictures/listing.h"

// What the grade's JSON leaves out of a finding.
typedef struct {
    const json_t *finding; // the grade's own
    const char *check;
    Text advice, notes[FINDING_LOCATIONS];
} FindingDetails;

typedef LIST(FindingDetails) FindingsDetails;

// Keeps them for the findings that the grade has taken from this trial.
void keep_details(FindingsDetails *kept, const Grade *grade, const char *check, const Trial *trial);
void details_free(FindingsDetails *kept);

// Both leave remarks in the listing. `report` is the grade's JSON.
void add_findings(Text *html, Listing *listing, const Grade *grade, FindingsDetails *kept);
void add_checks(Text *html, Listing *listing, const Grade *grade, const json_t *report);

#endif
