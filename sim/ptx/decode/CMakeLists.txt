halolab_layer(ptx-decode USES ptx-exec ptx-parse OPTIONS ${interpreter_options}
    SOURCES address.c arithmetic.c async_copy.c barrier.c builder.c control.c convert.c decode.c
            effort.c families.c instruction.c kernel.c location.c mbarrier.c memory.c
            optimise.c register_pressure.c special_registers.c warp_collective.c)
