/* The runtime API's graphs and stream capture. The calls that differ between versions of CUDA are
 * in edge_calls.inc. */
#include "cuda/cudart/entry_point.h"
#include "cuda/driver/capture.h"
#include "cuda/driver/graph_conditions.h"
#include "cuda/driver/graph_execs.h"
#include "cuda/driver/graph_memory.h"
#include "cuda/driver/node_parameters.h"
#include "cuda/driver/streams.h"

STREAM_CALL(cudaStreamBeginCapture, capture_begin(stream, mode, NULL, NULL, 0), CudaStream *stream,
            int mode)

STREAM_CALL(cudaStreamBeginCaptureToGraph,
            graph ? capture_begin(stream, mode, graph, dependencies, count) : cudaErrorInvalidValue,
            CudaStream *stream, CudaGraph *graph, CudaGraphNode *const *dependencies,
            UNUSED const CudaGraphEdgeData *edges, size_t count, int mode)

STREAM_CALL(cudaStreamEndCapture, capture_end(stream, graph), CudaStream *stream, CudaGraph **graph)

STREAM_CALL(cudaStreamIsCapturing, capture_get_info(stream, (CaptureAnswer){.status = status}),
            CudaStream *stream, int *status)

CUDA_API CudaError cudaThreadExchangeStreamCaptureMode(int *mode) {
    return CALL(capture_exchange_mode(mode));
}

CUDA_API CudaError cudaGraphCreate(CudaGraph **graph, unsigned flags) {
    return CALL(flags ? cudaErrorInvalidValue : RETURN_THROUGH(graph, graph_new()));
}

CUDA_API CudaError cudaGraphConditionalHandleCreate(uint64_t *handle, const CudaGraph *graph,
                                                    unsigned default_value, unsigned flags) {
    return CALL(graph_condition_create(handle, graph, default_value, flags));
}

CUDA_API CudaError cudaGraphClone(CudaGraph **clone, const CudaGraph *graph) {
    return CALL(graph_find(graph) ? RETURN_THROUGH(clone, graph_copy(graph))
                                  : cudaErrorInvalidValue);
}

CUDA_API CudaError cudaGraphDestroy(CudaGraph *graph) {
    return CALL(graph_destroy(graph));
}

CUDA_API CudaError cudaGraphDestroyNode(CudaGraphNode *node) {
    return CALL(graph_destroy_node(node));
}

/* As RETURN_THROUGH, for a value that needs `node` to be found. */
#define RETURN_FROM_NODE(found, pointer, value)                                                    \
    ((node = (found)) ? RETURN_THROUGH(pointer, value) : cudaErrorInvalidValue)

CUDA_API CudaError cudaGraphNodeFindInClone(CudaGraphNode **clone, CudaGraphNode *node,
                                            const CudaGraph *graph) {
    return CALL(RETURN_FROM_NODE(
        graph_find(graph) && graph_find_node(node) ? graph_find_clone(graph, node) : NULL, clone,
        node));
}

CUDA_API CudaError cudaGraphNodeGetType(const CudaGraphNode *node, int *type) {
    return CALL(RETURN_FROM_NODE(graph_find_node(node), type, node->work.operation.type));
}

CUDA_API CudaError cudaGraphGetNodes(const CudaGraph *graph, CudaGraphNode **nodes, size_t *count) {
    return CALL(graph_get_nodes(graph, false, (GraphAnswer){.nodes = nodes, .count = count}));
}

CUDA_API CudaError cudaGraphGetRootNodes(const CudaGraph *graph, CudaGraphNode **nodes,
                                         size_t *count) {
    return CALL(graph_get_nodes(graph, true, (GraphAnswer){.nodes = nodes, .count = count}));
}

CUDA_API CudaError cudaGraphDebugDotPrint(const CudaGraph *graph, const char *path,
                                          UNUSED unsigned flags) {
    return CALL(graph_print_dot(graph, path));
}

/* Each of these defines a call from its last parameters, of which `work` makes a NodeWork. */
#define ADDING(name, work, ...)                                                                    \
    CUDA_API CudaError cudaGraphAdd##name(CudaGraphNode **added, CudaGraph *graph,                 \
                                          CudaGraphNode *const *dependencies, size_t count,        \
                                          __VA_ARGS__) {                                           \
        return CALL(graph_add_node(added, graph, dependencies, count, work));                      \
    }
