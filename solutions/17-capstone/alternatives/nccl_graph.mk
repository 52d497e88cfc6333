poisson: poisson.o grid_file.o
	nvcc -ccbin mpicxx $^ -lnccl -o $@

poisson.o: poisson.cu grid_file.h
	nvcc -O2 -ccbin mpicxx -DOMPI_SKIP_MPICXX -c $<

grid_file.o: grid_file.cpp grid_file.h
	g++ -O2 -c $<
