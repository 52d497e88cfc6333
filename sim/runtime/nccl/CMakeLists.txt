halolab_layer(runtime-nccl OBJECT USES runtime-graph
    SOURCES agreement.c batch.c buffers.c call.c collectives.c communicator.c connections.c creation.c
            elements.c ending.c entries.c errors.c group.c memory.c messages.c operators.c parcel.c
            rendezvous.c timing.c)

include("${PROJECT_SOURCE_DIR}/cmake/SimulatedLibraries.cmake")
halolab_simulated_library(NAMES nccl nccl_static HEADERS nccl.h)
