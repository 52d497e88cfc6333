halolab_unit_test(ptx-byte-set SOURCES byte_set_test.c rig.c LIBRARIES halolab-ptx-decode)
halolab_unit_test(ptx-access SOURCES access_test.c rig.c LIBRARIES halolab-ptx-decode)
halolab_unit_test(ptx-counts SOURCES counts_test.c rig.c LIBRARIES halolab-ptx-decode)
halolab_unit_test(ptx-races SOURCES races_test.c random_kernel.c rig.c
                  LIBRARIES halolab-ptx-decode)
halolab_unit_test(ptx-vector-clock SOURCES vector_clock_test.c rig.c LIBRARIES halolab-ptx-decode)
halolab_unit_test(ptx-stops SOURCES stops_test.c rig.c LIBRARIES halolab-ptx-decode)
halolab_unit_test(ptx-unset-registers SOURCES unset_registers_test.c rig.c
                  LIBRARIES halolab-ptx-decode)
halolab_unit_test(ptx-malformed SOURCES malformed_test.c rig.c LIBRARIES halolab-ptx-decode)

# Loads and stores have other code at each level of vector instructions.
foreach(level portable avx2)
    add_test(NAME unit/ptx-access-${level} COMMAND test-ptx-access)
    set_tests_properties(unit/ptx-access-${level} PROPERTIES
                         LABELS unit FIXTURES_REQUIRED test-programs
                         ENVIRONMENT HALOLAB_SIM_VECTORS=${level})
endforeach()

# The fuzzer's seeds are the conformance programs' kernels. A replay takes a few, since each
# program costs seconds to compile.
set(folder "${PROJECT_SOURCE_DIR}/sim/tests/conformance/instructions")
file(GLOB programs CONFIGURE_DEPENDS "${folder}/*.cu")
if(NOT HALOLAB_FUZZ)
    list(FILTER programs INCLUDE REGEX "/(calls|newer_memory|variables)\\.cu$")
endif()
add_executable(write-ptx-seeds EXCLUDE_FROM_ALL write_ptx_seeds.c)
target_link_libraries(write-ptx-seeds PRIVATE halolab-fuzzing)
set(splits "")
foreach(program IN LISTS programs)
    cmake_path(GET program STEM name)
    add_custom_command(OUTPUT ${name}.ptx
                       COMMAND ${HALOLAB_NVCC_COMMAND} -std=c++17 -ptx -lineinfo -arch=compute_90
                               "${program}" -o ${name}.ptx
                       DEPENDS "${program}" VERBATIM)
    add_custom_command(OUTPUT ${name}.split
                       COMMAND write-ptx-seeds ${name}.ptx seeds/ptx/${name}
                       COMMAND "${CMAKE_COMMAND}" -E touch ${name}.split
                       DEPENDS write-ptx-seeds "${CMAKE_CURRENT_BINARY_DIR}/${name}.ptx" VERBATIM)
    list(APPEND splits ${name}.split)
endforeach()
halolab_fuzzer(ptx SOURCES blind_launch.c MADE_BY ${splits} LIBRARIES halolab-ptx-decode)
target_link_options(fuzz-ptx PRIVATE -Wl,--wrap=run_jump)
