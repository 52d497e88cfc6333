target_sources(halolab-grader PRIVATE excerpt.c page.c steps.c text_timeline.c)

add_subdirectory(tests)
