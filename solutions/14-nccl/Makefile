# Lab 14. This file is complete: it is lab 13's, with NCCL.
NVCC = nvcc
FLAGS = -O2 -I../../common/include -DOMPI_SKIP_MPICXX
HARNESS = -L../../build/lib -lhalolab-harness-diffusion-mpi
# The grader supplies NCCL. Elsewhere, add -I and -L for the folders that hold it.
LIBRARIES = -lnccl

diffusion: nccl_halo.cu
	$(NVCC) $(FLAGS) $< $(HARNESS) $(LIBRARIES) -ccbin mpicxx -o $@
