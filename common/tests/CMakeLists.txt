halolab_unit_test(settings SOURCES test_settings.c LIBRARIES halolab-settings)
halolab_unit_test(array SOURCES test_array.c LIBRARIES halolab-judging)
halolab_unit_test(diffusion SOURCES test_diffusion.c LIBRARIES halolab-problem-diffusion halolab-judging)
halolab_unit_test(wrong-field SOURCES test_wrong_field.c
                  LIBRARIES halolab-problem-diffusion halolab-judging)
halolab_unit_test(convolution SOURCES test_convolution.c
                  LIBRARIES halolab-problem-convolution halolab-judging)
halolab_unit_test(poisson SOURCES test_poisson.c LIBRARIES halolab-problem-poisson halolab-judging)
