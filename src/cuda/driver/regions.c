#include "cuda/driver/regions.h"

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

Allocation *allocation_at(uint64_t address) {
    Allocation *allocation = memory_nearest(&runtime.device->memory, address);
    return allocation_holds(allocation, address) ? allocation : NULL;
}

void *shared_pages(size_t size) {
    static uint64_t next = SHARED_BASE;
    void *pages =
        mmap(pointer_to(next), size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED)
        return NULL;
    next += round_up((int64_t)size, LARGEST_HOST_PAGE) + LARGEST_HOST_PAGE;
    return pages;
}

static Region *adopt(RegionKind kind, Allocation *allocation) {
    if (!allocation)
        return NULL;
    Region *region =
        object_new(OBJECT_REGION, sizeof *region, allocation->address, allocation->size);
    region->kind = kind;
    region->allocation = allocation;
    device_bytes += kind < REGION_MANAGED ? allocation->size : 0;
    return region;
}

Region *region_over(RegionKind kind, void *bytes, size_t size) {
    return adopt(kind,
                 memory_map(&runtime.device->memory, address_of(bytes), (int64_t)size, bytes));
}

Region *region_new(RegionKind kind, size_t size) {
    if (size > MOST_BYTES)
        return NULL;
    if (kind < REGION_MANAGED)
        return (int64_t)size > device_capacity() - device_bytes
                   ? NULL
                   : adopt(kind, memory_allocate(&runtime.device->memory, (int64_t)size));
    void *pages = shared_pages(size);
    Region *region = pages ? region_over(kind, pages, size) : NULL;
    if (pages && !region)
        munmap(pages, size);
    return region;
}

void region_free(Region *region) {
    Allocation *allocation = region->allocation;
    if (region->kind == REGION_MANAGED || region->kind == REGION_PINNED)
        munmap(allocation->bytes, allocation->size);
    device_bytes -= region->kind < REGION_MANAGED ? allocation->size : 0;
    memory_release(&runtime.device->memory, allocation);
    object_free(region);
}

void announce_host_writes(void) {
    Memory *memory = &runtime.device->memory;
    for (int i = 0; i < memory->count; i++)
        if (!is_device_address(memory->allocations[i]->address))
            memory_writable(memory, memory->allocations[i], 0, memory->allocations[i]->size);
}

static void explain_fault(int signal, siginfo_t *fault, void *context) {
    static const char reason[] =
        "warploom: the host touched device memory, which crashes with a real GPU too. Only kernels "
        "can use a pointer from cudaMalloc: copy the data with cudaMemcpy, or allocate it with "
        "cudaMallocManaged.\n";
    (void)context;
    if (is_device_address(address_of(fault->si_addr)))
        (void)!write(STDERR_FILENO, reason, sizeof reason - 1);
    raise(signal);
}

void explain_host_faults(void) {
    struct sigaction action = {.sa_sigaction = explain_fault,
                               .sa_flags = (int)(SA_SIGINFO | SA_RESETHAND)},
                     old;
    if (sigaction(SIGSEGV, NULL, &old) == 0 && old.sa_handler == SIG_DFL)
        sigaction(SIGSEGV, &action, NULL);
}

static Status reserve(void **pointer, RegionKind kind, size_t size, unsigned flags) {
    if (!pointer)
        return cudaErrorInvalidValue;
    *pointer = NULL;
    if (size == 0)
        return cudaSuccess;
    Region *region = region_new(kind, size);
    if (!region)
        return refuse(cudaErrorMemoryAllocation, "there is no room for %zu bytes", size);
    /* With no room to follow its bytes, they all count as written. */
    if (kind == REGION_DEVICE && !runtime.session.board->settings.skips_hazards)
        start_unwritten(region->allocation);
    region->flags = flags;
    *pointer = pointer_to(region->allocation->address);
    return cudaSuccess;
}

Status cudaMalloc(void **pointer, size_t size) {
    return CALL(reserve(pointer, REGION_DEVICE, size, 0));
}

Status cudaMallocAsync(void **pointer, size_t size, Stream *stream) {
    return CALL(stream_of(stream) ? reserve(pointer, REGION_DEVICE, size, 0)
                                  : cudaErrorInvalidResourceHandle);
}
ALSO(cudaMallocAsync, ptsz);

static Status reserve_pitched(void **pointer, size_t *pitch, Extent extent) {
    size_t size = (size_t)round_up((int64_t)MIN(extent.width, MOST_BYTES), PITCH_UNIT);
    if (!pitch)
        return cudaErrorInvalidValue;
    *pitch = size;
    if (__builtin_mul_overflow(size, extent.height, &size) ||
        __builtin_mul_overflow(size, extent.depth, &size))
        size = SIZE_MAX;
    return reserve(pointer, REGION_DEVICE, size, 0);
}

Status cudaMallocPitch(void **pointer, size_t *pitch, size_t width, size_t height) {
    return CALL(reserve_pitched(pointer, pitch, (Extent){width, height, 1}));
}

Status cudaMalloc3D(PitchedPointer *pointer, Extent extent) {
    if (pointer)
        *pointer = (PitchedPointer){.xsize = extent.width, .ysize = extent.height};
    return CALL(pointer ? reserve_pitched(&pointer->ptr, &pointer->pitch, extent)
                        : cudaErrorInvalidValue);
}

Status cudaMallocManaged(void **pointer, size_t size, unsigned flags) {
    return CALL(flags == ATTACH_GLOBAL || flags == ATTACH_HOST
                    ? reserve(pointer, REGION_MANAGED, size, flags)
                    : cudaErrorInvalidValue);
}

