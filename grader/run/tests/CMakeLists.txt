halolab_unit_test(findings SOURCES test_findings.c LIBRARIES halolab-run)
halolab_unit_test(mpirun SOURCES test_mpirun.c LIBRARIES halolab-run)
halolab_unit_test(gpu_libraries SOURCES test_gpu_libraries.c LIBRARIES halolab-run)
halolab_unit_test(imports SOURCES test_imports.c LIBRARIES halolab-run)
