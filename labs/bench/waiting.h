// For an experiment: the host waits for each copy that the answer enqueues, and so for one GPU
// before it turns to the next.
#define cudaMemcpyAsync(...) (cudaMemcpyAsync(__VA_ARGS__) ?: cudaDeviceSynchronize())
