halolab_unit_test(steady-state SOURCES test_steady_state.c LIBRARIES halolab-judge)

if(NOT HALOLAB_SANITIZE)
    halolab_suite(grader/speed test-speed LABEL grader SOURCES test_speed.c
                  LIBRARIES halolab-judge halolab-problem-diffusion)
    target_link_options(test-speed PRIVATE LINKER:--wrap=require_sound_hardware)
    halolab_compiles_quickly(grader/speed)
endif()

# solutions/tests runs these for each lab.
foreach(driver earlier hardware_size mutations sweep)
    add_executable(test-${driver} EXCLUDE_FROM_ALL test_${driver}.c)
    target_link_libraries(test-${driver} PRIVATE halolab-author halolab-test-main)
    add_dependencies(test-programs test-${driver})
endforeach()
