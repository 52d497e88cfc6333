halolab_layer(runtime-memory USES runtime-base ptx-program
    SOURCES address_map.c allocation.c backing.c heap_blocks.c holes.c host_buffers.c host_stack.c
            migration.c overflow.c sorted_ranges.c stored_reals.c unwritten_on_host.c
            unwritten_origins.c unwritten_values.c)
