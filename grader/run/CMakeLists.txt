halolab_layer(run USES workspace analysis judging
    SOURCES blame.c control.c findings.c gpu_code.c hardware.c imports.c mpirun.c nvcc.c owners.c
            problem.c problem_build.c sampled.c simulation.c sizes.c spare_kernels.c stand_ins.c
            stopwatch.c trial.c trial_outcome.c whole_program.c)
halolab_embed(halolab-run control_program.cu)

add_subdirectory(tests)
