#include "cuda/driver/objects.h"

#include "host/allocation.h"

#include <search.h>
#include <stdlib.h>

/* The root of a tsearch tree. */
static void *objects;

/* Ranges that overlap compare equal, so any address in a range finds its object. */
static int compare_objects(const void *left, const void *right) {
    const DriverObject *a = left, *b = right;
    return a->kind != b->kind ? (int)a->kind - (int)b->kind
                              : (a->first > b->last) - (a->last < b->first);
}

void *object_new(ObjectKind kind, size_t bytes, uint64_t address, uint64_t size) {
    DriverObject *object = allocation_zeroed(1, bytes);
    uint64_t first = size ? address : address_of(object);
    *object = (DriverObject){.kind = kind, .first = first, .last = size ? first + size - 1 : first};
    DriverObject **slot = tsearch(object, &objects, compare_objects);
    if (!slot)
        allocation_fail();
    /* This replaces an object of an unloaded library, whose addresses a new library has taken. */
    *slot = object;
    return object;
}

static void *find(ObjectKind kind, uint64_t first, uint64_t last) {
    void *const *slot = tfind(&(DriverObject){.kind = kind, .first = first, .last = last}, &objects,
                              compare_objects);
    return slot ? *slot : NULL;
}

void *object_find(ObjectKind kind, uint64_t address) {
    return find(kind, address, address);
}

void *object_any(ObjectKind kind) {
    return find(kind, 0, UINT64_MAX);
}

void object_free(void *object) {
    tdelete(object, &objects, compare_objects);
    free(object);
}

CudaError object_destroy(ObjectKind kind, void *handle) {
    if (!object_find(kind, address_of(handle)))
        return cudaErrorInvalidResourceHandle;
    object_free(handle);
    return cudaSuccess;
}