#define SETTING(name, work, ...)                                                                   \
    CUDA_API CudaError cudaGraph##name(CudaGraphNode *node, __VA_ARGS__) {                         \
        return CALL(graph_set_node(node, work));                                                   \
    }                                                                                              \
    CUDA_API CudaError cudaGraphExec##name(CudaGraphExec *exec, CudaGraphNode *node,               \
                                           __VA_ARGS__) {                                          \
        return CALL(graph_set_node(graph_exec_find_node(exec, node), work));                       \
    }
#define ADDING_AND_SETTING(adding, setting, ...)                                                   \
    ADDING(adding, __VA_ARGS__) SETTING(setting, __VA_ARGS__)
#define GETTING(name, type)                                                                        \
    CUDA_API CudaError cudaGraph##name(const CudaGraphNode *node, void *parameters) {              \
        return CALL(node_parameters_get(node, type, parameters));                                  \
    }

static NodeWork flat_copy(CopyOperand to, CopyOperand from, size_t size, int direction) {
    return node_work_of_copy(
        (CopyOperation){.to = to, .from = from, .box = {size, 1, 1}, .direction = direction});
}

/* clang-format off */
ADDING_AND_SETTING(KernelNode, KernelNodeSetParams, node_work_of_kernel(kernel),
                   const CudaKernelNodeParams *kernel)
ADDING_AND_SETTING(MemcpyNode, MemcpyNodeSetParams, node_work_of_copy(memcpy_of_3d(copy)),
                   const CudaMemcpy3DParms *copy)
ADDING_AND_SETTING(MemcpyNode1D, MemcpyNodeSetParams1D,
                   flat_copy(memcpy_flat_operand(to), memcpy_flat_operand(from), size, direction),
                   void *to, const void *from, size_t size, int direction)
ADDING_AND_SETTING(MemcpyNodeToSymbol, MemcpyNodeSetParamsToSymbol,
                   flat_copy(memcpy_symbol_operand(symbol, offset), memcpy_flat_operand(from),
                             size, direction),
                   const void *symbol, const void *from, size_t size, size_t offset, int direction)
ADDING_AND_SETTING(MemcpyNodeFromSymbol, MemcpyNodeSetParamsFromSymbol,
                   flat_copy(memcpy_flat_operand(to), memcpy_symbol_operand(symbol, offset),
                             size, direction),
                   void *to, const void *symbol, size_t size, size_t offset, int direction)
ADDING_AND_SETTING(MemsetNode, MemsetNodeSetParams, node_work_of_set(set),
                   const CudaMemsetParams *set)
ADDING_AND_SETTING(HostNode, HostNodeSetParams, node_work_of_host(host),
                   const CudaHostNodeParams *host)
ADDING_AND_SETTING(EventRecordNode, EventRecordNodeSetEvent,
                   node_work_of_event(NODE_EVENT_RECORD, event), CudaEvent *event)
ADDING_AND_SETTING(EventWaitNode, EventWaitNodeSetEvent,
                   node_work_of_event(NODE_EVENT_WAIT, event), CudaEvent *event)
ADDING(ChildGraphNode, node_work_of_child(child), CudaGraph *child)
ADDING(MemAllocNode, graph_memory_allocation(allocation), CudaMemAllocNodeParams *allocation)
ADDING(MemFreeNode, graph_memory_free(pointer), void *pointer)
SETTING(NodeSetParams, node_work_of_any(parameters), CudaGraphNodeParams *parameters)

GETTING(KernelNodeGetParams, NODE_KERNEL)
GETTING(MemcpyNodeGetParams, NODE_MEMCPY)
GETTING(MemsetNodeGetParams, NODE_MEMSET)
GETTING(HostNodeGetParams, NODE_HOST)
GETTING(ChildGraphNodeGetGraph, NODE_GRAPH)
GETTING(EventRecordNodeGetEvent, NODE_EVENT_RECORD)
GETTING(EventWaitNodeGetEvent, NODE_EVENT_WAIT)
GETTING(MemAllocNodeGetParams, NODE_MEM_ALLOC)
GETTING(MemFreeNodeGetParams, NODE_MEM_FREE)
/* clang-format on */

