set(sources "${CMAKE_CURRENT_SOURCE_DIR}/programs")
set(built "${CMAKE_CURRENT_BINARY_DIR}/programs")
file(MAKE_DIRECTORY "${built}")
list(TRANSFORM headers PREPEND ../)

foreach(name collectives completion mistakes patterns rivals skewed)
    add_custom_command(OUTPUT "${built}/${name}"
                       COMMAND halolab cc "${sources}/${name}.cu" -lnvshmem -o "${built}/${name}"
                       DEPENDS halolab "${sources}/${name}.cu" "${sources}/pes.h" ${headers} VERBATIM)
    add_custom_target(nvshmem-program-${name} DEPENDS "${built}/${name}")
    add_dependencies(test-programs nvshmem-program-${name})
endforeach()

add_executable(test-sim-nvshmem EXCLUDE_FROM_ALL test_nvshmem.c)
target_compile_definitions(test-sim-nvshmem PRIVATE PROGRAMS="${built}")
target_link_libraries(test-sim-nvshmem PRIVATE halolab-sim-testing)
add_dependencies(test-programs test-sim-nvshmem)
add_test(NAME sim/nvshmem COMMAND test-sim-nvshmem)
set_tests_properties(sim/nvshmem PROPERTIES LABELS sim FIXTURES_REQUIRED test-programs)
