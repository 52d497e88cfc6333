halolab_unit_test(text-timeline SOURCES test_text_timeline.c LIBRARIES halolab-grader)
halolab_unit_test(perfetto SOURCES test_perfetto.c LIBRARIES halolab-grader)
halolab_unit_test(figures SOURCES test_figures.c LIBRARIES halolab-grader)

if(NOT HALOLAB_SANITIZE)
    add_executable(test-browser EXCLUDE_FROM_ALL test_browser.c)
    target_link_libraries(test-browser PRIVATE halolab-grader halolab-sim-testing)
    add_dependencies(test-programs test-browser)
    add_test(NAME grader/browser
             COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/with_browser.sh" $<TARGET_FILE:test-browser>)
    set_tests_properties(grader/browser PROPERTIES
                         LABELS grader FIXTURES_REQUIRED test-programs SKIP_RETURN_CODE 77)
endif()
