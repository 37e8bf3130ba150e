#include "cuda/driver/buffers.h"

#include "cuda/driver/streams.h"
#include "gpu/written.h"

#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

enum { PITCH_UNIT = 512, LARGEST_HOST_PAGE = 64 << 10 };
enum { ALL_HOST_FLAGS = 7, ALL_REGISTER_FLAGS = 15, ATTACH_GLOBAL = 1, ATTACH_HOST = 2 };
/* More than any GPU or host has, and far from overflowing. */
#define MOST_BYTES (UINT64_C(1) << 42)

static int64_t device_bytes;

Allocation *buffer_allocation_at(uint64_t address) {
    Allocation *allocation = memory_nearest(&cuda_context.device->memory, address);
    return allocation_holds(allocation, address) ? allocation : NULL;
}

void *buffer_map_host_pages(size_t size) {
    static uint64_t next = HOST_VISIBLE_BASE;
    void *pages =
        mmap(pointer_to(next), size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED)
        return NULL;
    next += round_up((int64_t)size, LARGEST_HOST_PAGE) + LARGEST_HOST_PAGE;
    return pages;
}

static CudaBuffer *adopt(BufferKind kind, Allocation *allocation) {
    if (!allocation)
        return NULL;
    CudaBuffer *buffer =
        object_new(OBJECT_BUFFER, sizeof *buffer, allocation->address, allocation->size);
    buffer->kind = kind;
    buffer->allocation = allocation;
    device_bytes += kind < BUFFER_MANAGED ? allocation->size : 0;
    return buffer;
}

CudaBuffer *buffer_wrap(BufferKind kind, void *bytes, size_t size) {
    return adopt(kind,
                 memory_map(&cuda_context.device->memory, address_of(bytes), (int64_t)size, bytes));
}

CudaBuffer *buffer_new(BufferKind kind, size_t size) {
    if (size > MOST_BYTES)
        return NULL;
    if (kind < BUFFER_MANAGED)
        return (int64_t)size > properties_memory_bytes() - device_bytes
                   ? NULL
                   : adopt(kind, memory_allocate(&cuda_context.device->memory, (int64_t)size));
    void *pages = buffer_map_host_pages(size);
    CudaBuffer *buffer = pages ? buffer_wrap(kind, pages, size) : NULL;
    if (pages && !buffer)
        munmap(pages, size);
    return buffer;
}

void buffer_free(CudaBuffer *buffer) {
    Allocation *allocation = buffer->allocation;
    if (buffer->kind == BUFFER_MANAGED || buffer->kind == BUFFER_PINNED)
        munmap(allocation->bytes, allocation->size);
    device_bytes -= buffer->kind < BUFFER_MANAGED ? allocation->size : 0;
    memory_release(&cuda_context.device->memory, allocation);
    object_free(buffer);
}

void buffers_note_host_writes(void) {
    Memory *memory = &cuda_context.device->memory;
    for (int i = 0; i < memory->count; i++)
        if (!buffer_is_device_only(memory->allocations[i]->address))
            memory_writable(memory, memory->allocations[i], 0, memory->allocations[i]->size);
}

static void explain_fault(int signal, siginfo_t *fault, void *context) {
    static const char reason[] =
        "warploom: the host touched device memory, which crashes with a real GPU too. Only kernels "
        "can use a pointer from cudaMalloc: copy the data with cudaMemcpy, or allocate it with "
        "cudaMallocManaged.\n";
    (void)context;
    if (buffer_is_device_only(address_of(fault->si_addr)))
        (void)!write(STDERR_FILENO, reason, sizeof reason - 1);
    raise(signal);
}

void buffers_explain_host_faults(void) {
    struct sigaction action = {.sa_sigaction = explain_fault,
                               .sa_flags = (int)(SA_SIGINFO | SA_RESETHAND)},
                     old;
    if (sigaction(SIGSEGV, NULL, &old) == 0 && old.sa_handler == SIG_DFL)
        sigaction(SIGSEGV, &action, NULL);
}

