# `cmake --build build --target benchmark` builds and runs it, once for each level of vector
# instructions. It is no test: its times depend on the machine and on what else is running.
add_library(halolab-benchmark-serial OBJECT EXCLUDE_FROM_ALL serial.c)
target_include_directories(halolab-benchmark-serial PRIVATE "${PROJECT_SOURCE_DIR}/common/include")
target_compile_options(halolab-benchmark-serial PRIVATE -O2)

set(program "${CMAKE_CURRENT_BINARY_DIR}/benchmark-stencils")
add_custom_command(
    OUTPUT "${program}"
    COMMAND halolab cc -O2 -I "${PROJECT_SOURCE_DIR}/common/include"
            "${CMAKE_CURRENT_SOURCE_DIR}/main.cu" $<TARGET_OBJECTS:halolab-benchmark-serial>
            -o "${program}"
    DEPENDS main.cu kernels.cuh patterns.cuh serial.h halolab-benchmark-serial
            $<TARGET_OBJECTS:halolab-benchmark-serial> halolab-sim
    VERBATIM)

add_custom_target(benchmark
    COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/run.sh" $<TARGET_FILE:halolab> "${program}"
    DEPENDS "${program}"
    USES_TERMINAL VERBATIM)

add_custom_target(benchmark-checking
    COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/checking/run.sh" $<TARGET_FILE:halolab>
    DEPENDS halolab halolab-sim
    USES_TERMINAL VERBATIM)
