// The properties and attributes that every H100 80GB HBM3 shares. Left out are those that identify
// the card or depend on its host, such as pageableMemoryAccess and GPUDirect.
#include "../conformance.h"

#define ATTRIBUTE(attribute) show_attribute(#attribute, attribute)
#define PROPERTY(field) printf("%s = %lld\n", #field, (long long)properties.field)
#define BOTH(field, attribute)                                                                     \
    PROPERTY(field);                                                                               \
    ATTRIBUTE(attribute)

static void show_attribute(const char *name, cudaDeviceAttr attribute) {
    int value;
    cudaError_t result = cudaDeviceGetAttribute(&value, attribute, 0);
    if (result == cudaSuccess)
        printf("%s = %d\n", name, value);
    else
        show_result(name, result);
}

int main(void) {
    cudaDeviceProp properties;
    SHOW(cudaGetDeviceProperties(&properties, 0));
    printf("name = %s\n", properties.name);
    SHOW_VALUE(properties.totalGlobalMem > 78ull << 30 && properties.totalGlobalMem <= 80ull << 30);
    BOTH(sharedMemPerBlock, cudaDevAttrMaxSharedMemoryPerBlock);
    BOTH(sharedMemPerBlockOptin, cudaDevAttrMaxSharedMemoryPerBlockOptin);
    BOTH(sharedMemPerMultiprocessor, cudaDevAttrMaxSharedMemoryPerMultiprocessor);
    BOTH(reservedSharedMemPerBlock, cudaDevAttrReservedSharedMemoryPerBlock);
    BOTH(regsPerBlock, cudaDevAttrMaxRegistersPerBlock);
    BOTH(regsPerMultiprocessor, cudaDevAttrMaxRegistersPerMultiprocessor);
    BOTH(warpSize, cudaDevAttrWarpSize);
    BOTH(maxThreadsPerBlock, cudaDevAttrMaxThreadsPerBlock);
    BOTH(maxThreadsPerMultiProcessor, cudaDevAttrMaxThreadsPerMultiProcessor);
    BOTH(maxBlocksPerMultiProcessor, cudaDevAttrMaxBlocksPerMultiprocessor);
    BOTH(maxThreadsDim[0], cudaDevAttrMaxBlockDimX);
    BOTH(maxThreadsDim[1], cudaDevAttrMaxBlockDimY);
    BOTH(maxThreadsDim[2], cudaDevAttrMaxBlockDimZ);
    BOTH(maxGridSize[0], cudaDevAttrMaxGridDimX);
    BOTH(maxGridSize[1], cudaDevAttrMaxGridDimY);
    BOTH(maxGridSize[2], cudaDevAttrMaxGridDimZ);
    BOTH(major, cudaDevAttrComputeCapabilityMajor);
    BOTH(minor, cudaDevAttrComputeCapabilityMinor);
    BOTH(multiProcessorCount, cudaDevAttrMultiProcessorCount);
    BOTH(totalConstMem, cudaDevAttrTotalConstantMemory);
    BOTH(memPitch, cudaDevAttrMaxPitch);
    BOTH(memoryBusWidth, cudaDevAttrGlobalMemoryBusWidth);
    BOTH(l2CacheSize, cudaDevAttrL2CacheSize);
    BOTH(persistingL2CacheMaxSize, cudaDevAttrMaxPersistingL2CacheSize);
    BOTH(accessPolicyMaxWindowSize, cudaDevAttrMaxAccessPolicyWindowSize);
    BOTH(textureAlignment, cudaDevAttrTextureAlignment);
    BOTH(texturePitchAlignment, cudaDevAttrTexturePitchAlignment);
    BOTH(surfaceAlignment, cudaDevAttrSurfaceAlignment);
    BOTH(maxTexture1D, cudaDevAttrMaxTexture1DWidth);
    BOTH(maxTexture1DMipmap, cudaDevAttrMaxTexture1DMipmappedWidth);
    BOTH(maxTextureCubemap, cudaDevAttrMaxTextureCubemapWidth);
    BOTH(maxSurface1D, cudaDevAttrMaxSurface1DWidth);
    BOTH(maxSurfaceCubemap, cudaDevAttrMaxSurfaceCubemapWidth);
    BOTH(integrated, cudaDevAttrIntegrated);
    BOTH(canMapHostMemory, cudaDevAttrCanMapHostMemory);
    BOTH(concurrentKernels, cudaDevAttrConcurrentKernels);
    BOTH(ECCEnabled, cudaDevAttrEccEnabled);
    BOTH(tccDriver, cudaDevAttrTccDriver);
    BOTH(asyncEngineCount, cudaDevAttrAsyncEngineCount);
    BOTH(unifiedAddressing, cudaDevAttrUnifiedAddressing);
    BOTH(streamPrioritiesSupported, cudaDevAttrStreamPrioritiesSupported);
    BOTH(globalL1CacheSupported, cudaDevAttrGlobalL1CacheSupported);
    BOTH(localL1CacheSupported, cudaDevAttrLocalL1CacheSupported);
    BOTH(managedMemory, cudaDevAttrManagedMemory);
    BOTH(concurrentManagedAccess, cudaDevAttrConcurrentManagedAccess);
    BOTH(directManagedMemAccessFromHost, cudaDevAttrDirectManagedMemAccessFromHost);
    BOTH(pageableMemoryAccessUsesHostPageTables, cudaDevAttrPageableMemoryAccessUsesHostPageTables);
    BOTH(isMultiGpuBoard, cudaDevAttrIsMultiGpuBoard);
    BOTH(hostNativeAtomicSupported, cudaDevAttrHostNativeAtomicSupported);
    BOTH(computePreemptionSupported, cudaDevAttrComputePreemptionSupported);
    BOTH(canUseHostPointerForRegisteredMem, cudaDevAttrCanUseHostPointerForRegisteredMem);
    BOTH(cooperativeLaunch, cudaDevAttrCooperativeLaunch);
    BOTH(clusterLaunch, cudaDevAttrClusterLaunch);
    BOTH(hostRegisterSupported, cudaDevAttrHostRegisterSupported);
    BOTH(memoryPoolsSupported, cudaDevAttrMemoryPoolsSupported);
    BOTH(sparseCudaArraySupported, cudaDevAttrSparseCudaArraySupported);
    BOTH(deferredMappingCudaArraySupported, cudaDevAttrDeferredMappingCudaArraySupported);
    BOTH(timelineSemaphoreInteropSupported, cudaDevAttrTimelineSemaphoreInteropSupported);
    BOTH(ipcEventSupported, cudaDevAttrIpcEventSupport);
    PROPERTY(unifiedFunctionPointers);

    section("attributes whose properties CUDA 13 dropped");
    ATTRIBUTE(cudaDevAttrClockRate);
    ATTRIBUTE(cudaDevAttrMemoryClockRate);
    ATTRIBUTE(cudaDevAttrGpuOverlap);
    ATTRIBUTE(cudaDevAttrKernelExecTimeout);
    ATTRIBUTE(cudaDevAttrComputeMode);
    ATTRIBUTE(cudaDevAttrSingleToDoublePrecisionPerfRatio);

    int value;
    section("wrong uses");
    SHOW(cudaGetDeviceProperties(&properties, 1));
    SHOW(cudaGetDeviceProperties(&properties, -1));
    SHOW(cudaDeviceGetAttribute(&value, cudaDevAttrWarpSize, 1));
    SHOW(cudaDeviceGetAttribute(&value, (cudaDeviceAttr)0, 0));
    SHOW(cudaDeviceGetAttribute(&value, (cudaDeviceAttr)9999, 0));
    SHOW(cudaDeviceGetAttribute(NULL, cudaDevAttrWarpSize, 0));
    SHOW(cudaGetDeviceProperties(NULL, 0));
}
