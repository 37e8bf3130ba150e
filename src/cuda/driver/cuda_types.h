/* The types and constants of the CUDA runtime API, with NVIDIA's layout and field names. The
 * project builds with no toolkit, so it declares them itself, and tests/programs/own/headers.cu
 * checks them against NVIDIA's headers. A field whose type is an enum of NVIDIA's is an int here.
 */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef enum {
#define X(code, name, text) cuda##name = (code),
#include "cuda/driver/errors.inc"
#undef X
} CudaError;

typedef struct CudaStream CudaStream;
typedef struct CudaEvent CudaEvent;
typedef struct CudaArray CudaArray;
typedef struct CudaMemPool CudaMemPool;

typedef struct {
    unsigned x, y, z;
} Dim3;

/* Stands for cudaExtent and for cudaPos. */
typedef struct {
    size_t width, height, depth;
} CudaExtent;

typedef struct {
    void *ptr;
    size_t pitch, xsize, ysize;
} CudaPitchedPtr;

/* cudaMemcpyKind. Bit 0 says that the destination is on the device, and bit 1 the source. */
enum { HOST_TO_HOST, HOST_TO_DEVICE, DEVICE_TO_HOST, DEVICE_TO_DEVICE, MEMCPY_DEFAULT };

typedef struct {
    CudaArray *srcArray;
    CudaExtent srcPos;
    CudaPitchedPtr srcPtr;
    CudaArray *dstArray;
    CudaExtent dstPos;
    CudaPitchedPtr dstPtr;
    CudaExtent extent;
    int kind;
} CudaMemcpy3DParms;

enum { MEMORY_UNREGISTERED, MEMORY_HOST, MEMORY_DEVICE, MEMORY_MANAGED };

typedef struct {
    int type, device;
    void *devicePointer, *hostPointer;
} CudaPointerAttributes;

enum { LOCATION_DEVICE = 1, LOCATION_HOST = 2, CPU_DEVICE = -1 };

typedef struct {
    int type, id;
} CudaMemLocation;

enum { ALLOCATION_PINNED = 1 };

typedef struct {
    int allocType, handleTypes;
    CudaMemLocation location;
    void *win32SecurityAttributes;
    size_t maxSize;
    unsigned char reserved[56];
} CudaMemPoolProps;

typedef struct {
    CudaMemLocation location;
    int flags;
} CudaMemAccessDesc;

/* cudaMemPoolAttr. It starts with three policies of reuse, which are ints. */
enum {
    POOL_FIRST_POLICY = 1,
    POOL_RELEASE_THRESHOLD = 4,
    POOL_RESERVED,
    POOL_RESERVED_HIGH,
    POOL_USED,
    POOL_USED_HIGH,
    POOL_ATTRIBUTES
};

enum { CHANNEL_SIGNED, CHANNEL_UNSIGNED, CHANNEL_FLOAT };

typedef struct {
    int x, y, z, w, f;
} CudaChannelFormatDesc;

enum { RESOURCE_ARRAY, RESOURCE_MIPMAPS, RESOURCE_LINEAR, RESOURCE_PITCHED };

typedef struct {
    int resType;
    void *data; /* a CudaArray, or device memory that the fields below describe */
    CudaChannelFormatDesc desc;
    size_t width; /* in bytes for linear memory, and in texels for pitched memory */
    size_t height, pitchInBytes;
} CudaResourceDesc;

typedef struct {
    int addressMode[3], filterMode, readMode, sRGB;
    float borderColor[4];
    int normalizedCoords;
    unsigned maxAnisotropy;
    int mipmapFilterMode;
    float mipmapLevelBias, minMipmapLevelClamp, maxMipmapLevelClamp;
    int disableTrilinearOptimization, seamlessCubemap;
} CudaTextureDesc;

enum { ATTRIBUTE_MAX_DYNAMIC_SHARED = 8, ATTRIBUTE_SHARED_CARVEOUT = 9 };

typedef struct {
    size_t sharedSizeBytes, constSizeBytes, localSizeBytes;
    int maxThreadsPerBlock, numRegs, ptxVersion, binaryVersion, cacheModeCA;
    int maxDynamicSharedSizeBytes, preferredShmemCarveout;
    int cluster_fields[6], reserved[16];
} CudaFuncAttributes;

enum {
    LAUNCH_WINDOW = 1,
    LAUNCH_COOPERATIVE,
    LAUNCH_SYNC_POLICY,
    LAUNCH_CLUSTER,
    LAUNCH_EVENT = 7,
    LAUNCH_PRIORITY,
    LAUNCH_BEGUN_EVENT = 12
};

typedef struct {
    void *base_ptr;
    size_t num_bytes;
    float hitRatio;
    int hitProp, missProp;
} CudaAccessPolicyWindow;

typedef union {
    CudaAccessPolicyWindow accessPolicyWindow;
    int cooperative, syncPolicy, priority;
    Dim3 clusterDim;
    uint64_t pad[8];
} CudaLaunchAttributeValue;

typedef struct {
    int id;
    CudaLaunchAttributeValue val;
} CudaLaunchAttribute;

typedef struct {
    Dim3 gridDim, blockDim;
    size_t dynamicSmemBytes;
    CudaStream *stream;
    CudaLaunchAttribute *attrs;
    unsigned numAttrs;
} CudaLaunchConfig;

/* cudaLimit */
enum {
    LIMIT_STACK,
    LIMIT_PRINTF,
    LIMIT_HEAP,
    LIMIT_SYNC_DEPTH,
    LIMIT_PENDING_LAUNCHES,
    LIMIT_L2_FETCH,
    LIMIT_PERSISTING_L2,
    LIMIT_COUNT
};

/* What a program hands to __cudaRegisterFatBinary. */
typedef struct {
    int magic, version;
    const void *data;
    const void *const *filename_or_fatbins; /* in version 2, those of the linked objects */
} FatbinWrapper;
