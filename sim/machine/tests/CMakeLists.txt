halolab_unit_test(machine SOURCES test_machine.c LIBRARIES halolab-machine)
