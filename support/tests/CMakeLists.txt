add_library(halolab-test-main STATIC EXCLUDE_FROM_ALL main.c)
target_link_libraries(halolab-test-main PUBLIC halolab::check)