static CudaError reserve(void **pointer, BufferKind kind, size_t size, unsigned flags) {
    if (!pointer)
        return cudaErrorInvalidValue;
    *pointer = NULL;
    if (size == 0)
        return cudaSuccess;
    CudaBuffer *buffer = buffer_new(kind, size);
    if (!buffer)
        return message_refuse(cudaErrorMemoryAllocation, "there is no room for %zu bytes", size);
    /* With no room to follow its bytes, they all count as written. */
    if (kind == BUFFER_DEVICE && !cuda_context.session.control->settings.skips_hazards)
        written_start_tracking(buffer->allocation);
    buffer->flags = flags;
    *pointer = pointer_to(buffer->allocation->address);
    return cudaSuccess;
}

CudaError cudaMalloc(void **pointer, size_t size) {
    return CALL(reserve(pointer, BUFFER_DEVICE, size, 0));
}

CudaError cudaMallocAsync(void **pointer, size_t size, CudaStream *stream) {
    return CALL(stream_find(stream) ? reserve(pointer, BUFFER_DEVICE, size, 0)
                                    : cudaErrorInvalidResourceHandle);
}
ALIAS(cudaMallocAsync, ptsz);

static CudaError reserve_pitched(void **pointer, size_t *pitch, CudaExtent extent) {
    size_t size = (size_t)round_up((int64_t)MIN(extent.width, MOST_BYTES), PITCH_UNIT);
    if (!pitch)
        return cudaErrorInvalidValue;
    *pitch = size;
    if (__builtin_mul_overflow(size, extent.height, &size) ||
        __builtin_mul_overflow(size, extent.depth, &size))
        size = SIZE_MAX;
    return reserve(pointer, BUFFER_DEVICE, size, 0);
}

CudaError cudaMallocPitch(void **pointer, size_t *pitch, size_t width, size_t height) {
    return CALL(reserve_pitched(pointer, pitch, (CudaExtent){width, height, 1}));
}

CudaError cudaMalloc3D(CudaPitchedPtr *pointer, CudaExtent extent) {
    if (pointer)
        *pointer = (CudaPitchedPtr){.xsize = extent.width, .ysize = extent.height};
    return CALL(pointer ? reserve_pitched(&pointer->ptr, &pointer->pitch, extent)
                        : cudaErrorInvalidValue);
}

CudaError cudaMallocManaged(void **pointer, size_t size, unsigned flags) {
    return CALL(flags == ATTACH_GLOBAL || flags == ATTACH_HOST
                    ? reserve(pointer, BUFFER_MANAGED, size, flags)
                    : cudaErrorInvalidValue);
}

CudaError cudaMallocHost(void **pointer, size_t size) {
    return CALL(reserve(pointer, BUFFER_PINNED, size, 0));
}

CudaError cudaHostAlloc(void **pointer, size_t size, unsigned flags) {
    return CALL(flags <= ALL_HOST_FLAGS ? reserve(pointer, BUFFER_PINNED, size, flags)
                                        : cudaErrorInvalidValue);
}

static CudaError register_host(void *pointer, size_t size, unsigned flags) {
    uint64_t address = address_of(pointer);
    if (!pointer || size == 0 || size > MOST_BYTES || flags > ALL_REGISTER_FLAGS ||
        buffer_is_device_only(address))
        return cudaErrorInvalidValue;
    if (!memory_is_vacant(&(Memory){0}, address, (int64_t)size))
        return message_unsupported("of memory at so low an address (link with -pie)");
    if (!memory_is_vacant(&cuda_context.device->memory, address, (int64_t)size))
        return cudaErrorHostMemoryAlreadyRegistered;
    CudaBuffer *buffer = buffer_wrap(BUFFER_REGISTERED, pointer, size);
    if (buffer)
        buffer->flags = flags;
    return buffer ? cudaSuccess : cudaErrorMemoryAllocation;
}

CudaError cudaHostRegister(void *pointer, size_t size, unsigned flags) {
    return CALL(register_host(pointer, size, flags));
}

static CudaBuffer *buffer_find(const void *pointer, Set kinds) {
    CudaBuffer *buffer = object_find(OBJECT_BUFFER, address_of(pointer));
    return buffer && has_bit(kinds, buffer->kind) ? buffer : NULL;
}

static CudaError release(void *pointer, Set kinds, const char *giver, CudaError otherwise) {
    CudaBuffer *buffer = buffer_find(pointer, kinds);
    if (buffer && buffer->object.first == address_of(pointer))
        buffer_free(buffer);
    else if (pointer)
        return message_refuse(
            otherwise, "%p is not a pointer that %s gave, or it was freed already", pointer, giver);
    return cudaSuccess;
}

