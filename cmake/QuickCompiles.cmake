# Compiling is the largest part of the tests' time, and most of that goes on headers.
set(quick_folder "${PROJECT_BINARY_DIR}/quick")

function(make_quick_compilers)
    foreach(name gcc g++)
        unset(real)
        find_program(real ${name} PATHS /usr/bin NO_DEFAULT_PATH NO_CACHE)
        configure_file(cmake/quick_compiler.sh.in "${quick_folder}/${name}" @ONLY)
    endforeach()
endfunction()

# Another toolkit's headers may not do without those that are left out.
function(try_quick_compilers)
    file(WRITE "${quick_folder}/probe/probe.cu"
         "__global__ void kernel() {}\nvoid launch() { kernel<<<1, 1>>>(); }\n")
    execute_process(COMMAND "${CMAKE_COMMAND}" -E env "PATH=${quick_folder}:$ENV{PATH}"
                            ${HALOLAB_NVCC_COMMAND} -c probe.cu
                    WORKING_DIRECTORY "${quick_folder}/probe" RESULT_VARIABLE status
                    OUTPUT_VARIABLE said ERROR_VARIABLE said)
    string(COMPARE EQUAL "${status}${said}" 0 works)
    set(HALOLAB_QUICK_COMPILERS ${works} CACHE BOOL "Whether tests may leave out CUDA's headers")
endfunction()

# Only a host compiler that nvcc finds on the PATH can be stood before. A handout has no tests.
if(NOT HALOLAB_NVCC_HOST_COMPILER AND EXISTS "${PROJECT_SOURCE_DIR}/solutions/tests")
    make_quick_compilers()
    if(NOT DEFINED HALOLAB_QUICK_COMPILERS)
        try_quick_compilers()
    endif()
endif()

# halolab_compiles_quickly(TEST...): with C++11's shorter headers, and without those that the source
# has no use for. It is not for the proofs of right answers or for lessons, which must compile as a
# student's do.
function(halolab_compiles_quickly)
    set_property(TEST ${ARGN} APPEND PROPERTY ENVIRONMENT NVCC_APPEND_FLAGS=-std=c++11)
    if(HALOLAB_QUICK_COMPILERS)
        set_property(TEST ${ARGN} APPEND PROPERTY ENVIRONMENT_MODIFICATION
                     "PATH=path_list_prepend:${quick_folder}")
    endif()
endfunction()
