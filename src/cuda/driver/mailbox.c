#include "cuda/driver/mailbox.h"

#include "cuda/driver/buffers.h"
#include "cuda/driver/messages.h"
#include "frontend/ptx/module.h"
#include "host/allocation.h"

/* On a GPU, children end while their parent runs, and so make room for more. Here they all wait, so
 * we allow more than cudaLimitDevRuntimePendingLaunchCount. Unused records take no memory. */
enum { SPARE_CALLS = 1 << 14 };

static uint64_t mailbox_address;

/* The allocation of the variable that points at the mailbox, or null if the kernel has none. */
static Allocation *pointer_of(const CudaFunction *function) {
    int symbol = symbols_find(&function->kernel->symbols, span_literal(MAILBOX_VARIABLE));
    return symbol < 0 ? NULL : buffer_allocation_at(function->addresses[symbol]);
}

bool mailbox_is_used_by(const CudaFunction *function) {
    return pointer_of(function);
}

void mailbox_open(const CudaFunction *function) {
    Memory *memory = &cuda_context.device->memory;
    Allocation *pointer = pointer_of(function);
    if (!pointer)
        return;
    Allocation *allocation = buffer_allocation_at(mailbox_address);
    size_t capacity = MIN(cuda_context.limits[LIMIT_PENDING_LAUNCHES], 1 << 22) + SPARE_CALLS;
    int64_t size = (int64_t)(sizeof(Mailbox) + capacity * sizeof(DeviceCall));
    if (!allocation || allocation->size < size) {
        if (allocation)
            memory_release(memory, allocation);
        if (!(allocation = memory_allocate(memory, size)))
            allocation_fail();
        allocation->name = span_literal("launches");
        mailbox_address = allocation->address;
    }
    Mailbox *mailbox = (Mailbox *)memory_writable(memory, allocation, 0, sizeof *mailbox);
    memset(mailbox, 0, sizeof *mailbox);
    mailbox->capacity = (uint32_t)capacity;
    store_bits(memory_writable(memory, pointer, 0, sizeof mailbox_address), mailbox_address,
               sizeof mailbox_address);
}

const void *mailbox_stub_of(const CudaFunction *caller, const DeviceCall *launch) {
    Span entry = ptx_module_entry_at(caller->module->ptx, launch->launch.function);
    return entry.length ? function_stub_named(caller->module, entry) : NULL;
}

/* A launch whose kernel cannot be loaded fails later, and says why then. */
static size_t parameter_bytes(const CudaFunction *caller, const DeviceCall *call) {
    CudaFunction *child = NULL;
    const void *stub = call->kind == DEVICE_CALL_LAUNCH ? mailbox_stub_of(caller, call) : NULL;
    return stub && !function_load(stub, &child) ? (size_t)child->kernel->parameter_bytes : 0;
}

DeviceCalls mailbox_collect(Arena *arena, const CudaFunction *function) {
    DeviceCalls calls = {0};
    if (!pointer_of(function))
        return calls;
    const Allocation *allocation = buffer_allocation_at(mailbox_address);
    const Mailbox *mailbox = (const Mailbox *)allocation->bytes;
    /* A stray store can have changed the mailbox's own idea of its size. */
    size_t capacity = ((size_t)allocation->size - sizeof *mailbox) / sizeof(DeviceCall);
    if (mailbox->count > mailbox->capacity && message_is_first("pending launches"))
        message_print("%s makes more than %s, and the rest give "
                      "cudaErrorLaunchPendingCountExceeded; raise "
                      "cudaLimitDevRuntimePendingLaunchCount",
                      function->kernel->name, phrase_count(mailbox->capacity, "launch").text);
    for (size_t i = 0; i < MIN(MIN(mailbox->count, mailbox->capacity), capacity); i++) {
        const DeviceCall *call = &mailbox->calls[i];
        size_t bytes = parameter_bytes(function, call), header = offsetof(DeviceCall, parameters);
        const DeviceCall *copy = memcpy(arena_take_aligned(arena, header + bytes, 1), call,
                                        header + MIN(bytes, DEVICE_PARAMETER_BYTES));
        *APPEND(arena, calls) = copy;
    }
    return calls;
}

void mailbox_omit(TouchedBytes *touched) {
    touched_bytes_omit(touched, buffer_allocation_at(mailbox_address));
}

const Allocation *mailbox_with_calls(void) {
    const Allocation *allocation = buffer_allocation_at(mailbox_address);
    return allocation && ((const Mailbox *)allocation->bytes)->count ? allocation : NULL;
}

bool mailbox_counts_handles_at(uint64_t address) {
    const Allocation *allocation = buffer_allocation_at(address);
    return allocation && span_equals(allocation->name, HANDLE_VARIABLE);
}
