#include "cuda/driver/node_parameters.h"

#include "cuda/driver/events.h"
#include "cuda/driver/functions.h"
#include "cuda/driver/graph_conditions.h"
#include "cuda/driver/graph_memory.h"
#include "cuda/driver/launching.h"
#include "cuda/driver/messages.h"
#include "cuda/driver/program_log.h"
#include "cuda/driver/streams.h"

static const NodeWork INVALID = {.problem = cudaErrorInvalidValue};

NodeWork node_work_of_kernel(const CudaKernelNodeParams *kernel) {
    if (!kernel)
        return INVALID;
    if (kernel->extra)
        return (NodeWork){.problem = message_unsupported("with `extra`")};
    NodeWork work = {.site = program_log_call_site()};
    work.problem =
        launching_describe(&(CudaLaunchConfig){.gridDim = kernel->gridDim,
                                               .blockDim = kernel->blockDim,
                                               .dynamicSmemBytes = kernel->sharedMemBytes},
                           kernel->func, kernel->kernelParams, false, &work.operation);
    return work;
}

NodeWork node_work_of_copy(CopyOperation copy) {
    CudaError problem = memcpy_check(&copy);
    return problem ? (NodeWork){.problem = problem}
                   : node_work_of(OPERATION(NODE_MEMCPY, memcpy_run, copy));
}

NodeWork node_work_of_set(const CudaMemsetParams *set) {
    if (!set || !set->dst ||
        (set->elementSize != 1 && set->elementSize != 2 && set->elementSize != 4))
        return INVALID;
    SetOperation operation = {
        .to = {.address = address_of(set->dst), .pitch = set->height > 1 ? set->pitch : SIZE_MAX},
        .box = {.width = set->width * set->elementSize, .height = set->height, .depth = 1},
        .value = set->value,
        .element_bytes = set->elementSize};
    return node_work_of(OPERATION(NODE_MEMSET, memcpy_run_set, operation));
}

NodeWork node_work_of_host(const CudaHostNodeParams *host) {
    if (!host || !host->fn)
        return INVALID;
    HostOperation operation = {.function = host->fn, .data = host->userData};
    return node_work_of(OPERATION(NODE_HOST, stream_run_host_function, operation));
}

NodeWork node_work_of_child(CudaGraph *child) {
    return graph_find(child)
               ? node_work_copy(&(NodeWork){.operation.type = NODE_GRAPH, .child = child})
               : INVALID;
}

NodeWork node_work_of_event(NodeType type, CudaEvent *event) {
    return event_exists(event)
               ? node_work_of(OPERATION(
                     type, type == NODE_EVENT_RECORD ? event_run_record : event_run_wait, event))
               : INVALID;
}

NodeWork node_work_of_any(CudaGraphNodeParams *parameters) {
    if (!parameters)
        return INVALID;
    switch (parameters->type) {
    case NODE_KERNEL: return node_work_of_kernel(&parameters->kernel);
    case NODE_MEMCPY: return node_work_of_copy(memcpy_of_3d(&parameters->memcpy.copyParams));
    case NODE_MEMSET: return node_work_of_set(&parameters->memset);
    case NODE_HOST: return node_work_of_host(&parameters->host);
    case NODE_GRAPH: return node_work_of_child(parameters->graph);
    case NODE_EMPTY: return (NodeWork){.operation.type = NODE_EMPTY};
    case NODE_EVENT_WAIT:
    case NODE_EVENT_RECORD:
        return node_work_of_event((NodeType)parameters->type, parameters->event);
    case NODE_MEM_ALLOC: return graph_memory_allocation(&parameters->alloc);
    case NODE_MEM_FREE: return graph_memory_free(parameters->dptr);
    case NODE_CONDITIONAL: return graph_condition_node(&parameters->conditional);
    default: return (NodeWork){.problem = message_unsupported("for semaphores")};
    }
}

/* The arguments are a copy in the graph's arena, so they outlast a change of the node. */
static CudaKernelNodeParams kernel_parameters(const CudaGraphNode *node) {
    const Operation *operation = &node->work.operation;
    Arena *arena = &node->graph->arena;
    LaunchOperation *launch =
        memcpy(arena_take(arena, 1, operation->size), operation->arguments, operation->size);
    const Kernel *kernel =
        ((const CudaFunction *)object_find(OBJECT_FUNCTION, address_of(launch->stub)))->kernel;
    void **arguments = NEW(arena, void *, kernel->parameters.count);
    for (int i = 0; i < kernel->parameters.count; i++)
        arguments[i] = launch->parameters + kernel->parameters.items[i].offset;
    return (CudaKernelNodeParams){.func = launch->stub,
                                  .gridDim = launch->blocks,
                                  .blockDim = launch->threads,
                                  .sharedMemBytes = (unsigned)launch->shared_bytes,
                                  .kernelParams = arguments};
}

static CudaPitchedPtr pitched_pointer(CopyOperand operand, CudaExtent box) {
    return (CudaPitchedPtr){.ptr = pointer_to(operand.address),
                            .pitch = operand.pitch == SIZE_MAX ? box.width : operand.pitch,
                            .xsize = box.width,
                            .ysize = MAX(operand.slice_rows, box.height)};
}

static CudaMemcpy3DParms copy_parameters(const CopyOperation *copy) {
    return (CudaMemcpy3DParms){.srcPtr = pitched_pointer(copy->from, copy->box),
                               .dstPtr = pitched_pointer(copy->to, copy->box),
                               .extent = copy->box,
                               .kind = copy->direction};
}

static CudaMemsetParams set_parameters(const SetOperation *set) {
    return (CudaMemsetParams){.dst = pointer_to(set->to.address),
                              .pitch = set->to.pitch == SIZE_MAX ? 0 : set->to.pitch,
                              .value = set->value,
                              .elementSize = set->element_bytes,
                              .width = set->box.width / set->element_bytes,
                              .height = set->box.height * set->box.depth};
}

CudaError node_parameters_get(const CudaGraphNode *node, NodeType type, void *parameters) {
    if (!graph_find_node(node) || node->work.operation.type != type || !parameters)
        return cudaErrorInvalidValue;
    const Operation *operation = &node->work.operation;
    const HostOperation *host = operation->arguments;
    switch (type) {
    case NODE_KERNEL:
        if (operation->run != launching_run)
            return message_unsupported("for a library's kernel");
        *(CudaKernelNodeParams *)parameters = kernel_parameters(node);
        break;
    case NODE_MEMCPY:
        *(CudaMemcpy3DParms *)parameters = copy_parameters(operation->arguments);
        break;
    case NODE_MEMSET: *(CudaMemsetParams *)parameters = set_parameters(operation->arguments); break;
    case NODE_HOST:
        *(CudaHostNodeParams *)parameters =
            (CudaHostNodeParams){.fn = host->function, .userData = host->data};
        break;
    case NODE_GRAPH: *(CudaGraph **)parameters = node->work.child; break;
    default: memcpy(parameters, operation->arguments, operation->size);
    }
    return cudaSuccess;
}
