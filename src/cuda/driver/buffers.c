#include "cuda/driver/buffers.h"

#include "cuda/driver/ipc.h"
#include "cuda/driver/messages.h"
#include "cuda/driver/page_guards.h"
#include "cuda/driver/properties.h"
#include "gpu/l2_contents.h"
#include "gpu/written.h"
#include "host/crashes.h"
#include "host/mappings.h"

enum { PITCH_UNIT = 512, LARGEST_HOST_PAGE = 64 << 10, ALL_REGISTER_FLAGS = 15 };
/* More than any GPU or host has, and far from overflowing. */
#define MAX_BUFFER_BYTES (UINT64_C(1) << 42)

/* How much of the GPU's own memory is allocated. */
static int64_t device_bytes;

Allocation *buffer_allocation_at(uint64_t address) {
    Allocation *allocation = memory_nearest(&cuda_context.device->memory, address);
    return allocation_holds(allocation, address) ? allocation : NULL;
}

void *buffer_map_host_pages(size_t size) {
    static uint64_t next = HOST_VISIBLE_BASE;
    next = memory_find_room(&cuda_context.device->memory, next, (int64_t)size + LARGEST_HOST_PAGE);
    next = round_up((int64_t)next, LARGEST_HOST_PAGE);
    void *pages = mapping_of_zeros(pointer_to(next), size);
    /* An unmapped gap after each buffer makes an overrun crash. */
    if (pages)
        next += round_up((int64_t)size, LARGEST_HOST_PAGE) + LARGEST_HOST_PAGE;
    return pages;
}

static CudaBuffer *add_buffer(BufferKind kind, Allocation *allocation, unsigned flags) {
    if (!allocation)
        return NULL;
    CudaBuffer *buffer =
        object_new(OBJECT_BUFFER, sizeof *buffer, allocation->address, allocation->size);
    buffer->kind = kind;
    buffer->flags = flags;
    buffer->allocation = allocation;
    if (kind < BUFFER_MANAGED)
        device_bytes += allocation->size;
    else
        page_guards_add(buffer);
    return buffer;
}

CudaBuffer *buffer_wrap(BufferKind kind, void *bytes, size_t size, unsigned flags) {
    return add_buffer(
        kind, memory_map(&cuda_context.device->memory, address_of(bytes), (int64_t)size, bytes),
        flags);
}

CudaBuffer *buffer_new(BufferKind kind, size_t size) {
    if (size > MAX_BUFFER_BYTES)
        return NULL;
    if (kind < BUFFER_MANAGED)
        return (int64_t)size > properties_memory_bytes() - device_bytes
                   ? NULL
                   : add_buffer(kind, memory_allocate(&cuda_context.device->memory, (int64_t)size),
                                0);
    void *pages = buffer_map_host_pages(size);
    CudaBuffer *buffer = pages ? buffer_wrap(kind, pages, size, 0) : NULL;
    if (pages && !buffer)
        mapping_free(pages, size);
    return buffer;
}

void buffer_free(CudaBuffer *buffer) {
    Allocation *allocation = buffer->allocation;
    if (buffer->sharing)
        ipc_release_memory(buffer);
    if (buffer->pool_usage)
        *buffer->pool_usage -= allocation->size;
    if (buffer->kind < BUFFER_MANAGED)
        device_bytes -= allocation->size;
    else
        page_guards_remove(buffer);
    if (buffer->kind == BUFFER_MANAGED || buffer->kind == BUFFER_PINNED)
        mapping_free(allocation->bytes, allocation->size);
    l2_contents_drop(cuda_context.device, allocation_range(allocation));
    memory_release(&cuda_context.device->memory, allocation);
    object_free(buffer);
}

static void note_writes_between(uint64_t from, uint64_t to) {
    Memory *memory = &cuda_context.device->memory;
    for (Allocation *at = memory_above(memory, from); at && at->address < to;
         at = memory_above(memory, at->address))
        memory_writable(memory, at, 0, at->size);
}

void buffers_note_host_writes(void) {
    note_writes_between(0, DEVICE_BASE);
    note_writes_between(HOST_VISIBLE_BASE - 1, GLOBAL_END);
}

static const char *explain_fault(const void *address) {
    return buffer_is_device_only(address_of(address))
               ? "warploom: the host touched device memory, which crashes with a real GPU too. "
                 "Only kernels can use a pointer from cudaMalloc: copy the data with cudaMemcpy, "
                 "or allocate it with cudaMallocManaged.\n"
               : NULL;
}

void buffers_explain_host_faults(void) {
    crashes_explain_with(explain_fault);
}

static CudaError hand_out(CudaBuffer *buffer, size_t size) {
    if (!buffer)
        return message_refuse(cudaErrorMemoryAllocation, "there is no room for %zu bytes", size);
    /* If the host has no room to track the written bytes, they all count as written. */
    if (buffer->kind == BUFFER_DEVICE && !cuda_context.session.control->settings.skips_hazards)
        written_start_tracking(buffer->allocation);
    return cudaSuccess;
}

