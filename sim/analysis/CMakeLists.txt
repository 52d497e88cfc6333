halolab_layer(analysis USES clock LIBRARIES halolab::jansson
    SOURCES access_index.c adoption.c amendments.c annotations.c buffered_sends.c buffering.c
            census.c contested_events.c deliveries.c host_bounds.c idle_gpus.c lane_clock.c lanes.c
            long_run.c merge.c order.c pieces.c race_advice.c race_report.c races.c ready_sends.c
            replay.c requests.c signal_log.c source_lines.c sure_order.c sure_order_memory.c
            surroundings.c thread_levels.c timeline.c unsure_waits.c walk.c window_syncs.c)
target_compile_definitions(halolab-analysis PRIVATE ADDR2LINE="${HALOLAB_ADDR2LINE}")

add_subdirectory(tests)
