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

/* Defines a call from its parameters, and its twin whose name has the ending _ptsz or _ptds. A
 * program that is built with --default-stream=per-thread calls the twin. */
#define TWIN_CALLS(name, ending, work, ...)                                                        \
    CUDA_API CudaError name(__VA_ARGS__) {                                                         \
        return CALL(work);                                                                         \
    }                                                                                              \
    CUDA_API CudaError name##ending(__VA_ARGS__) {                                                 \
        return CALL((cuda_context.call.has_per_thread_default = true, work));                      \
    }
/* For a call that takes a stream. */
#define STREAM_CALL(name, work, ...) TWIN_CALLS(name, _ptsz, work, __VA_ARGS__)

/* Exports a second name for a function. */
#define ALIAS(name, ending)                                                                        \
    extern CUDA_API __typeof__(name) name##_##ending __attribute__((alias(#name)))
#define UNSUPPORTED(name)                                                                          \
    CUDA_API CudaError name(void) {                                                                \
        return CALL_ALWAYS(message_unsupported(NULL));                                             \
    }

/* Releases the lock, and keeps an error for the thread's cudaGetLastError. cudaErrorNotReady is
 * none. Returns `status`. */
CudaError entry_point_leave(CudaError status);
void entry_point_clear_last_error(void);

/* 12 or 13. Each libcudart has one of cuda12.c and cuda13.c, which define this. */
extern const int RUNTIME_MAJOR;
