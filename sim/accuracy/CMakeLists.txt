halolab_unit_test(kernel-cost SOURCES tests/kernel_cost_test.c
                  LIBRARIES halolab-clock halolab-machine)
