#include "cuda/driver/context.h"

#include "cuda/driver/buffers.h"
#include "cuda/driver/modules.h"
#include "cuda/driver/properties.h"
#include "cuda/driver/queue.h"
#include "cuda/session/packed_gpu.h"
#include "host/allocation.h"
#include "host/library_call.h"

#include <stdlib.h>

CudaContext cuda_context;

/* The figures after the heap's are CUDA's defaults for limits that have no effect here. */
static const size_t DEFAULT_LIMITS[LIMIT_COUNT] = {[LIMIT_STACK] =
                                                       DEFAULT_STACK_BYTES / STACK_GROWTH,
                                                   [LIMIT_PRINTF] = DEFAULT_OUTPUT_BYTES,
                                                   [LIMIT_HEAP] = DEFAULT_HEAP_BYTES,
                                                   [LIMIT_SYNC_DEPTH] = 2,
                                                   [LIMIT_PENDING_LAUNCHES] = 2048,
                                                   [LIMIT_L2_FETCH] = 64};

static void start_device(void) {
    Device *old = cuda_context.device;
    /* A pointer from before a reset must not lead into new memory. */
    uint64_t next_address = old ? old->memory.next_address : DEVICE_BASE;
    Error error;
    device_free(old);
    if (!(cuda_context.device = device_new(&cuda_context.gpu, &error)))
        allocation_fail();
    cuda_context.device->memory.next_address = next_address;
    cuda_context.heap = NULL;
    cuda_context.pending_error = cuda_context.sticky_error = cudaSuccess;
    cuda_context.device_flags = cuda_context.cache_preference = 0;
    memcpy(cuda_context.limits, DEFAULT_LIMITS, sizeof DEFAULT_LIMITS);
}

static void join_session(ErrorContext *errors, void *session) {
    *(Session *)session = session_join(errors);
}

static void create_context(void) {
    enum { BAD_INPUT = 2 };
    Session *session = &cuda_context.session;
    Error error;
    cuda_context.arena = allocation_arena();
    if (!error_try(&cuda_context.arena, &error, join_session, session)) {
        error_print(stderr, &error);
        _Exit(BAD_INPUT);
    }
    cuda_context.gpu =
        packed_gpu_read(session->folder ? session->control->packed_gpu : PACKED_DEFAULT_GPU);
    start_device();
    buffers_explain_host_faults();
}

CudaError context_enter(const char *call_name) {
    library_call_enter();
    cuda_context.call_name = call_name + strspn(call_name, "_");
    if (!cuda_context.device)
        create_context();
    return cuda_context.sticky_error;
}

void context_leave(void) {
    library_call_leave();
}

CudaError context_reset(void) {
    queue_wait_for_device();
    for (int kind = OBJECT_BUFFER; kind < OBJECT_KINDS; kind++)
        for (void *object = NULL; (object = object_any((ObjectKind)kind));)
            kind == OBJECT_BUFFER ? buffer_free(object) : object_free(object);
    start_device();
    cuda_context.resets++;
    modules_restore_managed_variables();
    return cudaSuccess;
}

CudaError context_set_limit(int limit, size_t value) {
    if ((unsigned)limit >= LIMIT_COUNT)
        return cudaErrorUnsupportedLimit;
    bool resizes_heap_in_use =
        limit == LIMIT_HEAP && cuda_context.heap && value != cuda_context.limits[limit];
    if (resizes_heap_in_use || (limit == LIMIT_STACK && value > MAX_LOCAL_BYTES) ||
        value > (size_t)properties_memory_bytes())
        return cudaErrorInvalidValue;
    cuda_context.limits[limit] = value;
    return cudaSuccess;
}
