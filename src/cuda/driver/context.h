/* The CUDA context: one simulated GPU inside the user's process, with its errors and limits.
 *
 * The driver does all work at the call that asks for it, unless a kernel waits for a flag (see
 * backlog.h). The order of the calls is always an order that streams and events allow. The work
 * only looks asynchronous: queue.h gives it a simulated time, and a kernel's fault and its printf
 * output are held back until the host next waits.
 *
 * Every function of this folder runs between context_enter and context_leave, and so under one
 * lock, unless its comment says otherwise. */
#pragma once

#include "cuda/driver/cuda_types.h"
#include "cuda/session/session.h"
#include "gpu/device.h"

typedef struct {
    const char *name;            /* for messages */
    int thread;                  /* from 1, in the order in which threads first call the runtime */
    bool has_per_thread_default; /* a null handle is the thread's own stream */
    const void *chevrons;        /* a return address in the line with its <<< >>>, or null */
    int site;                    /* see program_log_call_site; 0 until it is needed */
} RuntimeCall;

typedef struct {
    Session session;
    Arena arena; /* lasts as long as the process */
    GpuConfig gpu;
    int resets; /* how often the program has called cudaDeviceReset */

    RuntimeCall call;   /* that is under way */
    bool has_submitted; /* in that call, a command that another thread's could race with */

    /* A reset starts all of the following afresh. */
    Device *device;
    Allocation *heap;        /* for malloc in kernels; null until a kernel needs it */
    CudaError pending_error; /* a kernel's fault, whether or not the host has waited since */
    CudaError sticky_error;  /* that fault once the host has waited; nearly every call returns it */
    size_t limits[LIMIT_COUNT];
    unsigned device_flags;
    int cache_preference; /* only reported back */
} CudaContext;

extern CudaContext cuda_context;

/* A PTX stack frame is several times as large as the GPU's, so we scale the stack limit by this. */
enum { STACK_GROWTH = 8 };

/* Takes the lock, creates the context at the first call, and returns the sticky error. */
CudaError context_enter(const char *call_name);
void context_leave(void);
/* How many of the program's threads have called the runtime. */
int context_caller_count(void);
/* Destroys all buffers, streams, events and textures, and clears a fault. Modules and graphs stay.
 */
CudaError context_reset(void);
CudaError context_set_limit(int limit, size_t value);

/* There is only device 0. */
INLINE CudaError context_check_device(int device) {
    return device == 0 ? cudaSuccess : cudaErrorInvalidDevice;
}

/* Stores a call's result through the pointer that the program gave, which may be null. */
#define RETURN_THROUGH(pointer, value)                                                             \
    ((pointer) ? (*(pointer) = (value), cudaSuccess) : cudaErrorInvalidValue)
