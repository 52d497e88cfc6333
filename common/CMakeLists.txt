add_subdirectory(tests)
