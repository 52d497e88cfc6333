# Lab 15. This file is complete: it is lab 14's, for another source.
NVCC = nvcc
FLAGS = -O2 -I../../common/include -DOMPI_SKIP_MPICXX
HARNESS = -L../../build/lib -lhalolab-harness-diffusion-mpi
# The grader supplies NCCL. Elsewhere, add -I and -L for the folders that hold it.
LIBRARIES = -lnccl

diffusion: graphs.cu
	$(NVCC) $(FLAGS) $< $(HARNESS) $(LIBRARIES) -ccbin mpicxx -o $@
