/* The CUDA runtime inside a kernel, which a program that is built with -rdc may call.
 *
 * We link such a program's PTX with PTX of our own, in place of NVIDIA's libcudadevrt. So both
 * engines and the checker run these calls as they run any code. A launch, a copy or an event only
 * adds a record to a mailbox in global memory, and child_grids.h carries the records out once the
 * kernel has ended. CUDA allows that, since a kernel cannot wait for what it has launched. */
#pragma once

#include "cuda/driver/cuda_types.h"
#include "isa/kernel.h"

/* The variable of our PTX that points at the mailbox. */
#define MAILBOX_VARIABLE "warploom_mailbox"
/* The variable that counts the streams and events which kernels have made. */
#define HANDLE_VARIABLE "warploom_next_handle"

typedef enum {
    DEVICE_CALL_NONE, /* a launch whose kernel has got room for its arguments, but no more */
    DEVICE_CALL_LAUNCH,
    DEVICE_CALL_COPY,
    DEVICE_CALL_SET,
    DEVICE_CALL_RECORD_EVENT,
    DEVICE_CALL_AWAIT_EVENT
} DeviceCallKind;

/* The handles of streams in a kernel. The stream 0 is one for each block, and those that kernels
 * create come after these. */
enum { DEVICE_STREAM_PER_THREAD = 2, DEVICE_STREAM_TAIL, DEVICE_STREAM_FIRE_AND_FORGET };

enum { DEVICE_CALL_THREAD_BITS = 10, DEVICE_PARAMETER_BYTES = 4096, MAILBOX_ERRORS = 4096 };

typedef struct {
    uint64_t kind;   /* a DeviceCallKind */
    uint64_t thread; /* the caller's block, above DEVICE_CALL_THREAD_BITS for its thread */
    uint64_t stream;
    union {
        uint64_t event;
        struct {
            uint64_t function; /* its address, as the PTX front end numbers functions */
            Dim3 blocks, threads;
            uint64_t shared_bytes;
        } launch;
        /* A copy or a set. For a set, `from` is the value. */
        struct {
            uint64_t to, from, width, to_pitch, from_pitch, height;
        } box;
    };
    _Alignas(16) uint8_t parameters[DEVICE_PARAMETER_BYTES];
} DeviceCall;

typedef struct {
    uint32_t count, capacity; /* of `calls`; the count goes on past the capacity */
    /* Each thread's last error, at its number modulo MAILBOX_ERRORS, with that number above it. */
    uint64_t errors[MAILBOX_ERRORS];
    DeviceCall calls[];
} Mailbox;

/* Whether the PTX calls the runtime. */
bool device_runtime_is_needed(Span ptx);
Span device_runtime_ptx(ErrorContext *errors);
