halolab_layer(measures USES run
    SOURCES balance.c bytes.c launches.c measures.c messages.c order.c overlap.c passes.c routes.c
            scope.c tidiness.c waits.c workers.c)

add_subdirectory(tests)
