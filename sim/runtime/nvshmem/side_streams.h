// The library's own streams. As in the real one, they carry the host's calls and the transfers that
// do not block, so none of those is ordered with the program's streams until a quiet or a barrier.
#ifndef HALOLAB_SIM_RUNTIME_NVSHMEM_SIDE_STREAMS_H
#define HALOLAB_SIM_RUNTIME_NVSHMEM_SIDE_STREAMS_H

#include "sim/runtime/nvshmem/world.h"

Stream *stream_for_collectives(void);
Stream *stream_to(int pe);
// The same, for a transfer that a quiet must complete. It starts after the work of `from`, if any.
Stream *stream_left_open_to(int pe, Stream *from);

// Makes the stream wait for those transfers, or with NULL the host.
void complete_transfers(Stream *stream);
// Puts a fence of the host's behind those of them that it has called.
void fence_side_streams(void);
void side_streams_destroy(void);

// The program's, or NULL with a finding. On the host that is no error.
bool stream_of_caller(HalolabCaller caller, Stream **stream);

#endif
