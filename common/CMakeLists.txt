set(problem_sources
    problems/convolution_problem.c problems/diffusion_problem.c problems/median.c problems/settings.c)
add_library(halolab-problems STATIC ${problem_sources})
target_link_libraries(halolab-problems PUBLIC m)
set_source_files_properties(${problem_sources} PROPERTIES COMPILE_OPTIONS -O3)

# The grader links an answer with one of these. They have no sanitizer, since answers link none,
# and no line numbers, so that a finding's line is always the student's.
add_library(halolab-harness-shared OBJECT
            harness/harness.c harness/rates.c harness/rounds.c ${problem_sources})
set(harness_targets halolab-harness-shared)
foreach(problem convolution diffusion survey)
    add_library(halolab-harness-${problem} STATIC
                harness/${problem}_main.c $<TARGET_OBJECTS:halolab-harness-shared>)
    list(APPEND harness_targets halolab-harness-${problem})
endforeach()
target_sources(halolab-harness-convolution PRIVATE harness/alone.c)
target_sources(halolab-harness-diffusion PRIVATE harness/alone.c)
if(HALOLAB_MPICXX)
    execute_process(COMMAND "${HALOLAB_OPENMPI_CXX}" --showme:incdirs OUTPUT_VARIABLE mpi_includes)
    separate_arguments(mpi_includes UNIX_COMMAND "${mpi_includes}")
    add_library(halolab-harness-diffusion-mpi STATIC
                harness/diffusion_main.c harness/ranks.c $<TARGET_OBJECTS:halolab-harness-shared>)
    target_include_directories(halolab-harness-diffusion-mpi SYSTEM PRIVATE ${mpi_includes})
    list(APPEND harness_targets halolab-harness-diffusion-mpi)
endif()
foreach(target IN LISTS harness_targets)
    target_link_libraries(${target} PRIVATE halolab::cuda-headers)
    target_compile_options(${target} PRIVATE -g0 -fno-sanitize=all)
endforeach()
add_custom_target(halolab-harnesses DEPENDS ${harness_targets})

add_subdirectory(slices)
add_subdirectory(tests)
