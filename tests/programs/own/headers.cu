// Checks the types that our driver declares for itself against the toolkit's headers.
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstring>

#define CUDA_MAJOR (CUDART_VERSION / 1000)
namespace ours {
#include "cuda/driver/graph_types.h"
}

#define X(code, name, text) static_assert(CUDA_MAJOR < 13 || (int)ours::cuda##name == (int)NAMED(name), #name);
#if CUDA_MAJOR < 13
#define NAMED(name) 0
#else
#define NAMED(name) cuda##name
#endif
#include "cuda/driver/errors.inc"

#define SAME_SIZE(Ours, Theirs) static_assert(sizeof(ours::Ours) == sizeof(Theirs), #Ours)
#define SAME_PLACE(Ours, field, Theirs, their_field) \
    static_assert(offsetof(ours::Ours, field) == offsetof(Theirs, their_field), #field)
#define SAME_FIELD(Ours, Theirs, field) SAME_PLACE(Ours, field, Theirs, field)
#define SAME_VALUE(own, theirs) static_assert((int)ours::own == (int)theirs, #own)

SAME_SIZE(Dim3, dim3);
SAME_SIZE(CudaExtent, cudaExtent);
SAME_SIZE(CudaPitchedPtr, cudaPitchedPtr);
SAME_SIZE(CudaMemcpy3DParms, cudaMemcpy3DParms);
SAME_SIZE(CudaChannelFormatDesc, cudaChannelFormatDesc);
SAME_SIZE(CudaLaunchAttribute, cudaLaunchAttribute);
SAME_SIZE(CudaLaunchConfig, cudaLaunchConfig_t);
SAME_SIZE(CudaKernelNodeParams, cudaKernelNodeParams);
SAME_SIZE(CudaMemsetParams, cudaMemsetParams);
SAME_SIZE(CudaMemAllocNodeParams, cudaMemAllocNodeParams);
SAME_SIZE(CudaGraphNodeParams, cudaGraphNodeParams);
SAME_SIZE(CudaGraphEdgeData, cudaGraphEdgeData);
SAME_SIZE(CudaGraphExecUpdateResultInfo, cudaGraphExecUpdateResultInfo);
SAME_SIZE(CudaGraphInstantiateParams, cudaGraphInstantiateParams);
SAME_FIELD(CudaGraphNodeParams, cudaGraphNodeParams, memcpy.copyParams);
SAME_VALUE(NODE_EVENT_RECORD, cudaGraphNodeTypeEventRecord);
SAME_VALUE(NODE_MEM_FREE, cudaGraphNodeTypeMemFree);
SAME_FIELD(CudaMemcpy3DParms, cudaMemcpy3DParms, kind);
SAME_FIELD(CudaPointerAttributes, cudaPointerAttributes, hostPointer);
SAME_FIELD(CudaTextureDesc, cudaTextureDesc, normalizedCoords);
SAME_FIELD(CudaTextureDesc, cudaTextureDesc, seamlessCubemap);
SAME_FIELD(CudaFuncAttributes, cudaFuncAttributes, preferredShmemCarveout);
SAME_FIELD(CudaLaunchAttribute, cudaLaunchAttribute, val);
SAME_PLACE(CudaResourceDesc, width, cudaResourceDesc, res.linear.sizeInBytes);
SAME_PLACE(CudaResourceDesc, pitchInBytes, cudaResourceDesc, res.pitch2D.pitchInBytes);
SAME_SIZE(CudaMemAccessDesc, cudaMemAccessDesc);
SAME_SIZE(CudaLaunchAttributeValue, cudaLaunchAttributeValue);
SAME_SIZE(CudaAccessPolicyWindow, cudaAccessPolicyWindow);
SAME_SIZE(CudaMemPoolProps, cudaMemPoolProps);
SAME_FIELD(CudaMemPoolProps, cudaMemPoolProps, maxSize);
SAME_VALUE(POOL_USED_HIGH, cudaMemPoolAttrUsedMemHigh);
SAME_VALUE(MEMCPY_DEFAULT, cudaMemcpyDefault);
SAME_VALUE(MEMORY_MANAGED, cudaMemoryTypeManaged);
SAME_VALUE(CHANNEL_FLOAT, cudaChannelFormatKindFloat);
SAME_VALUE(RESOURCE_PITCHED, cudaResourceTypePitch2D);
SAME_VALUE(ATTRIBUTE_MAX_DYNAMIC_SHARED, cudaFuncAttributeMaxDynamicSharedMemorySize);
SAME_VALUE(LAUNCH_COOPERATIVE, cudaLaunchAttributeCooperative);
SAME_VALUE(LAUNCH_CLUSTER, cudaLaunchAttributeClusterDimension);
SAME_VALUE(LIMIT_HEAP, cudaLimitMallocHeapSize);

int main() {
    struct {
        cudaDeviceProp properties;
        char after[64];
    } found;
    memset(&found, 1, sizeof found);
    cudaGetDeviceProperties(&found.properties, 0);
    if (found.after[0] != 1)
        puts("the properties are too long");
    // A field that is out of place differs from its attribute.
#define FIELD(type, name, attribute, value) { \
        int other = 0; \
        static_assert(sizeof(type) == sizeof found.properties.name, #name); \
        if (attribute && (cudaDeviceGetAttribute(&other, (cudaDeviceAttr)attribute, 0) || other != (int)found.properties.name)) \
            puts(#name); \
    }
#if CUDA_MAJOR < 13
#define OLD_FIELD FIELD
#else
#define OLD_FIELD(type, name, attribute, value)
#endif
#define ZEROS(name, count)
#include "cuda/driver/properties.inc"
    printf("%s %d.%d with %d SMs\n", found.properties.name, found.properties.major, found.properties.minor,
           found.properties.multiProcessorCount);
}
