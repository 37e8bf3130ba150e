#include "cuda/driver/ipc.h"

#include "cuda/driver/messages.h"
#include "gpu/written.h"
#include "host/allocation.h"
#include "host/mappings.h"
#include "host/shared_files.h"

#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

/* The kinds of a handle spell "wlpm" and "wlpe", so that stray bytes are no handle. */
enum { HANDLE_OF_MEMORY = 0x6d706c77, HANDLE_OF_EVENT = 0x65706c77, LAZY_PEER_ACCESS = 1 };

typedef struct BufferSharing {
    struct BufferSharing *next;
    CudaBuffer *buffer;
    CudaIpcHandle handle;
    int opens; /* 0 in the process that has allocated it */
} BufferSharing;

static BufferSharing *sharings;
static int turn = -1;

static char *path_of(Arena *arena, CudaIpcHandle handle) {
    return arena_format(arena, "%s/shared-%" PRIu32 "-%" PRIu64, cuda_context.session.folder,
                        handle.process, handle.serial);
}

static CudaError create_file(CudaIpcHandle *handle, uint32_t kind, uint64_t size, void **bytes) {
    static uint64_t files;
    if (!cuda_context.session.folder)
        return message_unsupported("outside `warploom exec`");
    Arena arena = allocation_arena();
    *handle = (CudaIpcHandle){.kind = kind, .process = getpid(), .serial = ++files, .size = size};
    *bytes = mapping_of_file(path_of(&arena, *handle), size);
    arena_free(&arena);
    return *bytes ? cudaSuccess
                  : message_refuse(cudaErrorMapBufferObjectFailed,
                                   "the temporary folder is full; set TMPDIR to another");
}

static CudaError open_file(CudaIpcHandle handle, uint32_t kind, void **bytes) {
    if (handle.kind == kind && handle.process == (uint32_t)getpid())
        return message_refuse(cudaErrorDeviceUninitialized,
                              "a process cannot open a handle of its own");
    Arena arena = allocation_arena();
    const char *path =
        handle.kind == kind && cuda_context.session.folder ? path_of(&arena, handle) : NULL;
    *bytes = path && shared_file_exists(path) ? mapping_of_file(path, handle.size) : NULL;
    arena_free(&arena);
    return *bytes ? cudaSuccess
                  : message_refuse(cudaErrorInvalidValue,
                                   "the handle names nothing that a process under this `warploom "
                                   "exec` shares");
}

/* The other processes' stores are not seen, so all bytes count as written. */
static BufferSharing *share(CudaBuffer *buffer, CudaIpcHandle handle, void *bytes) {
    Allocation *allocation = buffer->allocation;
    memory_writable(&cuda_context.device->memory, allocation, 0, allocation->size);
    written_mark(allocation, 0, allocation->size);
    allocation->bytes = bytes;
    BufferSharing *sharing = allocation_zeroed(1, sizeof *sharing);
    *sharing = (BufferSharing){.next = sharings, .buffer = buffer, .handle = handle};
    return sharings = buffer->sharing = sharing;
}

CudaError ipc_export_memory(CudaIpcHandle *handle, const void *pointer) {
    CudaBuffer *buffer = object_find(OBJECT_BUFFER, address_of(pointer));
    if (!handle || !buffer || buffer->kind != BUFFER_DEVICE || buffer->pool_usage)
        return message_refuse(cudaErrorInvalidValue, "only memory from cudaMalloc can be shared");
    if (!buffer->sharing) {
        const Allocation *allocation = buffer->allocation;
        void *bytes = NULL;
        CudaError status = create_file(handle, HANDLE_OF_MEMORY, allocation->size, &bytes);
        if (status)
            return status;
        share(buffer, *handle, memcpy(bytes, allocation->bytes, allocation->size));
    }
    return RETURN_THROUGH(handle, buffer->sharing->handle);
}

CudaError ipc_open_memory(void **pointer, CudaIpcHandle handle, unsigned flags) {
    if (!pointer || flags > LAZY_PEER_ACCESS)
        return cudaErrorInvalidValue;
    BufferSharing *sharing = sharings;
    while (sharing && !(sharing->opens && memcmp(&sharing->handle, &handle, sizeof handle) == 0))
        sharing = sharing->next;
    if (!sharing) {
        void *bytes = NULL;
        CudaError status = open_file(handle, HANDLE_OF_MEMORY, &bytes);
        if (status)
            return status;
        CudaBuffer *buffer = buffer_new(BUFFER_DEVICE, handle.size);
        if (!buffer) {
            mapping_free(bytes, handle.size);
            return cudaErrorMemoryAllocation;
        }
        sharing = share(buffer, handle, bytes);
    }
    sharing->opens++;
    return RETURN_THROUGH(pointer, pointer_to(sharing->buffer->object.first));
}

CudaError ipc_close_memory(void *pointer) {
    CudaBuffer *buffer = object_find(OBJECT_BUFFER, address_of(pointer));
    if (!buffer || !buffer->sharing || !buffer->sharing->opens)
        return message_refuse(cudaErrorInvalidValue,
                              "%p is not a pointer that cudaIpcOpenMemHandle gave", pointer);
    if (--buffer->sharing->opens == 0)
        buffer_free(buffer);
    return cudaSuccess;
}

void ipc_release_memory(CudaBuffer *buffer) {
    BufferSharing *sharing = buffer->sharing, **link = &sharings;
    while (*link != sharing)
        link = &(*link)->next;
    *link = sharing->next;
    mapping_free(buffer->allocation->bytes, buffer->allocation->size);
    Arena arena = allocation_arena();
    if (sharing->handle.process == (uint32_t)getpid())
        remove(path_of(&arena, sharing->handle));
    arena_free(&arena);
    free(sharing);
}

CudaError ipc_create_event(SharedEvent **event) {
    CudaIpcHandle handle;
    void *bytes = NULL;
    CudaError status = create_file(&handle, HANDLE_OF_EVENT, sizeof **event, &bytes);
    if (!status)
        (*event = bytes)->handle = handle;
    return status;
}

CudaError ipc_open_event(SharedEvent **event, CudaIpcHandle handle) {
    void *bytes = NULL;
    handle.size = sizeof **event;
    CudaError status = open_file(handle, HANDLE_OF_EVENT, &bytes);
    *event = bytes;
    return status;
}

void ipc_take_turn(void) {
    if (!sharings || turn >= 0)
        return;
    Arena arena = allocation_arena();
    turn = shared_file_lock(arena_format(&arena, "%s/turn", cuda_context.session.folder));
    arena_free(&arena);
}

void ipc_end_turn(void) {
    if (turn >= 0)
        close(turn);
    turn = -1;
}
