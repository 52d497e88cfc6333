# For every lab: the solution and its alternatives get full marks, the skeleton points at its first
# TODO, each known mistake is caught and explained, and every synchronising call is needed. None of
# these tests reads labs/*/*.cu.
add_test(NAME labs/skeletons COMMAND "${PROJECT_SOURCE_DIR}/solutions/skeleton.sh" verify)
add_test(NAME labs/skeleton-script COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/test_skeleton.sh")
add_test(NAME labs/mutation-script COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/test_mutate.sh")
add_test(NAME labs/slow-variants COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/has_slow_variants.sh")
set_tests_properties(labs/skeletons labs/skeleton-script labs/mutation-script labs/slow-variants
                     PROPERTIES LABELS labs)

# With a course file that changes nothing, in place of the checkout's own.
file(CONFIGURE OUTPUT course.yml CONTENT "format: 1\n")
function(add_proof name lab proof)
    add_test(NAME ${name} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/leaves_nothing.sh"
                                  $<TARGET_FILE:halolab> verify ${lab} --only ${proof} --quick
                                  --course "${CMAKE_CURRENT_BINARY_DIR}/course.yml")
    set_tests_properties(${name} PROPERTIES LABELS labs TIMEOUT 300)
endfunction()

function(add_driven_test lab driver)
    add_test(NAME ${lab}/${driver} COMMAND test-${driver})
    set_tests_properties(${lab}/${driver} PROPERTIES
                         LABELS labs ENVIRONMENT LAB=${lab} FIXTURES_REQUIRED test-programs)
endfunction()

file(GLOB solutions CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/solutions/[0-9]*/*.cu")
list(TRANSFORM solutions REPLACE "/[^/]*$" "")
list(REMOVE_DUPLICATES solutions)
foreach(folder IN LISTS solutions)
    cmake_path(GET folder FILENAME lab)
    file(STRINGS "${PROJECT_SOURCE_DIR}/labs/${lab}/lab.yml" needs_mpi REGEX "^run_size:.*ranks:")
    if(NOT needs_mpi AND EXISTS "${folder}/Makefile") # a whole program has no `ranks`
        file(STRINGS "${folder}/Makefile" needs_mpi REGEX "mpicxx")
    endif()
    if(needs_mpi AND NOT HALOLAB_MPICXX)
        continue()
    endif()
    add_proof(${lab}/solution ${lab} solution)
    set_property(TEST ${lab}/solution APPEND PROPERTY LABELS quick)
    add_proof(${lab}/skeleton ${lab} skeleton)
    add_driven_test(${lab} sweep)
    add_driven_test(${lab} mutations)
    halolab_compiles_quickly(${lab}/sweep ${lab}/mutations)
    halolab_takes(10 ${lab}/mutations)
    file(STRINGS "${PROJECT_SOURCE_DIR}/labs/${lab}/README.md" tested REGEX "^<!-- prints: ")
    if(tested)
        add_test(NAME ${lab}/lesson
                 COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/try_lesson.sh" $<TARGET_FILE:halolab>
                         "${PROJECT_SOURCE_DIR}/labs/${lab}" "${HALOLAB_MPICXX}" "${HALOLAB_MPIRUN}")
        set_tests_properties(${lab}/lesson PROPERTIES LABELS labs TIMEOUT 300)
    endif()
    file(GLOB alternatives CONFIGURE_DEPENDS "${folder}/alternatives/*.cu")
    foreach(alternative IN LISTS alternatives)
        cmake_path(GET alternative STEM name)
        add_proof(${lab}/alternative/${name} ${lab} alternatives/${name}.cu)
    endforeach()
    file(GLOB mistakes CONFIGURE_DEPENDS "${folder}/mistakes/*.patch")
    foreach(mistake IN LISTS mistakes)
        cmake_path(GET mistake STEM name)
        add_proof(${lab}/mistake/${name} ${lab} mistakes/${name}.patch)
        halolab_compiles_quickly(${lab}/mistake/${name})
    endforeach()
endforeach()

file(GLOB later RELATIVE "${PROJECT_SOURCE_DIR}/solutions" "${PROJECT_SOURCE_DIR}/solutions/[0-9]*")
# Each of these is the first on its problem.
list(REMOVE_ITEM later 00-machine 01-cpu-openmp 03-device-loop 17-capstone)
foreach(lab IN LISTS later)
    if(TEST ${lab}/solution)
        add_driven_test(${lab} earlier)
        halolab_compiles_quickly(${lab}/earlier)
    endif()
endforeach()

# unit/lab-file shows that the other labs with slabs are simulated at their hardware_size's shape.
add_driven_test(09-overlap hardware_size)
set_property(TEST 09-overlap/hardware_size APPEND PROPERTY ENVIRONMENT
             "SLOW=${PROJECT_SOURCE_DIR}/solutions/09-overlap/mistakes/never-enabled.patch")
halolab_compiles_quickly(09-overlap/hardware_size)

# Mistakes whose threads or ranks interleave differently on each run.
set(repeated 01-cpu-openmp/no-barrier 05-openmp/wait-before-record 05-openmp/barrier-not-reached
             01-cpu-openmp/swap-without-barrier 05-openmp/device-not-chosen)
if(HALOLAB_MPICXX)
    list(APPEND repeated 06-mpi/receive-before-send 06-mpi/upload-before-receive-ends
                         11-hybrid/serialized-at-once)
endif()
foreach(mistake IN LISTS repeated)
    string(REPLACE / /same-findings/ name ${mistake})
    string(REPLACE / /mistakes/ patch ${mistake}.patch)
    add_test(NAME ${name}
             COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/repeat_mistake.sh" $<TARGET_FILE:halolab>
                     "${HALOLAB_MPICXX}" "${PROJECT_SOURCE_DIR}/solutions/${patch}")
    set_tests_properties(${name} PROPERTIES LABELS labs TIMEOUT 300)
    halolab_compiles_quickly(${name})
endforeach()

# A lab's own tests, each of which is given halolab.
file(GLOB scripts CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/solutions/[0-9]*/tests/*.sh")
foreach(script IN LISTS scripts)
    string(REGEX REPLACE ".*/([^/]+)/tests/([^/]+)\\.sh$" "\\1/\\2" name "${script}")
    cmake_path(GET name PARENT_PATH lab)
    if(NOT TEST ${lab}/solution) # it needs MPI
        continue()
    endif()
    add_test(NAME ${name} COMMAND "${script}" $<TARGET_FILE:halolab>)
    set_tests_properties(${name} PROPERTIES LABELS labs TIMEOUT 300 SKIP_RETURN_CODE 77)
endforeach()

# The grader compiles these on demand. This is for the compiler's warnings, and for the linter.
file(GLOB sources CONFIGURE_DEPENDS ../starter/problem/*.c ../examples/*/problems/*/*.c)
add_library(example-problems OBJECT EXCLUDE_FROM_ALL ${sources})
target_link_libraries(example-problems PRIVATE halolab::cuda-headers)
add_dependencies(test-programs example-problems)
