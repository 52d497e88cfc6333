add_subdirectory(conformance)

# Only a container's opening matters, so its seed holds no code.
set(seed "${CMAKE_CURRENT_BINARY_DIR}/seeds/fatbin/empty")
add_custom_command(OUTPUT "${seed}"
                   COMMAND ${HALOLAB_NVCC_COMMAND} -fatbin --no-compress -x cu /dev/null
                           -gencode=arch=compute_90,code=compute_90 -o "${seed}" VERBATIM)
halolab_fuzzer(fatbin SOURCES ../runtime/work/fatbin.c ../machine/architecture.c
               MADE_BY "${seed}"
               LIBRARIES halolab-support halolab::cuda-headers)

# A sanitised simulator cannot be loaded by a program that is not sanitised itself.
if(HALOLAB_SANITIZE)
    return()
endif()

set(sources "${CMAKE_CURRENT_SOURCE_DIR}/programs")
set(built "${CMAKE_CURRENT_BINARY_DIR}/programs")
file(GLOB headers CONFIGURE_DEPENDS "${sources}/*.h")
file(MAKE_DIRECTORY "${built}")

# sim_program(NAME NVCC-ARGUMENTS...) builds programs/NAME.cu as a user would, with C++14's shorter
# headers unless it asks for others.
function(sim_program name)
    if(NOT ARGN MATCHES "-std=")
        list(APPEND ARGN -std=c++14)
    endif()
    add_custom_command(OUTPUT "${built}/${name}"
                       COMMAND halolab cc ${ARGN} "${sources}/${name}.cu" -o "${built}/${name}"
                       DEPENDS halolab "${sources}/${name}.cu" ${headers} VERBATIM)
    add_custom_target(sim-program-${name} DEPENDS "${built}/${name}")
    add_dependencies(test-programs sim-program-${name})
endfunction()

sim_program(admission)
sim_program(architectures -gencode=arch=compute_80,code=sm_80 -gencode=arch=compute_90,code=sm_90)
sim_program(callback_data -std=c++17)
sim_program(channels)
sim_program(correct -Xcompiler -fopenmp)
sim_program(devices -Xcompiler -fopenmp)
sim_program(flags -std=c++17)
sim_program(floating_work -Xcompiler -fopenmp)
sim_program(graphs -Xcompiler -fopenmp)
sim_program(host_mistakes -Xcompiler -fopenmp)
sim_program(kernel_mistakes)
sim_program(kernel_patterns)
sim_program(kernel_signals -std=c++17)
sim_program(kernel_races)
sim_program(locks -Xcompiler -fopenmp -std=c++17)
sim_program(optimised -O2)
sim_program(partial_tiles -std=c++17)
sim_program(races)
sim_program(stale_loads)
sim_program(random_graphs)
sim_program(random_program -Xcompiler -fopenmp)
sim_program(steps)
sim_program(tasks -Xcompiler -fopenmp)
sim_program(thread_races -Xcompiler -fopenmp -std=c++17)
sim_program(unset_variables)
sim_program(unwritten)
if(HALOLAB_MPICXX)
    sim_program(ranks -ccbin mpicxx -DOMPI_SKIP_MPICXX)
    sim_program(sharing_ranks -ccbin mpicxx -DOMPI_SKIP_MPICXX)
endif()

file(CONFIGURE OUTPUT paths.h @ONLY CONTENT [[
#define HALOLAB "@CMAKE_RUNTIME_OUTPUT_DIRECTORY@/halolab"
#define SOURCE_FOLDER "@sources@"
#define BUILT_FOLDER "@built@"
#define FINDINGS_PAGE "@PROJECT_SOURCE_DIR@/docs/findings.md"
#define MPIRUN "@HALOLAB_MPIRUN@"
#define CMAKE "@CMAKE_COMMAND@"
#define NVCC "@HALOLAB_NVCC@"
#define MPICXX "@HALOLAB_MPICXX@"
]])
add_library(halolab-sim-testing STATIC EXCLUDE_FROM_ALL run.c short_windows.c)
target_include_directories(halolab-sim-testing PUBLIC "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(halolab-sim-testing PUBLIC halolab-analysis halolab-test-main)

foreach(driver commands findings graph_oracle oracle projects rank_oracle trace)
    add_executable(test-sim-${driver} EXCLUDE_FROM_ALL test_${driver}.c)
    target_link_libraries(test-sim-${driver} PRIVATE halolab-sim-testing)
    add_dependencies(test-programs test-sim-${driver})
endforeach()

function(sim_test name driver)
    add_test(NAME sim/${name} COMMAND test-sim-${driver})
    set_tests_properties(sim/${name} PROPERTIES
                         LABELS sim FIXTURES_REQUIRED test-programs ENVIRONMENT PROGRAM=${name})
endfunction()

sim_test(commands commands)
sim_test(projects projects)
sim_test(trace trace)
sim_test(oracle oracle)
sim_test(graph_oracle graph_oracle)
foreach(program admission architectures callback_data channels correct devices floating_work graphs
                host_mistakes kernel_mistakes kernel_patterns kernel_races kernel_signals locks
                optimised partial_tiles races stale_loads tasks thread_races unset_variables
                unwritten)
    sim_test(${program} findings)
endforeach()

sim_test(flags findings)
sim_program(nccl -Xcompiler -fopenmp -lnccl)
sim_test(nccl findings)
if(HALOLAB_MPICXX)
    sim_program(nccl_ranks -ccbin mpicxx -DOMPI_SKIP_MPICXX -lnccl)
    sim_test(nccl_ranks findings)
    sim_program(ipc -ccbin mpicxx -DOMPI_SKIP_MPICXX)
    sim_test(ipc findings)
    sim_program(unwritten_ranks -ccbin mpicxx -DOMPI_SKIP_MPICXX)
    sim_test(unwritten_ranks findings)
    sim_program(random_ranks -ccbin mpicxx -DOMPI_SKIP_MPICXX -std=c++17)
    sim_test(rank_oracle rank_oracle)
endif()