static CudaError release_device(void *pointer) {
    return release(pointer, bit(BUFFER_DEVICE) | bit(BUFFER_MANAGED),
                   "cudaMalloc or cudaMallocManaged", cudaErrorInvalidValue);
}

CudaError cudaFree(void *pointer) {
    return CALL(queue_wait_for_device() ? cuda_context.sticky_error : release_device(pointer));
}

CudaError cudaFreeAsync(void *pointer, CudaStream *stream) {
    return CALL(stream_find(stream) ? release_device(pointer) : cudaErrorInvalidResourceHandle);
}
ALIAS(cudaFreeAsync, ptsz);

CudaError cudaFreeHost(void *pointer) {
    return CALL(queue_wait_for_device()
                    ? cuda_context.sticky_error
                    : release(pointer, bit(BUFFER_PINNED), "cudaMallocHost or cudaHostAlloc",
                              cudaErrorInvalidValue));
}

CudaError cudaHostUnregister(void *pointer) {
    return CALL(pointer ? release(pointer, bit(BUFFER_REGISTERED), "cudaHostRegister",
                                  cudaErrorHostMemoryNotRegistered)
                        : cudaErrorInvalidValue);
}

static const CudaBuffer *pinned_region(const void *pointer) {
    return buffer_find(pointer, bit(BUFFER_PINNED) | bit(BUFFER_REGISTERED));
}

CudaError cudaHostGetDevicePointer(void **device_pointer, void *pointer, unsigned flags) {
    return CALL(pinned_region(pointer) && flags == 0 ? RETURN_THROUGH(device_pointer, pointer)
                                                     : cudaErrorInvalidValue);
}

CudaError cudaHostGetFlags(unsigned *flags, void *pointer) {
    return CALL(pinned_region(pointer) ? RETURN_THROUGH(flags, pinned_region(pointer)->flags)
                                       : cudaErrorInvalidValue);
}

static CudaPointerAttributes attributes_of(void *pointer) {
    enum { NO_DEVICE = -2 };
    if (!buffer_allocation_at(address_of(pointer)))
        return (CudaPointerAttributes){MEMORY_UNREGISTERED, NO_DEVICE, NULL, pointer};
    if (buffer_is_device_only(address_of(pointer)))
        return (CudaPointerAttributes){MEMORY_DEVICE, 0, pointer, NULL};
    return (CudaPointerAttributes){pinned_region(pointer) ? MEMORY_HOST : MEMORY_MANAGED, 0,
                                   pointer, pointer};
}

CudaError cudaPointerGetAttributes(CudaPointerAttributes *attributes, const void *pointer) {
    return CALL(RETURN_THROUGH(attributes, attributes_of((void *)pointer)));
}

static CudaError memory_info(size_t *free_bytes, size_t *total_bytes) {
    if (free_bytes)
        *free_bytes = (size_t)(properties_memory_bytes() - device_bytes);
    if (total_bytes)
        *total_bytes = (size_t)properties_memory_bytes();
    return cudaSuccess;
}

CudaError cudaMemGetInfo(size_t *free_bytes, size_t *total_bytes) {
    return CALL(memory_info(free_bytes, total_bytes));
}

CudaError buffer_check_hint(const void *pointer, size_t size, CudaMemLocation location) {
    const CudaBuffer *buffer = buffer_find(pointer, bit(BUFFER_MANAGED) | bit(BUFFER_VARIABLE));
    if (!buffer || size > buffer->object.last - address_of(pointer) + 1)
        return message_refuse(cudaErrorInvalidValue,
                              "the %zu bytes at %p are not all managed memory", size, pointer);
    return location.type == LOCATION_DEVICE ? context_check_device(location.id) : cudaSuccess;
}

CudaError cudaStreamAttachMemAsync(CudaStream *stream, void *pointer, size_t size, unsigned flags) {
    (void)flags;
    return CALL(stream_find(stream) ? buffer_check_hint(pointer, size, (CudaMemLocation){0})
                                    : cudaErrorInvalidResourceHandle);
}
ALIAS(cudaStreamAttachMemAsync, ptsz);
