poisson: poisson.o
	nvcc -ccbin mpicxx $^ -lnccl -o $@

poisson.o: poisson.cu
	nvcc -O2 -ccbin mpicxx -DOMPI_SKIP_MPICXX -c $<
