halolab_layer(runtime-work USES runtime-queue ptx-decode
    SOURCES admission.c allocator.c command.c constants.c copy_shapes.c fatbin.c flag_records.c
            flag_store.c flags.c kernel_faults.c kernel_pieces.c kernel_races.c kernel_record.c
            kernel_run.c launch.c library_functions.c module.c pool.c registers.c reset.c sharing.c
            transfer.c)
