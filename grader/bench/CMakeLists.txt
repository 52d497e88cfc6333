target_sources(halolab-grader PRIVATE axis.c csv.c experiment.c figures.c plot.c runner.c table.c)
target_sources(halolab PRIVATE command.c)
add_subdirectory(tests)