CUDA_API CudaError cudaGraphAddEmptyNode(CudaGraphNode **added, CudaGraph *graph,
                                         CudaGraphNode *const *dependencies, size_t count) {
    return CALL(graph_add_node(added, graph, dependencies, count,
                               (NodeWork){.operation.type = NODE_EMPTY}));
}

CUDA_API CudaError cudaGraphExecChildGraphNodeSetParams(CudaGraphExec *exec, CudaGraphNode *node,
                                                        CudaGraph *child) {
    return CALL(graph_set_node(graph_exec_find_node(exec, node), node_work_of_child(child)));
}

CUDA_API CudaError cudaGraphInstantiate(CudaGraphExec **exec, const CudaGraph *graph,
                                        unsigned long long flags) {
    return CALL(graph_exec_create(exec, graph, flags));
}

CUDA_API CudaError cudaGraphInstantiateWithFlags(CudaGraphExec **exec, const CudaGraph *graph,
                                                 unsigned long long flags) {
    return CALL(graph_exec_create(exec, graph, flags));
}

static CudaError instantiate(CudaGraphExec **exec, const CudaGraph *graph,
                             CudaGraphInstantiateParams *parameters) {
    if (!parameters)
        return cudaErrorInvalidValue;
    CudaError status = graph_exec_create(exec, graph, parameters->flags);
    parameters->errNode_out = NULL;
    parameters->result_out = status != cudaSuccess;
    return status;
}

STREAM_CALL(cudaGraphInstantiateWithParams, instantiate(exec, graph, parameters),
            CudaGraphExec **exec, const CudaGraph *graph, CudaGraphInstantiateParams *parameters)

STREAM_CALL(cudaGraphUpload,
            graph_exec_exists(exec) && stream_find(stream) ? cudaSuccess : cudaErrorInvalidValue,
            const CudaGraphExec *exec, CudaStream *stream)

STREAM_CALL(cudaGraphLaunch, graph_exec_launch(exec, stream), CudaGraphExec *exec,
            CudaStream *stream)

CUDA_API CudaError cudaGraphExecUpdate(CudaGraphExec *exec, const CudaGraph *graph,
                                       CudaGraphExecUpdateResultInfo *result) {
    return CALL(graph_exec_update(exec, graph, result));
}

CUDA_API CudaError cudaGraphExecGetFlags(const CudaGraphExec *exec, unsigned long long *flags) {
    return CALL(graph_exec_get_flags(exec, flags));
}

CUDA_API CudaError cudaGraphExecDestroy(CudaGraphExec *exec) {
    return CALL(graph_exec_destroy(exec));
}

CUDA_API CudaError cudaGraphNodeSetEnabled(CudaGraphExec *exec, CudaGraphNode *node,
                                           unsigned is_enabled) {
    return CALL((node = graph_exec_find_node(exec, node))
                    ? (node->is_disabled = !is_enabled, cudaSuccess)
                    : cudaErrorInvalidValue);
}

CUDA_API CudaError cudaGraphNodeGetEnabled(CudaGraphExec *exec, const CudaGraphNode *node,
                                           unsigned *is_enabled) {
    return CALL(RETURN_FROM_NODE(graph_exec_find_node(exec, node), is_enabled, !node->is_disabled));
}

CUDA_API CudaError cudaDeviceGetGraphMemAttribute(int device, int attribute, void *value) {
    return CALL(device ? cudaErrorInvalidDevice : graph_memory_get_attribute(attribute, value));
}

CUDA_API CudaError cudaDeviceSetGraphMemAttribute(int device, int attribute, const void *value) {
    return CALL(device ? cudaErrorInvalidDevice : graph_memory_reset_attribute(attribute, value));
}

/* A graph keeps no memory that it has freed, so there is none to give back. */
CUDA_API CudaError cudaDeviceGraphMemTrim(int device) {
    return CALL(context_check_device(device));
}
