# Lab 06. The grader runs `make` in a copy of this folder, and then ./diffusion under mpirun.
NVCC = nvcc
# OMPI_SKIP_MPICXX leaves out the old C++ interface, which is slow to compile.
FLAGS = -O2 -I../../common/include -DOMPI_SKIP_MPICXX
HARNESS = -L../../build/lib -lhalolab-harness-diffusion-mpi

# TODO 1: Replace all of MPI with the one option that makes mpicxx the host compiler.
MPI = -DBUILT_BY_HAND $(addprefix -I,$(shell mpicxx --showme:incdirs)) \
      $(addprefix -L,$(shell mpicxx --showme:libdirs)) -lmpi

diffusion: rank_per_gpu.cu
	$(NVCC) $(FLAGS) $< $(HARNESS) $(MPI) -o $@
