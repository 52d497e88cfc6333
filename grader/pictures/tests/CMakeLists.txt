halolab_unit_test(text-timeline SOURCES test_text_timeline.c LIBRARIES halolab-grader)