CudaError buffer_allocate_again(void *pointer, size_t size) {
    Memory *memory = &cuda_context.device->memory;
    bool has_room = (int64_t)size <= properties_memory_bytes() - device_bytes;
    return hand_out(
        add_buffer(BUFFER_DEVICE,
                   has_room ? memory_map(memory, address_of(pointer), (int64_t)size, NULL) : NULL,
                   0),
        size);
}

CudaError buffer_allocate(void **pointer, BufferKind kind, size_t size, unsigned flags) {
    if (!pointer)
        return cudaErrorInvalidValue;
    *pointer = NULL;
    if (size == 0)
        return cudaSuccess;
    CudaBuffer *buffer = buffer_new(kind, size);
    if (buffer) {
        buffer->flags = flags;
        *pointer = pointer_to(buffer->allocation->address);
    }
    return hand_out(buffer, size);
}

CudaError buffer_allocate_pitched(void **pointer, size_t *pitch, CudaExtent extent) {
    size_t size = (size_t)round_up((int64_t)MIN(extent.width, MAX_BUFFER_BYTES), PITCH_UNIT);
    if (!pitch)
        return cudaErrorInvalidValue;
    *pitch = size;
    if (__builtin_mul_overflow(size, extent.height, &size) ||
        __builtin_mul_overflow(size, extent.depth, &size))
        size = SIZE_MAX;
    return buffer_allocate(pointer, BUFFER_DEVICE, size, 0);
}

CudaError buffer_register(void *pointer, size_t size, unsigned flags) {
    uint64_t address = address_of(pointer);
    if (!pointer || size == 0 || size > MAX_BUFFER_BYTES || flags > ALL_REGISTER_FLAGS ||
        buffer_is_device_only(address))
        return cudaErrorInvalidValue;
    if (!memory_is_vacant(&(Memory){0}, address, (int64_t)size))
        return message_unsupported("of memory at so low an address (link with -pie)");
    if (!memory_is_vacant(&cuda_context.device->memory, address, (int64_t)size))
        return cudaErrorHostMemoryAlreadyRegistered;
    return buffer_wrap(BUFFER_REGISTERED, pointer, size, flags) ? cudaSuccess
                                                                : cudaErrorMemoryAllocation;
}

static CudaBuffer *buffer_find(const void *pointer, Bitmask kinds) {
    CudaBuffer *buffer = object_find(OBJECT_BUFFER, address_of(pointer));
    return buffer && has_bit(kinds, buffer->kind) ? buffer : NULL;
}

CudaError buffer_release(void *pointer, Bitmask kinds, const char *allocator, CudaError failure) {
    CudaBuffer *buffer = buffer_find(pointer, kinds);
    if (buffer && buffer->object.first == address_of(pointer))
        buffer_free(buffer);
    else if (pointer)
        return message_refuse(failure, "%p is not a pointer that %s gave, or it was freed already",
                              pointer, allocator);
    return cudaSuccess;
}

const CudaBuffer *buffer_find_pinned(const void *pointer) {
    return buffer_find(pointer, bit(BUFFER_PINNED) | bit(BUFFER_REGISTERED));
}

CudaPointerAttributes buffer_pointer_attributes(void *pointer) {
    enum { NO_DEVICE = -2 };
    if (!buffer_allocation_at(address_of(pointer)))
        return (CudaPointerAttributes){
            .type = MEMORY_UNREGISTERED, .device = NO_DEVICE, .hostPointer = pointer};
    if (buffer_is_device_only(address_of(pointer)))
        return (CudaPointerAttributes){.type = MEMORY_DEVICE, .devicePointer = pointer};
    return (CudaPointerAttributes){.type =
                                       buffer_find_pinned(pointer) ? MEMORY_HOST : MEMORY_MANAGED,
                                   .devicePointer = pointer,
                                   .hostPointer = pointer};
}

CudaError buffer_check_hint(const void *pointer, size_t size, CudaMemLocation location) {
    const CudaBuffer *buffer = buffer_find(pointer, bit(BUFFER_MANAGED) | bit(BUFFER_VARIABLE));
    if (!buffer || size > buffer->object.last - address_of(pointer) + 1)
        return message_refuse(cudaErrorInvalidValue,
                              "the %zu bytes at %p are not all managed memory", size, pointer);
    return location.type == LOCATION_DEVICE ? context_check_device(location.id) : cudaSuccess;
}

CudaError buffers_get_usage(size_t *free_bytes, size_t *total_bytes) {
    if (free_bytes)
        *free_bytes = (size_t)(properties_memory_bytes() - device_bytes);
    if (total_bytes)
        *total_bytes = (size_t)properties_memory_bytes();
    return cudaSuccess;
}
