# Lab 17. The grader copies this folder and runs `make`. That must build `poisson`.
# TODO 1: Add the options and the files that your program needs.
poisson: poisson.cu
	nvcc poisson.cu -o poisson
