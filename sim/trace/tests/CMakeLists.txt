halolab_unit_test(trace-files SOURCES test_files.c LIBRARIES halolab-trace)
halolab_unit_test(trace-order SOURCES test_order.c LIBRARIES halolab-trace)
halolab_unit_test(trace-overlap SOURCES test_overlap.c LIBRARIES halolab-trace)
halolab_unit_test(trace-merge SOURCES test_merge.c LIBRARIES halolab-trace)
