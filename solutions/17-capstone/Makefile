# Lab 17. The grader copies this folder and runs `make`. That must build `poisson`.
# STEP 1: Add the options and the files that your program needs.
NVCC = nvcc
# On a cluster's login node, which has no GPU, name the architecture: make ARCH=sm_90
ARCH = native
FLAGS = -O2 -arch=$(ARCH) -ccbin mpicxx -DOMPI_SKIP_MPICXX
SOURCES = poisson.cu grid_file.cpp

poisson: $(SOURCES) grid_file.h
	$(NVCC) $(FLAGS) $(SOURCES) -o $@
# INSTEAD
# poisson: poisson.cu
# 	nvcc poisson.cu -o poisson
# END
