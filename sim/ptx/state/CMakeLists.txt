halolab_layer(ptx-state USES ptx-program OPTIONS ${interpreter_options}
    SOURCES history.c knowledge.c number_map.c state.c vector_clock.c)
