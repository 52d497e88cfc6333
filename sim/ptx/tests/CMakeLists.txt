halolab_unit_test(ptx-byte-set SOURCES byte_set_test.c rig.c LIBRARIES halolab-ptx)
halolab_unit_test(ptx-access SOURCES access_test.c rig.c LIBRARIES halolab-ptx)
halolab_unit_test(ptx-counts SOURCES counts_test.c rig.c LIBRARIES halolab-ptx)
halolab_unit_test(ptx-races SOURCES races_test.c random_kernel.c rig.c LIBRARIES halolab-ptx)
halolab_unit_test(ptx-vector-clock SOURCES vector_clock_test.c rig.c LIBRARIES halolab-ptx)
halolab_unit_test(ptx-stops SOURCES stops_test.c rig.c LIBRARIES halolab-ptx)
halolab_unit_test(ptx-malformed SOURCES malformed_test.c rig.c LIBRARIES halolab-ptx)

# Loads and stores have other code at each level of vector instructions.
foreach(level portable avx2)
    add_test(NAME unit/ptx-access-${level} COMMAND test-ptx-access)
    set_tests_properties(unit/ptx-access-${level} PROPERTIES
                         LABELS unit FIXTURES_REQUIRED test-programs
                         ENVIRONMENT HALOLAB_SIM_VECTORS=${level})
endforeach()
