/* The calls of the CUDA runtime that do their work here; unsupported.inc lists the others.
 * The project builds with no toolkit, so it declares them itself. tests/programs/own/headers.cu
 * holds the types and the codes against NVIDIA's headers. An enum of theirs is an int here. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef enum {
#define X(code, name, text) cuda##name = (code),
#include "cuda/cudart/errors.inc"
#undef X
} Status;

typedef struct Stream Stream;
typedef struct Event Event;
typedef struct TexelArray TexelArray;

typedef struct {
    unsigned x, y, z;
} Dim3;

/* Also a position. */
typedef struct {
    size_t width, height, depth;
} Extent;

typedef struct {
    void *ptr;
    size_t pitch, xsize, ysize;
} PitchedPointer;

enum { HOST_TO_HOST, HOST_TO_DEVICE, DEVICE_TO_HOST, DEVICE_TO_DEVICE, ANY_DIRECTION };

typedef struct {
    TexelArray *srcArray;
    Extent srcPos;
    PitchedPointer srcPtr;
    TexelArray *dstArray;
    Extent dstPos;
    PitchedPointer dstPtr;
    Extent extent;
    int kind;
} Copy3D;

enum { MEMORY_UNREGISTERED, MEMORY_HOST, MEMORY_DEVICE, MEMORY_MANAGED };

typedef struct {
    int type, device;
    void *devicePointer, *hostPointer;
} PointerAttributes;

enum { LOCATION_DEVICE = 1, LOCATION_HOST = 2, CPU_DEVICE = -1 };

typedef struct {
    int type, id;
} MemoryLocation;

enum { CHANNEL_SIGNED, CHANNEL_UNSIGNED, CHANNEL_FLOAT };

typedef struct {
    int x, y, z, w, f;
} ChannelFormat;

enum { RESOURCE_ARRAY, RESOURCE_MIPMAPS, RESOURCE_LINEAR, RESOURCE_PITCHED };

typedef struct {
    int resType;
    void *data; /* a TexelArray, or device memory, which the rest describes */
    ChannelFormat desc;
    size_t width; /* of linear memory, in bytes */
    size_t height, pitchInBytes;
} Resource;

typedef struct {
    int addressMode[3], filterMode, readMode, sRGB;
    float borderColor[4];
    int normalizedCoords;
    unsigned maxAnisotropy;
    int mipmapFilterMode;
    float mipmapLevelBias, minMipmapLevelClamp, maxMipmapLevelClamp;
    int disableTrilinearOptimization, seamlessCubemap;
} Sampling;

enum { MOST_DYNAMIC_SHARED = 8, SHARED_CARVEOUT = 9 };

typedef struct {
    size_t sharedSizeBytes, constSizeBytes, localSizeBytes;
    int maxThreadsPerBlock, numRegs, ptxVersion, binaryVersion, cacheModeCA;
    int maxDynamicSharedSizeBytes, preferredShmemCarveout;
    int of_clusters[6], reserved[16];
} FunctionAttributes;

enum { LAUNCH_COOPERATIVE = 2, LAUNCH_CLUSTER = 4, LAUNCH_EVENT = 7, LAUNCH_BEGUN_EVENT = 12 };

typedef struct {
    int id;
    union {
        int cooperative;
        Dim3 clusterDim;
        uint64_t pad[8];
    } val;
} LaunchAttribute;

typedef struct {
    Dim3 gridDim, blockDim;
    size_t dynamicSmemBytes;
    Stream *stream;
    LaunchAttribute *attrs;
    unsigned numAttrs;
} LaunchConfig;

enum { LIMIT_STACK, LIMIT_PRINTF, LIMIT_HEAP, LIMIT_FETCH = 5, LIMIT_COUNT = 7 };

/* What a program hands to __cudaRegisterFatBinary. */
typedef struct {
    int magic, version;
    const void *data;
    const void *const *filename_or_fatbins; /* in version 2, the objects that were linked */
} FatbinWrapper;

#pragma GCC visibility push(default)
/* NOLINTBEGIN(bugprone-reserved-identifier): nvcc's code calls them so */

