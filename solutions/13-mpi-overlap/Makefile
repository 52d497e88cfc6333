# Lab 13. This file is complete: it is lab 06's, for another source.
NVCC = nvcc
FLAGS = -O2 -I../../common/include -DOMPI_SKIP_MPICXX
HARNESS = -L../../build/lib -lhalolab-harness-diffusion-mpi

diffusion: mpi_overlap.cu
	$(NVCC) $(FLAGS) $< $(HARNESS) -ccbin mpicxx -o $@
