/* The memory that a program allocates or registers: device, managed and pinned. */
#pragma once

#include "cuda/driver/context.h"
#include "cuda/driver/objects.h"

/* Device memory lies from DEVICE_BASE on, where Linux maps nothing by itself. So its addresses are
 * equal on every run, and a host that dereferences one crashes, as with a real GPU. Memory that
 * both sides can reach is mapped from HOST_VISIBLE_BASE on, where its cache tags are far from those
 * of device memory. */
#define DEVICE_BASE (UINT64_C(0x2000) << 32)
#define HOST_VISIBLE_BASE ((UINT64_C(0x3000) << 32) + CACHE_TAG_PERIOD / 2)

/* The host can reach the kinds from BUFFER_MANAGED on, at the device's address for them. */
typedef enum {
    BUFFER_DEVICE,    /* from cudaMalloc */
    BUFFER_ARRAY,     /* the texels of a CUDA array */
    BUFFER_MANAGED,   /* from cudaMallocManaged */
    BUFFER_VARIABLE,  /* a __managed__ variable */
    BUFFER_PINNED,    /* from cudaMallocHost or cudaHostAlloc */
    BUFFER_REGISTERED /* from cudaHostRegister */
} BufferKind;

typedef struct {
    DriverObject object; /* found by any address within the buffer */
    BufferKind kind;
    unsigned flags; /* as the program gave them */
    Allocation *allocation;
    uint64_t *pool_usage;          /* the account of the memory pool that it is from, or null */
    struct BufferSharing *sharing; /* null unless other processes can have it; see ipc.h */
} CudaBuffer;

/* Null if the device or the host has no room. */
CudaBuffer *buffer_new(BufferKind kind, size_t size);
/* As buffer_new, over bytes that the host has already. */
CudaBuffer *buffer_wrap(BufferKind kind, void *bytes, size_t size, unsigned flags);
void buffer_free(CudaBuffer *buffer);
/* Zeroed pages that both the host and the device can use. Null if there is no room. */
void *buffer_map_host_pages(size_t size);

/* These do the work of cudaMalloc, cudaMallocPitch, cudaHostRegister and their kin. */
CudaError buffer_allocate(void **pointer, BufferKind kind, size_t size, unsigned flags);
CudaError buffer_allocate_pitched(void **pointer, size_t *pitch, CudaExtent extent);
CudaError buffer_register(void *pointer, size_t size, unsigned flags);
/* Gives device memory to an address that had a buffer of this size, which is freed. */
CudaError buffer_allocate_again(void *pointer, size_t size);
/* Frees the buffer that starts at `pointer`. If none of the `kinds` does, this returns `failure`,
 * with a message that names the `allocator` whose pointers the call takes. */
CudaError buffer_release(void *pointer, Bitmask kinds, const char *allocator, CudaError failure);

/* The pinned or registered buffer that holds the pointer, or null. */
const CudaBuffer *buffer_find_pinned(const void *pointer);
/* The allocation that holds the address, or null. It may be a __device__ variable's, which has no
 * CudaBuffer. */
Allocation *buffer_allocation_at(uint64_t address);
INLINE bool buffer_is_device_only(uint64_t address) {
    return address >= DEVICE_BASE && address < HOST_VISIBLE_BASE;
}
CudaPointerAttributes buffer_pointer_attributes(void *pointer);
/* Checks the arguments of a prefetch or of advice about managed memory. */
CudaError buffer_check_hint(const void *pointer, size_t size, CudaMemLocation location);

CudaError buffers_get_usage(size_t *free_bytes, size_t *total_bytes);
/* Tells the device's memory that the host may have written to every buffer that it can reach. */
void buffers_note_host_writes(void);
/* From now on, a host that crashes by touching device memory is told why. */
void buffers_explain_host_faults(void);