/* runtime.c */
Status cudaGetLastError(void);
Status cudaPeekAtLastError(void);
const char *cudaGetErrorName(Status status);
const char *cudaGetErrorString(Status status);

/* devices.c */
Status cudaGetDeviceCount(int *count);
Status cudaGetDevice(int *device);
Status cudaSetDevice(int device);
Status cudaInitDevice(int device, unsigned device_flags, unsigned flags);
Status cudaChooseDevice(int *device, const void *properties);
Status cudaSetDeviceFlags(unsigned flags);
Status cudaGetDeviceFlags(unsigned *flags);
Status cudaDeviceReset(void);
Status cudaDeviceGetAttribute(int *value, int attribute, int device);
Status cudaDeviceGetPCIBusId(char *text, int size, int device);
Status cudaDeviceSetLimit(int limit, size_t value);
Status cudaDeviceGetLimit(size_t *value, int limit);
Status cudaDeviceSetCacheConfig(int preference);
Status cudaDeviceGetCacheConfig(int *preference);
Status cudaDeviceSetSharedMemConfig(int preference);
Status cudaDeviceGetSharedMemConfig(int *preference);
Status cudaDeviceCanAccessPeer(int *can, int device, int peer);
Status cudaRuntimeGetVersion(int *version);
Status cudaDriverGetVersion(int *version);
Status cudaProfilerStart(void);
Status cudaProfilerStop(void);

/* modules.c */
void **__cudaRegisterFatBinary(void *wrapper);
void __cudaRegisterFatBinaryEnd(void **binary);
void __cudaUnregisterFatBinary(void **binary);
void __cudaRegisterFunction(void **binary, const char *host, const char *device, const char *name,
                            int thread_limit, void *thread, void *block, void *threads,
                            void *blocks, const int *warp_size);
void __cudaRegisterVar(void **binary, const char *host, const char *device, const char *name,
                       int is_extern, size_t size, int is_constant, int is_global);
void __cudaRegisterManagedVar(void **binary, void **host, const char *device, const char *name,
                              int is_extern, size_t size, int is_constant, int is_global);
char __cudaInitModule(void **binary);
Status cudaGetSymbolAddress(void **address, const void *symbol);
Status cudaGetSymbolSize(size_t *size, const void *symbol);

/* functions.c */
Status __cudaGetKernel(const void **kernel, const void *function);
Status cudaGetKernel(const void **kernel, const void *function);
Status cudaFuncGetName(const char **name, const void *function);
Status cudaFuncGetAttributes(FunctionAttributes *attributes, const void *function);
Status cudaFuncSetAttribute(const void *function, int attribute, int value);
Status cudaFuncSetCacheConfig(const void *function, int preference);
Status cudaFuncSetSharedMemConfig(const void *function, int preference);
Status cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, const void *function, int threads,
                                                     size_t shared_bytes);
Status cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *blocks, const void *function,
                                                              int threads, size_t shared_bytes,
                                                              unsigned flags);
Status cudaOccupancyAvailableDynamicSMemPerBlock(size_t *bytes, const void *function, int blocks,
                                                 int threads);

/* launches.c */
unsigned __cudaPushCallConfiguration(Dim3 blocks, Dim3 threads, size_t shared_bytes,
                                     Stream *stream);
Status __cudaPopCallConfiguration(Dim3 *blocks, Dim3 *threads, size_t *shared_bytes, void *stream);
Status __cudaLaunchKernel(const void *function, Dim3 blocks, Dim3 threads, void **arguments,
                          size_t shared_bytes, Stream *stream);
Status cudaLaunchKernel(const void *function, Dim3 blocks, Dim3 threads, void **arguments,
                        size_t shared_bytes, Stream *stream);
Status cudaLaunchCooperativeKernel(const void *function, Dim3 blocks, Dim3 threads,
                                   void **arguments, size_t shared_bytes, Stream *stream);
Status cudaLaunchKernelExC(const LaunchConfig *config, const void *function, void **arguments);

