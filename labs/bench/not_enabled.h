// For an experiment: the answer's peer copies run without peer access having been enabled.
#define cudaDeviceEnablePeerAccess(...)                                                            \
    ((void)sizeof(cudaDeviceEnablePeerAccess(__VA_ARGS__)), cudaSuccess)
#define cudaDeviceDisablePeerAccess(...)                                                           \
    ((void)sizeof(cudaDeviceDisablePeerAccess(__VA_ARGS__)), cudaSuccess)
