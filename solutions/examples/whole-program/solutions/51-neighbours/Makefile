# STEP 1: Name any further sources.
SOURCES = neighbours.cu sums.cu
# INSTEAD
# SOURCES = neighbours.cu
# END

neighbours: $(SOURCES)
	nvcc -O2 $(SOURCES) -o $@
