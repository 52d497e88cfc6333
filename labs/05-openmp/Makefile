# Lab 05. The grader runs `make` in a copy of this folder, and then ./diffusion.
NVCC = nvcc
FLAGS = -O2 -I../../common/include
HARNESS = -L../../build/lib -lhalolab-harness-diffusion

# TODO 1: Pass -fopenmp to the host compiler, for compiling and for linking.
OPENMP =

diffusion: thread_per_gpu.cu
	$(NVCC) $(FLAGS) $(OPENMP) $< $(HARNESS) -o $@
