add_library(halolab-trace STATIC
    buffering.c merge.c order.c races.c reader.c requests.c source_lines.c timeline.c
    toolchain_path.c trace.c writer.c)
get_target_property(cuda_include_folder halolab::cuda-headers INTERFACE_INCLUDE_DIRECTORIES)
target_compile_definitions(halolab-trace PRIVATE
    CUDA_INCLUDE_FOLDER="${cuda_include_folder}" ADDR2LINE="${HALOLAB_ADDR2LINE}")
target_link_libraries(halolab-trace PUBLIC halolab-machine halolab-support halolab::jansson)

add_subdirectory(tests)
