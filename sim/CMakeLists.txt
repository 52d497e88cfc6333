add_subdirectory(trace)
add_subdirectory(ptx)