/* regions.c */
Status cudaMalloc(void **pointer, size_t size);
Status cudaMallocAsync(void **pointer, size_t size, Stream *stream);
Status cudaMallocPitch(void **pointer, size_t *pitch, size_t width, size_t height);
Status cudaMalloc3D(PitchedPointer *pointer, Extent extent);
Status cudaMallocManaged(void **pointer, size_t size, unsigned flags);
Status cudaMallocHost(void **pointer, size_t size);
Status cudaHostAlloc(void **pointer, size_t size, unsigned flags);
Status cudaHostRegister(void *pointer, size_t size, unsigned flags);
Status cudaFree(void *pointer);
Status cudaFreeAsync(void *pointer, Stream *stream);
Status cudaFreeHost(void *pointer);
Status cudaHostUnregister(void *pointer);
Status cudaHostGetDevicePointer(void **device_pointer, void *pointer, unsigned flags);
Status cudaHostGetFlags(unsigned *flags, void *pointer);
Status cudaPointerGetAttributes(PointerAttributes *attributes, const void *pointer);
Status cudaMemGetInfo(size_t *free_bytes, size_t *total_bytes);
Status cudaStreamAttachMemAsync(Stream *stream, void *pointer, size_t size, unsigned flags);

/* copies.c */
Status cudaMemcpy(void *to, const void *from, size_t size, int direction);
Status cudaMemcpyAsync(void *to, const void *from, size_t size, int direction, Stream *stream);
Status cudaMemcpyPeer(void *to, int to_device, const void *from, int from_device, size_t size);
Status cudaMemcpyPeerAsync(void *to, int to_device, const void *from, int from_device, size_t size,
                           Stream *stream);
Status cudaMemcpy2D(void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width,
                    size_t height, int direction);
Status cudaMemcpy2DAsync(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                         size_t width, size_t height, int direction, Stream *stream);
Status cudaMemcpy3D(const Copy3D *copy);
Status cudaMemcpy3DAsync(const Copy3D *copy, Stream *stream);
Status cudaMemcpyToSymbol(const void *symbol, const void *from, size_t size, size_t offset,
                          int direction);
Status cudaMemcpyToSymbolAsync(const void *symbol, const void *from, size_t size, size_t offset,
                               int direction, Stream *stream);
Status cudaMemcpyFromSymbol(void *to, const void *symbol, size_t size, size_t offset,
                            int direction);
Status cudaMemcpyFromSymbolAsync(void *to, const void *symbol, size_t size, size_t offset,
                                 int direction, Stream *stream);
Status cudaMemcpy2DToArray(TexelArray *to, size_t x, size_t y, const void *from, size_t pitch,
                           size_t width, size_t height, int direction);
Status cudaMemcpy2DToArrayAsync(TexelArray *to, size_t x, size_t y, const void *from, size_t pitch,
                                size_t width, size_t height, int direction, Stream *stream);
Status cudaMemcpy2DFromArray(void *to, size_t pitch, const TexelArray *from, size_t x, size_t y,
                             size_t width, size_t height, int direction);
Status cudaMemcpy2DFromArrayAsync(void *to, size_t pitch, const TexelArray *from, size_t x,
                                  size_t y, size_t width, size_t height, int direction,
                                  Stream *stream);
Status cudaMemcpy2DArrayToArray(TexelArray *to, size_t to_x, size_t to_y, const TexelArray *from,
                                size_t from_x, size_t from_y, size_t width, size_t height,
                                int direction);
Status cudaMemcpyToArray(TexelArray *to, size_t x, size_t y, const void *from, size_t size,
                         int direction);
Status cudaMemcpyToArrayAsync(TexelArray *to, size_t x, size_t y, const void *from, size_t size,
                              int direction, Stream *stream);
Status cudaMemcpyFromArray(void *to, const TexelArray *from, size_t x, size_t y, size_t size,
                           int direction);
Status cudaMemcpyFromArrayAsync(void *to, const TexelArray *from, size_t x, size_t y, size_t size,
                                int direction, Stream *stream);
Status cudaMemset(void *to, int value, size_t size);
Status cudaMemsetAsync(void *to, int value, size_t size, Stream *stream);
Status cudaMemset2D(void *to, size_t pitch, int value, size_t width, size_t height);
Status cudaMemset2DAsync(void *to, size_t pitch, int value, size_t width, size_t height,
                         Stream *stream);
Status cudaMemset3D(PitchedPointer to, int value, Extent extent);
Status cudaMemset3DAsync(PitchedPointer to, int value, Extent extent, Stream *stream);

