/* How a function of the CUDA runtime API is written. This folder is our libcudart's face to the
 * program: each function checks its arguments and hands the work to cuda/driver, as in
 *
 *     CUDA_API CudaError cudaDeviceSynchronize(void) {
 *         return CALL(queue_wait_for_device());
 *     }
 *
 * Programs take the prototypes from NVIDIA's headers. unsupported.inc lists the other functions. */
#pragma once

#include "cuda/driver/messages.h"

#define CUDA_API __attribute__((visibility("default")))
#define UNUSED __attribute__((unused))

/* Evaluates `work`, which gives a CudaError, under the context's lock. If the context has a sticky
 * error, the call returns that and does no work. */
#define CALL(work)                                                                                 \
    entry_point_leave(context_enter(__func__) ? cuda_context.sticky_error : (CudaError)(work))
/* As CALL, for the functions that still work after a fault. */
#define CALL_ALWAYS(work) entry_point_leave((context_enter(__func__), (CudaError)(work)))

/* As CALL_ALWAYS, for the functions that return no CudaError. */
#define CALL_VOID(work) (context_enter(__func__), (work), context_leave())

/* Exports a second name for a function. With --default-stream=per-thread, a program calls the
 * names that end in _ptsz and _ptds. */
#define ALIAS(name, ending)                                                                        \
    extern CUDA_API __typeof__(name) name##_##ending __attribute__((alias(#name)))
#define UNSUPPORTED(name)                                                                          \
    CUDA_API CudaError name(void) {                                                                \
        return CALL_ALWAYS(message_unsupported(NULL));                                             \
    }

/* Releases the lock, and keeps an error for the thread's cudaGetLastError. Returns `status`. */
CudaError entry_point_leave(CudaError status);
void entry_point_clear_last_error(void);

/* 12 or 13. Each libcudart has one of cuda12.c and cuda13.c, which define this. */
extern const int RUNTIME_MAJOR;
