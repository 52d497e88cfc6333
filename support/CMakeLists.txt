add_library(halolab-support STATIC alloc.c encoding.c text.c yaml_file.c)
target_link_libraries(halolab-support PUBLIC halolab::yaml)

add_subdirectory(tests)