/* streams.c */
Status cudaDeviceSynchronize(void);
Status cudaDeviceGetStreamPriorityRange(int *least, int *greatest);
Status cudaStreamCreate(Stream **stream);
Status cudaStreamCreateWithFlags(Stream **stream, unsigned flags);
Status cudaStreamCreateWithPriority(Stream **stream, unsigned flags, int priority);
Status cudaStreamDestroy(Stream *stream);
Status cudaStreamSynchronize(Stream *stream);
Status cudaStreamQuery(Stream *stream);
Status cudaStreamGetFlags(Stream *stream, unsigned *flags);
Status cudaStreamGetPriority(Stream *stream, int *priority);
Status cudaStreamGetId(Stream *stream, unsigned long long *id);
Status cudaStreamGetDevice(Stream *stream, int *device);
Status cudaStreamIsCapturing(Stream *stream, int *state);
Status cudaStreamWaitEvent(Stream *stream, Event *event, unsigned flags);
Status cudaStreamAddCallback(Stream *stream, void (*call)(Stream *, Status, void *), void *data,
                             unsigned flags);
Status cudaLaunchHostFunc(Stream *stream, void (*call)(void *), void *data);
Status cudaEventCreate(Event **event);
Status cudaEventCreateWithFlags(Event **event, unsigned flags);
Status cudaEventDestroy(Event *event);
Status cudaEventRecord(Event *event, Stream *stream);
Status cudaEventRecordWithFlags(Event *event, Stream *stream, unsigned flags);
Status cudaEventSynchronize(Event *event);
Status cudaEventQuery(Event *event);
Status cudaEventElapsedTime(float *milliseconds, Event *start, Event *end);

/* textures.c */
ChannelFormat cudaCreateChannelDesc(int x, int y, int z, int w, int kind);
Status cudaMallocArray(TexelArray **array, const ChannelFormat *format, size_t width, size_t height,
                       unsigned flags);
Status cudaMalloc3DArray(TexelArray **array, const ChannelFormat *format, Extent extent,
                         unsigned flags);
Status cudaFreeArray(TexelArray *array);
Status cudaGetChannelDesc(ChannelFormat *format, const TexelArray *array);
Status cudaArrayGetInfo(ChannelFormat *format, Extent *extent, unsigned *flags, TexelArray *array);
Status cudaCreateTextureObject(unsigned long long *texture, const Resource *resource,
                               const Sampling *sampling, const void *view);
Status cudaDestroyTextureObject(unsigned long long texture);
Status cudaGetTextureObjectResourceDesc(Resource *resource, unsigned long long texture);
Status cudaGetTextureObjectTextureDesc(Sampling *sampling, unsigned long long texture);

/* cuda12.c and cuda13.c: each library has one of them. */
Status cudaGetDeviceProperties(void *properties, int device);
#if CUDA_MAJOR == 12
Status cudaGetDeviceProperties_v2(void *properties, int device);
Status cudaEventElapsedTime_v2(float *milliseconds, Event *start, Event *end);
Status cudaMemAdvise(const void *pointer, size_t size, int advice, int device);
Status cudaMemAdvise_v2(const void *pointer, size_t size, int advice, MemoryLocation location);
Status cudaMemPrefetchAsync(const void *pointer, size_t size, int device, Stream *stream);
Status cudaMemPrefetchAsync_v2(const void *pointer, size_t size, MemoryLocation location,
                               unsigned flags, Stream *stream);
Status cudaThreadSynchronize(void);
Status cudaThreadExit(void);
Status cudaThreadSetLimit(int limit, size_t value);
Status cudaThreadGetLimit(size_t *value, int limit);
Status cudaThreadSetCacheConfig(int preference);
Status cudaThreadGetCacheConfig(int *preference);
#else
Status cudaMemAdvise(const void *pointer, size_t size, int advice, MemoryLocation location);
Status cudaMemPrefetchAsync(const void *pointer, size_t size, MemoryLocation location,
                            unsigned flags, Stream *stream);
#endif

/* NOLINTEND(bugprone-reserved-identifier) */
#pragma GCC visibility pop
