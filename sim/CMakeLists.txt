add_subdirectory(machine)
add_subdirectory(trace)
add_subdirectory(ptx)
add_subdirectory(runtime)
add_subdirectory(tests)
add_subdirectory(benchmark)

# nvcc skips the device link that -rdc needs unless it is told to link a CUDA runtime. With this
# linker script first on the search path, that runtime is the simulator. It has no soname, so a
# program remembers its full path.
set_target_properties(halolab-sim PROPERTIES NO_SONAME ON)
file(GENERATE OUTPUT "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/libcudart.so"
     CONTENT "INPUT(\"$<TARGET_FILE:halolab-sim>\")\n")
