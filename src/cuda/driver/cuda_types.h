/* The calls of the CUDA runtime that do their work here; unsupported.inc lists the others.
 * The project builds with no toolkit, so it declares them itself. tests/programs/own/headers.cu
 * holds the types and the codes against NVIDIA's headers. An enum of theirs is an int here. */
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

typedef struct {
    unsigned x, y, z;
} Dim3;

/* Also a position. */
typedef struct {
    size_t width, height, depth;
} CudaExtent;

typedef struct {
    void *ptr;
    size_t pitch, xsize, ysize;
} CudaPitchedPtr;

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

enum { CHANNEL_SIGNED, CHANNEL_UNSIGNED, CHANNEL_FLOAT };

typedef struct {
    int x, y, z, w, f;
} CudaChannelFormatDesc;

enum { RESOURCE_ARRAY, RESOURCE_MIPMAPS, RESOURCE_LINEAR, RESOURCE_PITCHED };

typedef struct {
    int resType;
    void *data; /* a CudaArray, or device memory, which the rest describes */
    CudaChannelFormatDesc desc;
    size_t width; /* of linear memory, in bytes */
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
    int of_clusters[6], reserved[16];
} CudaFuncAttributes;

enum { LAUNCH_COOPERATIVE = 2, LAUNCH_CLUSTER = 4, LAUNCH_EVENT = 7, LAUNCH_BEGUN_EVENT = 12 };

typedef struct {
    int id;
    union {
        int cooperative;
        Dim3 clusterDim;
        uint64_t pad[8];
    } val;
} CudaLaunchAttribute;

typedef struct {
    Dim3 gridDim, blockDim;
    size_t dynamicSmemBytes;
    CudaStream *stream;
    CudaLaunchAttribute *attrs;
    unsigned numAttrs;
} CudaLaunchConfig;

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
CudaError cudaGetLastError(void);
CudaError cudaPeekAtLastError(void);
const char *cudaGetErrorName(CudaError status);
const char *cudaGetErrorString(CudaError status);

/* devices.c */
CudaError cudaGetDeviceCount(int *count);
CudaError cudaGetDevice(int *device);
CudaError cudaSetDevice(int device);
CudaError cudaInitDevice(int device, unsigned device_flags, unsigned flags);
CudaError cudaChooseDevice(int *device, const void *properties);
CudaError cudaSetDeviceFlags(unsigned flags);
CudaError cudaGetDeviceFlags(unsigned *flags);
CudaError cudaDeviceReset(void);
CudaError cudaDeviceGetAttribute(int *value, int attribute, int device);
CudaError cudaDeviceGetPCIBusId(char *text, int size, int device);
CudaError cudaDeviceSetLimit(int limit, size_t value);
CudaError cudaDeviceGetLimit(size_t *value, int limit);
CudaError cudaDeviceSetCacheConfig(int preference);
CudaError cudaDeviceGetCacheConfig(int *preference);
CudaError cudaDeviceSetSharedMemConfig(int preference);
CudaError cudaDeviceGetSharedMemConfig(int *preference);
CudaError cudaDeviceCanAccessPeer(int *can, int device, int peer);
CudaError cudaRuntimeGetVersion(int *version);
CudaError cudaDriverGetVersion(int *version);
CudaError cudaProfilerStart(void);
CudaError cudaProfilerStop(void);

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
CudaError cudaGetSymbolAddress(void **address, const void *symbol);
CudaError cudaGetSymbolSize(size_t *size, const void *symbol);

/* functions.c */
CudaError __cudaGetKernel(const void **kernel, const void *function);
CudaError cudaGetKernel(const void **kernel, const void *function);
CudaError cudaFuncGetName(const char **name, const void *function);
CudaError cudaFuncGetAttributes(CudaFuncAttributes *attributes, const void *function);
CudaError cudaFuncSetAttribute(const void *function, int attribute, int value);
CudaError cudaFuncSetCacheConfig(const void *function, int preference);
CudaError cudaFuncSetSharedMemConfig(const void *function, int preference);
CudaError cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, const void *function,
                                                        int threads, size_t shared_bytes);
CudaError cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *blocks, const void *function,
                                                                 int threads, size_t shared_bytes,
                                                                 unsigned flags);
CudaError cudaOccupancyAvailableDynamicSMemPerBlock(size_t *bytes, const void *function, int blocks,
                                                    int threads);

/* launches.c */
unsigned __cudaPushCallConfiguration(Dim3 blocks, Dim3 threads, size_t shared_bytes,
                                     CudaStream *stream);
CudaError __cudaPopCallConfiguration(Dim3 *blocks, Dim3 *threads, size_t *shared_bytes,
                                     void *stream);
CudaError __cudaLaunchKernel(const void *function, Dim3 blocks, Dim3 threads, void **arguments,
                             size_t shared_bytes, CudaStream *stream);
CudaError cudaLaunchKernel(const void *function, Dim3 blocks, Dim3 threads, void **arguments,
                           size_t shared_bytes, CudaStream *stream);
