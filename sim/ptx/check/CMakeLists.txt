halolab_layer(ptx-check USES ptx-state OPTIONS ${interpreter_options}
    SOURCES control_flow.c counter_reads.c derived_registers.c flag_accesses.c handoff.c
            handoff_log.c handoff_releases.c hint_reads.c open_transfers.c pending_copies.c polls.c
            race_check.c race_compare.c real_numbers.c signals.c skipped_barrier.c stale_loads.c
            store_targets.c synchronisation.c taint.c taint_memory.c traffic.c unset_registers.c
            volatile_locks.c)
# Packing a record's fields into vectors goes through the stack, and stalls.
set_source_files_properties(race_check.c PROPERTIES COMPILE_OPTIONS -fno-tree-slp-vectorize)
