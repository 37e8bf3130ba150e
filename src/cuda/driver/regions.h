/* The memory that a program has asked for. */
#pragma once

#include "cuda/driver/runtime.h"

typedef enum {
    REGION_DEVICE,
    REGION_ARRAY,
    REGION_MANAGED, /* from here on the host has the bytes at the same address */
    REGION_VARIABLE,
    REGION_PINNED,
    REGION_REGISTERED
} RegionKind;

typedef struct {
    Object object;
    RegionKind kind;
    unsigned flags;
    Allocation *allocation;
} Region;

/* Null if the device or the host has no room. */
Region *region_new(RegionKind kind, size_t size);
/* Over bytes that the host keeps. */
Region *region_over(RegionKind kind, void *bytes, size_t size);
void region_free(Region *region);
/* Zeroed pages that the host and the device can share. Null if there is no room. */
void *shared_pages(size_t size);

/* The allocation that holds the address, of any kind, or null. */
Allocation *allocation_at(uint64_t address);
INLINE bool is_device_address(uint64_t address) {
    return address >= DEVICE_BASE && address < SHARED_BASE;
}
/* The host may have written to these since the last launch. */
void announce_host_writes(void);
/* For a hint about where managed memory should be, which changes no result and no time. */
Status check_hint(const void *pointer, size_t size, MemoryLocation location);
/* Makes the crash of a host that touches device memory say why. */
void explain_host_faults(void);