CudaError cudaLaunchCooperativeKernel(const void *function, Dim3 blocks, Dim3 threads,
                                      void **arguments, size_t shared_bytes, CudaStream *stream);
CudaError cudaLaunchKernelExC(const CudaLaunchConfig *config, const void *function,
                              void **arguments);

/* regions.c */
CudaError cudaMalloc(void **pointer, size_t size);
CudaError cudaMallocAsync(void **pointer, size_t size, CudaStream *stream);
CudaError cudaMallocPitch(void **pointer, size_t *pitch, size_t width, size_t height);
CudaError cudaMalloc3D(CudaPitchedPtr *pointer, CudaExtent extent);
CudaError cudaMallocManaged(void **pointer, size_t size, unsigned flags);
CudaError cudaMallocHost(void **pointer, size_t size);
CudaError cudaHostAlloc(void **pointer, size_t size, unsigned flags);
CudaError cudaHostRegister(void *pointer, size_t size, unsigned flags);
CudaError cudaFree(void *pointer);
CudaError cudaFreeAsync(void *pointer, CudaStream *stream);
CudaError cudaFreeHost(void *pointer);
CudaError cudaHostUnregister(void *pointer);
CudaError cudaHostGetDevicePointer(void **device_pointer, void *pointer, unsigned flags);
CudaError cudaHostGetFlags(unsigned *flags, void *pointer);
CudaError cudaPointerGetAttributes(CudaPointerAttributes *attributes, const void *pointer);
CudaError cudaMemGetInfo(size_t *free_bytes, size_t *total_bytes);
CudaError cudaStreamAttachMemAsync(CudaStream *stream, void *pointer, size_t size, unsigned flags);

/* copies.c */
CudaError cudaMemcpy(void *to, const void *from, size_t size, int direction);
CudaError cudaMemcpyAsync(void *to, const void *from, size_t size, int direction,
                          CudaStream *stream);
CudaError cudaMemcpyPeer(void *to, int to_device, const void *from, int from_device, size_t size);
CudaError cudaMemcpyPeerAsync(void *to, int to_device, const void *from, int from_device,
                              size_t size, CudaStream *stream);
CudaError cudaMemcpy2D(void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width,
                       size_t height, int direction);
CudaError cudaMemcpy2DAsync(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                            size_t width, size_t height, int direction, CudaStream *stream);
CudaError cudaMemcpy3D(const CudaMemcpy3DParms *copy);
CudaError cudaMemcpy3DAsync(const CudaMemcpy3DParms *copy, CudaStream *stream);
CudaError cudaMemcpyToSymbol(const void *symbol, const void *from, size_t size, size_t offset,
                             int direction);
CudaError cudaMemcpyToSymbolAsync(const void *symbol, const void *from, size_t size, size_t offset,
                                  int direction, CudaStream *stream);
CudaError cudaMemcpyFromSymbol(void *to, const void *symbol, size_t size, size_t offset,
                               int direction);
CudaError cudaMemcpyFromSymbolAsync(void *to, const void *symbol, size_t size, size_t offset,
                                    int direction, CudaStream *stream);
CudaError cudaMemcpy2DToArray(CudaArray *to, size_t x, size_t y, const void *from, size_t pitch,
                              size_t width, size_t height, int direction);
CudaError cudaMemcpy2DToArrayAsync(CudaArray *to, size_t x, size_t y, const void *from,
                                   size_t pitch, size_t width, size_t height, int direction,
                                   CudaStream *stream);
CudaError cudaMemcpy2DFromArray(void *to, size_t pitch, const CudaArray *from, size_t x, size_t y,
                                size_t width, size_t height, int direction);
CudaError cudaMemcpy2DFromArrayAsync(void *to, size_t pitch, const CudaArray *from, size_t x,
                                     size_t y, size_t width, size_t height, int direction,
                                     CudaStream *stream);
CudaError cudaMemcpy2DArrayToArray(CudaArray *to, size_t to_x, size_t to_y, const CudaArray *from,
                                   size_t from_x, size_t from_y, size_t width, size_t height,
                                   int direction);
CudaError cudaMemcpyToArray(CudaArray *to, size_t x, size_t y, const void *from, size_t size,
                            int direction);
CudaError cudaMemcpyToArrayAsync(CudaArray *to, size_t x, size_t y, const void *from, size_t size,
                                 int direction, CudaStream *stream);
CudaError cudaMemcpyFromArray(void *to, const CudaArray *from, size_t x, size_t y, size_t size,
                              int direction);
CudaError cudaMemcpyFromArrayAsync(void *to, const CudaArray *from, size_t x, size_t y, size_t size,
                                   int direction, CudaStream *stream);
CudaError cudaMemset(void *to, int value, size_t size);
CudaError cudaMemsetAsync(void *to, int value, size_t size, CudaStream *stream);
CudaError cudaMemset2D(void *to, size_t pitch, int value, size_t width, size_t height);
CudaError cudaMemset2DAsync(void *to, size_t pitch, int value, size_t width, size_t height,
                            CudaStream *stream);
