add_subdirectory(machine)
add_subdirectory(trace)
add_subdirectory(ptx)
add_subdirectory(runtime)
add_subdirectory(tests)
add_subdirectory(benchmark)

# nvcc skips the device link that -rdc needs unless it is told to link a CUDA runtime. With this
# linker script first on the search path, that runtime is the simulator.
file(GENERATE OUTPUT "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/libcudart.so"
     CONTENT "INPUT(-lhalolab-sim)\n")
