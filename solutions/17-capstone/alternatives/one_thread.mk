poisson: poisson.cu
	nvcc -O2 $< -o $@
