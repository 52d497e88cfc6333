if(NOT HALOLAB_SANITIZE)
    function(add_kit_test name label)
        add_test(NAME kit/${name} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.sh"
                                          $<TARGET_FILE:halolab> ${ARGN})
        set_tests_properties(kit/${name} PROPERTIES
                             LABELS ${label} SKIP_RETURN_CODE 77 TIMEOUT 1200)
    endfunction()

    add_kit_test(handout grader)
    add_kit_test(authoring grader)
    add_kit_test(answers grader)
    add_kit_test(installation grader "${PROJECT_BINARY_DIR}" "${CMAKE_COMMAND}" "${HALOLAB_MPICXX}")
    add_kit_test(own_problem grader "${PROJECT_BINARY_DIR}" "${CMAKE_COMMAND}")
    add_kit_test(whole_program grader)
    add_kit_test(taken_numbers grader)
    halolab_compiles_quickly(kit/whole_program kit/taken_numbers)
    add_kit_test(package package "${CMAKE_CPACK_COMMAND}")
    halolab_takes(100 kit/package)
endif()
