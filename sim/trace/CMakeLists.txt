add_library(halolab-trace STATIC toolchain_path.c)
get_target_property(cuda_include_folder halolab::cuda-headers INTERFACE_INCLUDE_DIRECTORIES)
target_compile_definitions(halolab-trace PRIVATE CUDA_INCLUDE_FOLDER="${cuda_include_folder}")
target_link_libraries(halolab-trace PUBLIC halolab-support halolab::jansson)
