# Compiles and links apart, for whichever GPU is there, and names libgomp itself.
diffusion: answer.o
	nvcc -arch=native answer.o -lgomp -L../../build/lib -lhalolab-harness-diffusion -o $@

answer.o: thread_per_gpu.cu
	nvcc -arch=native --compiler-options=-fopenmp -I../../common/include -c $< -o $@
