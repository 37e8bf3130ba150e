/* Device memory and events that the processes of one session share, as cudaIpcGetMemHandle and its
 * kin give them. Each lies in a file of the session's folder, which the processes map, and a handle
 * holds that file's number. Every process keeps its own GPU otherwise, with its own time. */
#pragma once

#include "cuda/driver/buffers.h"

/* Stands for cudaIpcMemHandle_t and for cudaIpcEventHandle_t. */
typedef struct {
    uint32_t kind, process;
    uint64_t serial, size;
    char unused[40];
} CudaIpcHandle;

/* An event's records are numbered from 1, over all processes. */
typedef struct {
    CudaIpcHandle handle;
    _Atomic int64_t recorded;  /* the last that has been asked for */
    _Atomic int64_t submitted; /* the last whose earlier work has been done */
} SharedEvent;

CudaError ipc_export_memory(CudaIpcHandle *handle, const void *pointer);
CudaError ipc_open_memory(void **pointer, CudaIpcHandle handle, unsigned flags);
CudaError ipc_close_memory(void *pointer);
/* For buffer_free, of a buffer that has a `sharing`. */
void ipc_release_memory(CudaBuffer *buffer);

CudaError ipc_create_event(SharedEvent **event);
CudaError ipc_open_event(SharedEvent **event, CudaIpcHandle handle);

/* The engines undo and redo a launch's stores, which no other process may see. So processes that
 * share memory take turns: each has a lock from its first operation until it leaves the context. */
void ipc_take_turn(void);
void ipc_end_turn(void);
