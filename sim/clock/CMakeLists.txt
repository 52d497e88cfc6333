add_library(halolab-clock STATIC kernel_cost.c)
target_link_libraries(halolab-clock PUBLIC halolab-trace m)
