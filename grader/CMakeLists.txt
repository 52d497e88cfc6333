configure_file(config.h.in config.h @ONLY ESCAPE_QUOTES)

add_library(halolab-grader STATIC
    system/family.c system/files.c system/job.c system/status.c system/supervisor.c system/words.c
    findings.c nvcc.c simulation.c terminal.c)
target_include_directories(halolab-grader PUBLIC "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(halolab-grader PUBLIC halolab-trace halolab-machine)

add_executable(halolab main.c commands/cc.c commands/help.c commands/options.c commands/sim.c)
target_link_libraries(halolab PRIVATE halolab-grader)
add_dependencies(halolab halolab-sim)
