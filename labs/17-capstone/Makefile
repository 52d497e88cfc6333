# Lab 17. The grader runs `make` in a copy of this folder, which must make the program `poisson`.
# TODO 1: Add the options and the files that your program needs.
poisson: poisson.cu
	nvcc poisson.cu -o poisson