CudaError cudaMemset3D(CudaPitchedPtr to, int value, CudaExtent extent);
CudaError cudaMemset3DAsync(CudaPitchedPtr to, int value, CudaExtent extent, CudaStream *stream);

/* streams.c */
CudaError cudaDeviceSynchronize(void);
CudaError cudaDeviceGetStreamPriorityRange(int *least, int *greatest);
CudaError cudaStreamCreate(CudaStream **stream);
CudaError cudaStreamCreateWithFlags(CudaStream **stream, unsigned flags);
CudaError cudaStreamCreateWithPriority(CudaStream **stream, unsigned flags, int priority);
CudaError cudaStreamDestroy(CudaStream *stream);
CudaError cudaStreamSynchronize(CudaStream *stream);
CudaError cudaStreamQuery(CudaStream *stream);
CudaError cudaStreamGetFlags(CudaStream *stream, unsigned *flags);
CudaError cudaStreamGetPriority(CudaStream *stream, int *priority);
CudaError cudaStreamGetId(CudaStream *stream, unsigned long long *id);
CudaError cudaStreamGetDevice(CudaStream *stream, int *device);
CudaError cudaStreamIsCapturing(CudaStream *stream, int *state);
CudaError cudaStreamWaitEvent(CudaStream *stream, CudaEvent *event, unsigned flags);
CudaError cudaStreamAddCallback(CudaStream *stream, void (*call)(CudaStream *, CudaError, void *),
                                void *data, unsigned flags);
CudaError cudaLaunchHostFunc(CudaStream *stream, void (*call)(void *), void *data);
CudaError cudaEventCreate(CudaEvent **event);
CudaError cudaEventCreateWithFlags(CudaEvent **event, unsigned flags);
CudaError cudaEventDestroy(CudaEvent *event);
CudaError cudaEventRecord(CudaEvent *event, CudaStream *stream);
CudaError cudaEventRecordWithFlags(CudaEvent *event, CudaStream *stream, unsigned flags);
CudaError cudaEventSynchronize(CudaEvent *event);
CudaError cudaEventQuery(CudaEvent *event);
CudaError cudaEventElapsedTime(float *milliseconds, CudaEvent *start, CudaEvent *end);

/* textures.c */
CudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w, int kind);
CudaError cudaMallocArray(CudaArray **array, const CudaChannelFormatDesc *format, size_t width,
                          size_t height, unsigned flags);
CudaError cudaMalloc3DArray(CudaArray **array, const CudaChannelFormatDesc *format,
                            CudaExtent extent, unsigned flags);
CudaError cudaFreeArray(CudaArray *array);
CudaError cudaGetChannelDesc(CudaChannelFormatDesc *format, const CudaArray *array);
CudaError cudaArrayGetInfo(CudaChannelFormatDesc *format, CudaExtent *extent, unsigned *flags,
                           CudaArray *array);
CudaError cudaCreateTextureObject(unsigned long long *texture, const CudaResourceDesc *resource,
                                  const CudaTextureDesc *sampling, const void *view);
CudaError cudaDestroyTextureObject(unsigned long long texture);
CudaError cudaGetTextureObjectResourceDesc(CudaResourceDesc *resource, unsigned long long texture);
CudaError cudaGetTextureObjectTextureDesc(CudaTextureDesc *sampling, unsigned long long texture);

/* cuda12.c and cuda13.c: each library has one of them. */
CudaError cudaGetDeviceProperties(void *properties, int device);
#if CUDA_MAJOR == 12
CudaError cudaGetDeviceProperties_v2(void *properties, int device);
CudaError cudaEventElapsedTime_v2(float *milliseconds, CudaEvent *start, CudaEvent *end);
CudaError cudaMemAdvise(const void *pointer, size_t size, int advice, int device);
CudaError cudaMemAdvise_v2(const void *pointer, size_t size, int advice, CudaMemLocation location);
CudaError cudaMemPrefetchAsync(const void *pointer, size_t size, int device, CudaStream *stream);
CudaError cudaMemPrefetchAsync_v2(const void *pointer, size_t size, CudaMemLocation location,
                                  unsigned flags, CudaStream *stream);
CudaError cudaThreadSynchronize(void);
CudaError cudaThreadExit(void);
CudaError cudaThreadSetLimit(int limit, size_t value);
CudaError cudaThreadGetLimit(size_t *value, int limit);
CudaError cudaThreadSetCacheConfig(int preference);
CudaError cudaThreadGetCacheConfig(int *preference);
#else
CudaError cudaMemAdvise(const void *pointer, size_t size, int advice, CudaMemLocation location);
CudaError cudaMemPrefetchAsync(const void *pointer, size_t size, CudaMemLocation location,
                               unsigned flags, CudaStream *stream);
#endif

/* NOLINTEND(bugprone-reserved-identifier) */
#pragma GCC visibility pop
