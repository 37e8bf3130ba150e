/* Our libcudart: the CUDA runtime over a simulated device, inside the user's process.
 *
 * Work is done at once, in the order of the calls, which is always an order that streams and events
 * allow. What makes it look asynchronous is kept apart: each stream has a simulated time, and a
 * kernel's fault and its printed text are held back until the host next waits.
 *
 * One lock covers every call. So a call is written as CALL(work), where `work` gives a Status and
 * may use all that is declared here. */
#pragma once

#include "cuda/driver/cuda_types.h"
#include "cuda/session/session.h"
#include "scenario/scenario.h"

/* The GPU's addresses lie where Linux maps nothing by itself, so they are the same on every run,
 * and a host that reads device memory faults. The host can also reach those from HOST_VISIBLE_BASE
 * on. */
#define DEVICE_BASE (UINT64_C(0x2000) << 32)
#define HOST_VISIBLE_BASE (UINT64_C(0x3000) << 32)

typedef struct {
    Session session;
    Arena arena; /* lasts as long as the process */
    GpuConfig gpu;
    Device *device;
    Allocation *heap; /* once a kernel has needed it */
    int resets;
    CudaError pending_error; /* of a kernel that the host has not waited for yet */
    CudaError sticky_error;
    size_t limits[LIMIT_COUNT];
} CudaContext;

extern CudaContext cuda_context;
/* A frame here is several times as large as on a GPU, and so is a stack. */
enum { STACK_GROWTH = 8 };
/* The memPitch that the device reports. */
enum { MAX_COPY_PITCH = INT32_MAX };
/* 12 or 13. */
extern const int RUNTIME_MAJOR;

/* Takes the lock, and returns the sticky error. */
CudaError call_begin(const char *name);
/* Notes an error as the thread's last. */
CudaError call_end(CudaError status);
void call_clear_last_error(void);
#define CALL(work) call_end(call_begin(__func__) ? cuda_context.sticky_error : (CudaError)(work))
/* For the calls that still work after a fault. */
#define CALL_ALWAYS(work) call_end((call_begin(__func__), (CudaError)(work)))
#define RETURN_THROUGH(pointer, value)                                                             \
    ((pointer) ? (*(pointer) = (value), cudaSuccess) : cudaErrorInvalidValue)

/* With --default-stream=per-thread, a program calls these names instead. */
#define ALIAS(name, ending)                                                                        \
    extern __typeof__(name) name##_##ending __attribute__((alias(#name), visibility("default")))
#define UNSUPPORTED(name)                                                                          \
    __attribute__((visibility("default"))) CudaError name(void) {                                  \
        return CALL_ALWAYS(message_unsupported(NULL));                                             \
    }

/* Programs seldom look at errors, so these also say why on standard error, once for each call and
 * format. `what` is the part of the call that is not supported, or null for all of it. */
CudaError message_refuse(CudaError status, const char *format, ...) PRINTF(2);
CudaError message_unsupported(const char *what);
/* Whether this call has not yet spoken of the topic. */
bool message_is_first(const char *topic);
void message_print(const char *format, ...) PRINTF(1);

/* Whatever a program holds a handle or a pointer to. Each kind of structure starts with one. */
typedef enum {
    OBJECT_FUNCTION,
    OBJECT_VARIABLE,
    OBJECT_BUFFER, /* from here on they end with a reset */
    OBJECT_STREAM,
    OBJECT_EVENT,
    OBJECT_ARRAY,
    OBJECT_TEXTURE,
    OBJECT_KINDS
} ObjectKind;

typedef struct {
    ObjectKind kind;
    uint64_t first, last; /* the addresses that it is known by */
} DriverObject;

/* Zeroed but for its Object. With a size of 0, it is known by its own address. */
void *object_new(ObjectKind kind, size_t bytes, uint64_t address, uint64_t size);
void *object_find(ObjectKind kind, uint64_t address);
/* Null if there is none left. */
void *object_any(ObjectKind kind);
void object_free(void *object);
/* The same for a handle that the program gives, which may be none. */
CudaError object_destroy(ObjectKind kind, void *handle);

INLINE uint64_t address_of(const void *pointer) {
    return (uintptr_t)pointer;
}
INLINE void *pointer_to(uint64_t address) {
    return (void *)(uintptr_t)address; /* NOLINT(performance-no-int-to-ptr): it is the API */
}

/* A new, empty device. */
void device_start(void);
CudaError context_check_device(int device);
int64_t properties_memory_bytes(void);
/* 80 for 8.0. */
int properties_capability(void);
CudaError device_properties(void *properties, int device);
