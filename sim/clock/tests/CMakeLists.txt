halolab_unit_test(sharing SOURCES test_sharing.c LIBRARIES halolab-clock)
halolab_unit_test(schedule SOURCES test_schedule.c LIBRARIES halolab-analysis)

# A sanitised simulator cannot be loaded by a program that is not sanitised itself.
if(HALOLAB_SANITIZE)
    return()
endif()

set(sources "${CMAKE_CURRENT_SOURCE_DIR}/programs")
set(built "${CMAKE_CURRENT_BINARY_DIR}/programs")
file(MAKE_DIRECTORY "${built}")

add_executable(test-clock EXCLUDE_FROM_ALL test_programs.c)
target_include_directories(test-clock PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(test-clock PRIVATE halolab-sim-testing m)
add_dependencies(test-programs test-clock)
add_test(NAME sim/clock COMMAND test-clock)
set_tests_properties(sim/clock PROPERTIES LABELS sim FIXTURES_REQUIRED test-programs)

function(clock_program name)
    add_custom_command(OUTPUT "${built}/${name}"
                       COMMAND halolab cc ${ARGN} "${sources}/${name}.cu" -o "${built}/${name}"
                       DEPENDS halolab "${sources}/${name}.cu" "${sources}/timed.h" VERBATIM)
    add_custom_target(clock-program-${name} DEPENDS "${built}/${name}")
    add_dependencies(test-clock clock-program-${name})
endfunction()

clock_program(deadline)
clock_program(one_process -Xcompiler -fopenmp)
if(HALOLAB_MPICXX)
    clock_program(several_ranks -ccbin mpicxx -DOMPI_SKIP_MPICXX)
endif()

file(CONFIGURE OUTPUT clock_paths.h @ONLY CONTENT [[
#define PROGRAMS "@built@"
#define MPIRUN "@HALOLAB_MPIRUN@"
#cmakedefine01 HALOLAB_MPICXX
]])
