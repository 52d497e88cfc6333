halolab_layer(lab USES measures
    SOURCES answer.c changes.c companions.c course.c course_copy.c course_proof.c expression.c lab.c
            lab_files.c lab_yaml.c later_labs.c lesson_answers.c limit.c pairs.c)

add_subdirectory(tests)
