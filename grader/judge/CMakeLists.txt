halolab_layer(judge USES lab timeline
    SOURCES build.c build_blame.c build_folder.c cases.c ceiling.c delays.c enlarge.c grade.c
            hardware_cases.c judge.c leaderboard.c lock_order.c lost_time.c measured_speed.c
            random_machine.c safety.c speed.c steady_state.c technique.c timed_work.c timing.c)

add_subdirectory(tests)
