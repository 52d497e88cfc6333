halolab_unit_test(diffusion SOURCES test_diffusion.c LIBRARIES halolab-problems)
halolab_unit_test(convolution SOURCES test_convolution.c LIBRARIES halolab-problems)
halolab_unit_test(settings SOURCES test_settings.c LIBRARIES halolab-problems)
