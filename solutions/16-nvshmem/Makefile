# Lab 16. This file is complete: it is lab 13's, with NVSHMEM.
NVCC = nvcc
FLAGS = -O2 -I../../common/include -DOMPI_SKIP_MPICXX
HARNESS = -L../../build/lib -lhalolab-harness-diffusion-mpi
# The grader supplies NVSHMEM. Elsewhere, add -I and -L for the folders that hold it.
# Kernels call functions of libnvshmem_device, so their code must be relocatable: -rdc=true.
LIBRARIES = -rdc=true -lnvshmem_host -lnvshmem_device

diffusion: nvshmem_halo.cu
	$(NVCC) $(FLAGS) $< $(HARNESS) $(LIBRARIES) -ccbin mpicxx -o $@