Status cudaMallocHost(void **pointer, size_t size) {
    return CALL(reserve(pointer, REGION_PINNED, size, 0));
}

Status cudaHostAlloc(void **pointer, size_t size, unsigned flags) {
    return CALL(flags <= ALL_HOST_FLAGS ? reserve(pointer, REGION_PINNED, size, flags)
                                        : cudaErrorInvalidValue);
}

static Status register_host(void *pointer, size_t size, unsigned flags) {
    uint64_t address = address_of(pointer);
    if (!pointer || size == 0 || size > MOST_BYTES || flags > ALL_REGISTER_FLAGS ||
        is_device_address(address))
        return cudaErrorInvalidValue;
    if (!memory_is_vacant(&(Memory){0}, address, (int64_t)size))
        return unsupported("of memory at so low an address (link with -pie)");
    if (!memory_is_vacant(&runtime.device->memory, address, (int64_t)size))
        return cudaErrorHostMemoryAlreadyRegistered;
    Region *region = region_over(REGION_REGISTERED, pointer, size);
    if (region)
        region->flags = flags;
    return region ? cudaSuccess : cudaErrorMemoryAllocation;
}

Status cudaHostRegister(void *pointer, size_t size, unsigned flags) {
    return CALL(register_host(pointer, size, flags));
}

static Region *region_of(const void *pointer, Set kinds) {
    Region *region = object_find(OBJECT_REGION, address_of(pointer));
    return region && has_bit(kinds, region->kind) ? region : NULL;
}

static Status release(void *pointer, Set kinds, const char *giver, Status otherwise) {
    Region *region = region_of(pointer, kinds);
    if (region && region->object.first == address_of(pointer))
        region_free(region);
    else if (pointer)
        return refuse(otherwise, "%p is not a pointer that %s gave, or it was freed already",
                      pointer, giver);
    return cudaSuccess;
}

static Status release_device(void *pointer) {
    return release(pointer, bit(REGION_DEVICE) | bit(REGION_MANAGED),
                   "cudaMalloc or cudaMallocManaged", cudaErrorInvalidValue);
}

Status cudaFree(void *pointer) {
    return CALL(wait_for_device() ? runtime.sticky : release_device(pointer));
}

Status cudaFreeAsync(void *pointer, Stream *stream) {
    return CALL(stream_of(stream) ? release_device(pointer) : cudaErrorInvalidResourceHandle);
}
ALSO(cudaFreeAsync, ptsz);

Status cudaFreeHost(void *pointer) {
    return CALL(wait_for_device()
                    ? runtime.sticky
                    : release(pointer, bit(REGION_PINNED), "cudaMallocHost or cudaHostAlloc",
                              cudaErrorInvalidValue));
}

Status cudaHostUnregister(void *pointer) {
    return CALL(pointer ? release(pointer, bit(REGION_REGISTERED), "cudaHostRegister",
                                  cudaErrorHostMemoryNotRegistered)
                        : cudaErrorInvalidValue);
}

static const Region *pinned_region(const void *pointer) {
    return region_of(pointer, bit(REGION_PINNED) | bit(REGION_REGISTERED));
}

Status cudaHostGetDevicePointer(void **device_pointer, void *pointer, unsigned flags) {
    return CALL(pinned_region(pointer) && flags == 0 ? GIVE(device_pointer, pointer)
                                                     : cudaErrorInvalidValue);
}

Status cudaHostGetFlags(unsigned *flags, void *pointer) {
    return CALL(pinned_region(pointer) ? GIVE(flags, pinned_region(pointer)->flags)
                                       : cudaErrorInvalidValue);
}

static PointerAttributes attributes_of(void *pointer) {
    enum { NO_DEVICE = -2 };
    if (!allocation_at(address_of(pointer)))
        return (PointerAttributes){MEMORY_UNREGISTERED, NO_DEVICE, NULL, pointer};
    if (is_device_address(address_of(pointer)))
        return (PointerAttributes){MEMORY_DEVICE, 0, pointer, NULL};
    return (PointerAttributes){pinned_region(pointer) ? MEMORY_HOST : MEMORY_MANAGED, 0, pointer,
                               pointer};
}

Status cudaPointerGetAttributes(PointerAttributes *attributes, const void *pointer) {
    return CALL(GIVE(attributes, attributes_of((void *)pointer)));
}

static Status memory_info(size_t *free_bytes, size_t *total_bytes) {
    if (free_bytes)
        *free_bytes = (size_t)(device_capacity() - device_bytes);
    if (total_bytes)
        *total_bytes = (size_t)device_capacity();
    return cudaSuccess;
}

Status cudaMemGetInfo(size_t *free_bytes, size_t *total_bytes) {
    return CALL(memory_info(free_bytes, total_bytes));
}

Status check_hint(const void *pointer, size_t size, MemoryLocation location) {
    const Region *region = region_of(pointer, bit(REGION_MANAGED) | bit(REGION_VARIABLE));
    if (!region || size > region->object.last - address_of(pointer) + 1)
        return refuse(cudaErrorInvalidValue, "the %zu bytes at %p are not all managed memory", size,
                      pointer);
    return location.type == LOCATION_DEVICE ? check_device(location.id) : cudaSuccess;
}

Status cudaStreamAttachMemAsync(Stream *stream, void *pointer, size_t size, unsigned flags) {
    (void)flags;
    return CALL(stream_of(stream) ? check_hint(pointer, size, (MemoryLocation){0})
                                  : cudaErrorInvalidResourceHandle);
}
ALSO(cudaStreamAttachMemAsync, ptsz);
