/* Work for a stream, as a function and its arguments. It runs at once, with two exceptions. If
 * the stream is being captured, it becomes a node of the graph, and runs at each launch of that. If
 * it must wait for a kernel that waits for a flag, it goes in the backlog (backlog.h). */
#pragma once

#include "cuda/driver/graph_types.h"
#include "cuda/driver/queue.h"

typedef struct {
    NodeType type;
    /* Does the work, and submits its commands. Returns cudaErrorNotReady if it must wait,
     * and is then called again. Null for a node that only orders others. */
    CudaError (*run)(CudaStream *stream, const void *arguments);
    /* A node keeps a copy of these bytes, so they must point at nothing that ends with the call. */
    const void *arguments;
    size_t size;
} Operation;

/* For arguments that are one variable. */
#define OPERATION(node_type, function, variable)                                                   \
    ((Operation){.type = (node_type),                                                              \
                 .run = (function),                                                                \
                 .arguments = &(variable),                                                         \
                 .size = sizeof(variable)})

/* Takes a handle from the program, which may be invalid. */
CudaError operation_issue(CudaStream *handle, Operation operation);
/* Runs it now, whether or not the stream is being captured. */
CudaError operation_run(CudaStream *stream, Operation operation);
