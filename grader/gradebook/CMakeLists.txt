halolab_layer(gradebook USES intake report
    SOURCES adjusting.c adjustments.c best_version.c book.c canvas_roster.c cells.c class_page.c
            equal_answers.c feedback.c filled_roster.c github_roster.c gradebook_csv.c joining.c
            last_run.c lateness.c matching.c moodle_roster.c moodle_zip.c output.c person_names.c
            private_paths.c ranking.c reports.c roster.c scoring.c sheet.c statistics.c
            stored_gradebook.c teams.c)

add_subdirectory(tests)
