# libhalolab-sim-mpi.so, which a program links in front of Open MPI.
foreach(part incdirs libdirs)
    execute_process(COMMAND "${HALOLAB_OPENMPI_CXX}" --showme:${part} OUTPUT_VARIABLE folders
                    COMMAND_ERROR_IS_FATAL ANY)
    separate_arguments(mpi_${part} UNIX_COMMAND "${folders}")
endforeach()
find_file(mpi_header mpi.h HINTS ${mpi_incdirs} NO_CACHE REQUIRED)
find_library(mpi_library mpi HINTS ${mpi_libdirs} NO_CACHE REQUIRED)

# The calls that communicate and are not simulated, as far as this Open MPI has them.
file(READ "${mpi_header}" declarations)
string(REGEX MATCHALL "int +MPI_[A-Za-z_]+ *\\(" calls "${declarations}")
list(TRANSFORM calls REPLACE "int +(MPI_[A-Za-z_]+).*" "\\1")
list(REMOVE_DUPLICATES calls)
set(stops "")
foreach(pattern
        "Win_(c2f|create_dynamic|attach|detach|(call|create|get)_errhandler)"
        "Neighbor_.*_init"
        "(Barrier|Bcast|All.*|Gatherv?|Scatterv?|Reduce.*|Scan|Exscan)_init"
        "Mprobe|Improbe|Mrecv|Imrecv|Isendrecv.*|Request_get_status_.*|Grequest_start"
        "Psend_init|Precv_init|Pready.*|Parrived"
        "Intercomm_.*|Comm_(spawn.*|accept|connect|join|idup.*|create_from_group)"
        "Session_init|File_open")
    set(matching ${calls})
    list(FILTER matching INCLUDE REGEX "^MPI_(${pattern})$")
    list(TRANSFORM matching REPLACE ".+" "UNSUPPORTED(\\0)\n")
    string(APPEND stops ${matching})
endforeach()
file(CONFIGURE OUTPUT unsupported_calls.inc CONTENT "${stops}")

# glibc's version of gethostname: see placement.c.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
    set(glibc_version GLIBC_2.2.5)
else()
    set(glibc_version GLIBC_2.17)
endif()
configure_file(exports.map.in exports.map @ONLY)

halolab_layer(sim-mpi SHARED USES sim clock LIBRARIES "${mpi_library}"
    SOURCES access.c active_epochs.c agreement.c attached_buffer.c collective.c collective_holes.c
            communicators.c completions.c data.c deadlock.c deadlock_finding.c debug_entries.c
            delivery.c distributions.c held_handles.c host_objects.c immediate.c layout.c
            leftovers.c lifetime.c loan.c mailbox.c members.c message.c neighbours.c one_sided.c
            passive_epochs.c pauses.c placement.c point_to_point.c rank_turns.c reductions.c
            request.c results.c shared_memory.c signature.c target.c thread_level.c transport.c
            type_parts.c unsupported.c variable_types.c variables.c wait_board.c waiting.c window.c
            window_attributes.c)
target_compile_definitions(halolab-sim-mpi PRIVATE GLIBC_VERSION="${glibc_version}")
target_include_directories(halolab-sim-mpi SYSTEM PRIVATE
                           ${mpi_incdirs} "${CMAKE_CURRENT_BINARY_DIR}")
target_link_options(halolab-sim-mpi PRIVATE
    "-Wl,--version-script=${CMAKE_CURRENT_BINARY_DIR}/exports.map" -Wl,--no-as-needed)
set_target_properties(halolab-sim-mpi PROPERTIES
                      LINK_DEPENDS "${CMAKE_CURRENT_BINARY_DIR}/exports.map")

# `halolab cc` looks for headers in the library's folder first.
configure_file(mpi-ext.h "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/mpi-ext.h" COPYONLY)

add_subdirectory(tests)
