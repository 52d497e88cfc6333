add_library(halolab-sample-class STATIC EXCLUDE_FROM_ALL sample_class.c)
target_link_libraries(halolab-sample-class PUBLIC halolab-gradebook halolab-test-main)

halolab_unit_test(gradebook SOURCES test_gradebook.c LIBRARIES halolab-sample-class)
halolab_unit_test(adjustments SOURCES test_adjustments.c LIBRARIES halolab-sample-class)
halolab_unit_test(roster SOURCES test_roster.c LIBRARIES halolab-sample-class)
halolab_unit_test(teams SOURCES test_teams.c LIBRARIES halolab-sample-class)
halolab_unit_test(ranking SOURCES test_ranking.c LIBRARIES halolab-sample-class)
halolab_unit_test(sheet SOURCES test_sheet.c LIBRARIES halolab-gradebook)

if(NOT HALOLAB_SANITIZE)
    halolab_suite(grader/class-pages test-class-pages LABEL grader SOURCES test_class_pages.c
                  LIBRARIES halolab-sample-class halolab-sim-testing
                  THROUGH "${PROJECT_SOURCE_DIR}/grader/report/tests/with_browser.sh")
    set_tests_properties(grader/class-pages PROPERTIES SKIP_RETURN_CODE 77)
endif()

# A refusal frees nothing, so libFuzzer must start a fresh process now and then. It looks for
# leaks as each ends, and not after every input.
halolab_fuzzer(roster LIBRARIES halolab-gradebook
               FLAGS -fork=1 -ignore_timeouts=0 -ignore_ooms=0 -detect_leaks=0)
