add_library(halolab-clock STATIC kernel_cost.c)
target_link_libraries(halolab-clock PUBLIC halolab-trace m)

# It needs only the trace's headers, so that trace_of_run can call it.
add_library(halolab-schedule STATIC agenda.c demand.c dependencies.c network.c schedule.c sharing.c)
target_link_libraries(halolab-schedule PUBLIC halolab-machine halolab-support m)
target_link_libraries(halolab-trace PUBLIC halolab-schedule)

add_subdirectory(tests)
