#include "cuda/driver/graph_memory.h"

#include "cuda/driver/buffers.h"
#include "cuda/driver/capture.h"

/* cudaGraphMemAttributeType has these twice: for what is used, and for what is reserved. */
enum { CURRENT_BYTES, MOST_BYTES, ATTRIBUTES = 4 };

/* Those that have memory, and perhaps some that the program has freed since. */
static LIST(uint64_t) addresses;
static uint64_t most_bytes;

static uint64_t current_bytes(void) {
    uint64_t bytes = 0;
    int kept = 0;
    for (int i = 0; i < addresses.count; i++) {
        const Allocation *allocation = buffer_allocation_at(addresses.items[i]);
        bytes += allocation ? allocation->size : 0;
        addresses.items[kept] = addresses.items[i];
        kept += allocation != NULL;
    }
    addresses.count = kept;
    return bytes;
}

static CudaError run_free(__attribute__((unused)) CudaStream *stream, const void *arguments) {
    return buffer_release(*(void *const *)arguments, bit(BUFFER_DEVICE), "an allocation node",
                          cudaErrorInvalidValue);
}

/* What the last launch has left allocated is freed first, as with
 * cudaGraphInstantiateFlagAutoFreeOnLaunch. */
static CudaError run_allocation(CudaStream *stream, const void *arguments) {
    const CudaMemAllocNodeParams *parameters = arguments;
    if (buffer_allocation_at(address_of(parameters->dptr)))
        run_free(stream, &parameters->dptr);
    uint64_t bytes = current_bytes() + parameters->bytesize;
    CudaError status = buffer_allocate_again(parameters->dptr, parameters->bytesize);
    if (status)
        return status;
    *APPEND(&cuda_context.arena, addresses) = address_of(parameters->dptr);
    most_bytes = MAX(most_bytes, bytes);
    return cudaSuccess;
}

/* Only cudaMalloc ever gives its own addresses out again, so allocating and freeing reserves one.
 */
NodeWork graph_memory_allocation(CudaMemAllocNodeParams *parameters) {
    if (!parameters || parameters->bytesize == 0)
        return (NodeWork){.problem = cudaErrorInvalidValue};
    CudaBuffer *buffer = buffer_new(BUFFER_DEVICE, parameters->bytesize);
    if (!buffer)
        return (NodeWork){.problem = cudaErrorMemoryAllocation};
    parameters->dptr = pointer_to(buffer->object.first);
    buffer_free(buffer);
    return node_work_of(OPERATION(NODE_MEM_ALLOC, run_allocation, *parameters));
}

NodeWork graph_memory_free(void *pointer) {
    return buffer_is_device_only(address_of(pointer))
               ? node_work_of(OPERATION(NODE_MEM_FREE, run_free, pointer))
               : (NodeWork){.problem = cudaErrorInvalidValue};
}

CudaError graph_memory_capture_allocation(const CudaStream *stream, void **pointer, size_t size) {
    CudaMemAllocNodeParams parameters = {
        .poolProps = {.allocType = ALLOCATION_PINNED, .location.type = LOCATION_DEVICE},
        .bytesize = size};
    CudaError status =
        pointer && size ? capture_add(stream, graph_memory_allocation(&parameters)) : cudaSuccess;
    return status ? status : RETURN_THROUGH(pointer, parameters.dptr);
}

CudaError graph_memory_get_attribute(int attribute, uint64_t *value) {
    return (unsigned)attribute >= ATTRIBUTES
               ? cudaErrorInvalidValue
               : RETURN_THROUGH(value, attribute % 2 == MOST_BYTES ? most_bytes : current_bytes());
}

CudaError graph_memory_reset_attribute(int attribute, const uint64_t *value) {
    if ((unsigned)attribute >= ATTRIBUTES || attribute % 2 != MOST_BYTES || !value || *value)
        return cudaErrorInvalidValue;
    most_bytes = current_bytes();
    return cudaSuccess;
}
