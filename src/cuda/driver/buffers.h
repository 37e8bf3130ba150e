/* The memory that a program has asked for. */
#pragma once

#include "cuda/driver/context.h"

typedef enum {
    BUFFER_DEVICE,
    BUFFER_ARRAY,
    BUFFER_MANAGED, /* from here on the host has the bytes at the same address */
    BUFFER_VARIABLE,
    BUFFER_PINNED,
    BUFFER_REGISTERED
} BufferKind;

typedef struct {
    DriverObject object;
    BufferKind kind;
    unsigned flags;
    Allocation *allocation;
} CudaBuffer;

/* Null if the device or the host has no room. */
CudaBuffer *buffer_new(BufferKind kind, size_t size);
/* Over bytes that the host keeps. */
CudaBuffer *buffer_wrap(BufferKind kind, void *bytes, size_t size);
void buffer_free(CudaBuffer *buffer);
/* Zeroed pages that the host and the device can share. Null if there is no room. */
void *buffer_map_host_pages(size_t size);

/* The allocation that holds the address, of any kind, or null. */
Allocation *buffer_allocation_at(uint64_t address);
INLINE bool buffer_is_device_only(uint64_t address) {
    return address >= DEVICE_BASE && address < HOST_VISIBLE_BASE;
}
/* The host may have written to these since the last launch. */
void buffers_note_host_writes(void);
/* For a hint about where managed memory should be, which changes no result and no time. */
CudaError buffer_check_hint(const void *pointer, size_t size, CudaMemLocation location);
/* Makes the crash of a host that touches device memory say why. */
void buffers_explain_host_faults(void);
