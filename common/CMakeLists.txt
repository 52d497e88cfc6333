add_subdirectory(tests)
add_subdirectory(slices)
