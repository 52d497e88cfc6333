# The kit's own problems are built beforehand, since a lab's Makefile names a harness in the build
# folder. grader/run/problem_build.c makes the same files, by the same rule, for any other problem.
set(teams alone)
set(built halolab-harness halolab-for-judges)
if(HALOLAB_MPICXX)
    list(APPEND teams ranks)
    list(APPEND built halolab-harness-mpi)
endif()

file(GLOB judges CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" */judge.c)
foreach(judge IN LISTS judges)
    cmake_path(GET judge PARENT_PATH name)
    file(GLOB harness_sources CONFIGURE_DEPENDS ${name}/harness.c ${name}/inputs.c)
    file(GLOB judge_sources CONFIGURE_DEPENDS ${name}/*.c)
    list(FILTER judge_sources EXCLUDE REGEX "/harness\\.c$")

    if(harness_sources MATCHES "/harness\\.c") # or else its answers are whole programs
        add_library(halolab-main-${name} OBJECT ${harness_sources})
        halolab_for_answers(halolab-main-${name})
        target_compile_options(halolab-main-${name} PRIVATE -O3)
        foreach(team IN LISTS teams)
            string(REPLACE "-alone" "" harness halolab-harness-${name}-${team})
            string(REPLACE "-ranks" "-mpi" harness ${harness})
            add_library(${harness} STATIC $<TARGET_OBJECTS:halolab-main-${name}>
                        $<TARGET_OBJECTS:halolab-harness-shared> $<TARGET_OBJECTS:halolab-${team}>)
            list(APPEND built ${harness})
        endforeach()
    endif()

    add_library(halolab-problem-${name} OBJECT ${judge_sources})
    target_compile_options(halolab-problem-${name} PRIVATE -O3)
    add_library(halolab-judge-${name} MODULE $<TARGET_OBJECTS:halolab-problem-${name}>)
    target_link_libraries(halolab-judge-${name} PRIVATE halolab-for-judges m Threads::Threads)
    if(NOT HALOLAB_SANITIZE) # whose runtime is the program's
        target_link_options(halolab-judge-${name} PRIVATE LINKER:--no-undefined)
    endif()
    list(APPEND built halolab-judge-${name})
endforeach()

add_custom_target(halolab-problems DEPENDS ${built})
install(TARGETS ${built} DESTINATION lib/halolab/lib)
