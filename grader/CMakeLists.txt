configure_file(config.h.in config.h @ONLY ESCAPE_QUOTES)

add_library(halolab-grader STATIC
    check/build.c check/cases.c check/grade.c check/hardware.c
    check/random_machine.c check/technique.c check/timing.c check/trial.c
    lab/expression.c lab/lab.c
    measures/bytes.c measures/measures.c measures/order.c measures/overlap.c measures/routes.c
    measures/scope.c measures/workers.c
    problems/convolution.c problems/diffusion.c problems/owners.c problems/problem.c
    problems/survey.c problems/wrong_causes.c problems/wrong_field.c problems/wrong_places.c
    system/family.c system/files.c system/job.c system/status.c system/supervisor.c system/words.c
    findings.c mpirun.c nvcc.c simulation.c terminal.c)
target_include_directories(halolab-grader PUBLIC "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(halolab-grader PUBLIC halolab-trace halolab-machine halolab-problems)

add_executable(halolab
    main.c commands/answer.c commands/cc.c commands/check.c commands/help.c commands/options.c
    commands/run.c commands/sim.c)
target_link_libraries(halolab PRIVATE halolab-grader)
add_dependencies(halolab halolab-sim halolab-harnesses halolab-probe)

add_subdirectory(tests)
