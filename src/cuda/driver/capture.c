#include "cuda/driver/capture.h"

#include "base/int_map.h"
#include "cuda/driver/messages.h"
#include "cuda/driver/streams.h"
#include "host/allocation.h"

#include <stdlib.h>

typedef struct Capture Capture;

/* Where a stream or an event stands in a capture. */
typedef struct {
    Capture *capture;  /* null for an event that has left it */
    GraphNodes leaves; /* what the next node there depends on */
} CapturePoint;

struct Capture {
    Arena arena;
    unsigned long long id;
    CudaGraph *graph;
    const Channel *origin;
    int mode, thread;
    bool is_invalid;
    bool has_own_graph;
    bool has_blocking_stream;
    IntMap streams; /* from their channels to their points, since a channel outlives its stream */
    IntMap events;
    Capture *next;
};

static Capture *captures;
static _Thread_local int thread_mode = CAPTURE_MODE_GLOBAL;

static CapturePoint *point_of_stream(const CudaStream *stream) {
    CapturePoint *point = NULL;
    for (const Capture *capture = captures; capture && !point; capture = capture->next)
        point = int_map_get(&capture->streams, address_of(stream->channel));
    return point;
}

static CapturePoint *point_of_event(const CudaEvent *event) {
    for (const Capture *capture = captures; capture; capture = capture->next) {
        CapturePoint *point = int_map_get(&capture->events, address_of(event));
        if (point && point->capture)
            return point;
    }
    return NULL;
}

static CapturePoint *new_point(Capture *capture, IntMap *map, const void *key) {
    CapturePoint *point = NEW(&capture->arena, CapturePoint, 1);
    point->capture = capture;
    return int_map_set(map, address_of(key), point);
}

static CapturePoint *add_stream(Capture *capture, const CudaStream *stream) {
    capture->has_blocking_stream |= stream->channel->is_blocking;
    return new_point(capture, &capture->streams, stream->channel);
}

static void add_leaves(CapturePoint *point, CudaGraphNode *const *nodes, size_t count) {
    for (size_t i = 0; i < count; i++)
        graph_nodes_include(&point->capture->arena, &point->leaves, nodes[i]);
}

static CudaError invalidate(Capture *capture, CudaError status, const char *reason) {
    capture->is_invalid = true;
    return message_refuse(status, "%s", reason);
}

static CudaError status_of(const Capture *capture) {
    return capture->is_invalid ? cudaErrorStreamCaptureInvalidated : cudaSuccess;
}

static bool is_legacy(const CudaStream *stream) {
    return stream->channel == queue_legacy_channel();
}

bool capture_has_stream(const CudaStream *stream) {
    return point_of_stream(stream);
}

bool capture_has_event(const CudaEvent *event) {
    return point_of_event(event);
}

CudaError capture_add(const CudaStream *stream, NodeWork work) {
    CapturePoint *point = point_of_stream(stream);
    CudaGraphNode *node = NULL;
    work.problem = work.problem ? work.problem : status_of(point->capture);
    CudaError status = graph_add_node(&node, point->capture->graph, point->leaves.items,
                                      point->leaves.count, work);
    if (!status) {
        point->leaves.count = 0;
        add_leaves(point, &node, 1);
    }
    return status;
}

CudaError capture_record_event(const CudaStream *stream, const CudaEvent *event) {
    const CapturePoint *point = point_of_stream(stream);
    Capture *capture = point->capture;
    capture_forget_event(event);
    add_leaves(new_point(capture, &capture->events, event), point->leaves.items,
               point->leaves.count);
    return status_of(capture);
}

CudaError capture_refuse_outside_event(const CudaStream *stream) {
    return invalidate(point_of_stream(stream)->capture, cudaErrorStreamCaptureIsolation,
                      "a captured stream can wait only for events of its own capture");
}

CudaError capture_wait_for_event(const CudaStream *stream, const CudaEvent *event) {
    const CapturePoint *recorded = point_of_event(event);
    Capture *capture = recorded->capture;
    CapturePoint *point = point_of_stream(stream);
    if (is_legacy(stream))
        return invalidate(capture, cudaErrorStreamCaptureImplicit,
                          "the legacy default stream cannot join a capture");
    if (point && point->capture != capture)
        return invalidate(point->capture, cudaErrorStreamCaptureMerge,
                          "the event belongs to another capture");
    add_leaves(point ? point : add_stream(capture, stream), recorded->leaves.items,
               recorded->leaves.count);
    return status_of(capture);
}

void capture_forget_event(const CudaEvent *event) {
    CapturePoint *point = point_of_event(event);
    if (point)
        point->capture = NULL;
}

CudaError capture_forbid_stream(const CudaStream *stream) {
    const CapturePoint *point = point_of_stream(stream);
    if (point)
        return invalidate(point->capture, cudaErrorStreamCaptureUnsupported,
                          "the stream is being captured, so its work has not run");
    for (Capture *capture = captures; capture && is_legacy(stream); capture = capture->next)
        if (capture->has_blocking_stream)
            return invalidate(capture, cudaErrorStreamCaptureImplicit,
                              "the default stream would wait for a stream that is being captured");
    return cudaSuccess;
}

CudaError capture_forbid_event(const CudaEvent *event) {
    const CapturePoint *point = point_of_event(event);
    return point ? invalidate(point->capture, cudaErrorCapturedEvent,
                              "the event was recorded in a stream that is being captured")
                 : cudaSuccess;
}

CudaError capture_forbid_device(void) {
    return captures ? invalidate(captures, cudaErrorStreamCaptureUnsupported,
                                 "a stream is being captured, so its work has not run")
                    : cudaSuccess;
}

CudaError capture_forbid_unsafe_call(void) {
    for (Capture *capture = captures; capture && thread_mode != CAPTURE_MODE_RELAXED;
         capture = capture->next)
        if (capture->thread == cuda_context.call.thread
                ? capture->mode != CAPTURE_MODE_RELAXED
                : capture->mode == CAPTURE_MODE_GLOBAL && thread_mode == CAPTURE_MODE_GLOBAL)
            return invalidate(capture, cudaErrorStreamCaptureUnsupported,
                              "this call cannot be captured; make it before the capture begins");
    return cudaSuccess;
}

static void remove_capture(Capture *capture, bool keeps_graph) {
    Capture **link = &captures;
    while (*link != capture)
        link = &(*link)->next;
    *link = capture->next;
    capture->graph->is_owned = false;
    if (!keeps_graph && capture->has_own_graph)
        graph_free(capture->graph);
    arena_free(&capture->arena);
    free(capture);
}

void capture_abandon_all(void) {
    while (captures)
        remove_capture(captures, false);
}

CudaError capture_begin(CudaStream *handle, int mode, CudaGraph *graph,
                        CudaGraphNode *const *dependencies, size_t count) {
    static unsigned long long last_id;
    const CudaStream *stream = stream_find(handle);
    if (!stream)
        return cudaErrorInvalidResourceHandle;
    if ((unsigned)mode > CAPTURE_MODE_RELAXED ||
        (graph && (!graph_has_nodes(graph, dependencies, count) || graph->is_owned)))
        return cudaErrorInvalidValue;
    if (is_legacy(stream))
        return message_refuse(cudaErrorStreamCaptureUnsupported,
                              "the legacy default stream cannot be captured; create a stream");
    if (capture_has_stream(stream))
        return cudaErrorIllegalState;
    Capture *capture = allocation_zeroed(1, sizeof *capture);
    *capture = (Capture){.arena = allocation_arena(),
                         .id = ++last_id,
                         .graph = graph ? graph : graph_new(),
                         .origin = stream->channel,
                         .mode = mode,
                         .thread = cuda_context.call.thread,
                         .has_own_graph = !graph,
                         .streams.arena = &capture->arena,
                         .events.arena = &capture->arena,
                         .next = captures};
    captures = capture;
    capture->graph->is_owned = true;
    add_leaves(add_stream(capture, stream), dependencies, count);
    return cudaSuccess;
}

/* Whether the origin's leaves depend on those of all other streams. */
static bool is_joined(Capture *capture, const CapturePoint *origin) {
    bool *is_followed = NEW(&capture->arena, bool, capture->graph->nodes.count);
    GraphNodes open = {0};
    EACH (CudaGraphNode *const, leaf, origin->leaves)
        if (graph_has_nodes(capture->graph, leaf, 1))
            *APPEND(&capture->arena, open) = *leaf;
    while (open.count) {
        const CudaGraphNode *node = open.items[--open.count];
        for (int i = 0; i < node->dependencies.count && !is_followed[node->index]; i++)
            *APPEND(&capture->arena, open) = node->dependencies.items[i];
        is_followed[node->index] = true;
    }
    EACH (const IntMapSlot, slot, capture->streams.slots) {
        const CapturePoint *point = slot->value;
        for (int i = 0; point && i < point->leaves.count; i++)
            if (graph_has_nodes(capture->graph, &point->leaves.items[i], 1) &&
                !is_followed[point->leaves.items[i]->index])
                return false;
    }
    return true;
}

static CudaError find_point(CudaStream *handle, CapturePoint **point) {
    const CudaStream *stream = stream_find(handle);
    *point = stream ? point_of_stream(stream) : NULL;
    return !stream ? cudaErrorInvalidResourceHandle : *point ? cudaSuccess : cudaErrorIllegalState;
}

CudaError capture_end(CudaStream *handle, CudaGraph **graph) {
    CapturePoint *point = NULL;
    CudaError status = find_point(handle, &point);
    if (!point)
        return status;
    Capture *capture = point->capture;
    if (stream_find(handle)->channel != capture->origin)
        return invalidate(capture, cudaErrorStreamCaptureUnmatched,
                          "the capture began in another stream");
    if (capture->mode != CAPTURE_MODE_RELAXED && capture->thread != cuda_context.call.thread)
        return cudaErrorStreamCaptureWrongThread;
    if (!(status = status_of(capture)) && !is_joined(capture, point))
        status = message_refuse(cudaErrorStreamCaptureUnjoined,
                                "this stream must first wait for the others in the capture");
    if (graph)
        *graph = status ? NULL : capture->graph;
    remove_capture(capture, graph && !status);
    return status;
}

CudaError capture_exchange_mode(int *mode) {
    if (!mode || (unsigned)*mode > CAPTURE_MODE_RELAXED)
        return cudaErrorInvalidValue;
    int old = thread_mode;
    thread_mode = *mode;
    return RETURN_THROUGH(mode, old);
}

CudaError capture_update_dependencies(CudaStream *handle, CudaGraphNode *const *dependencies,
                                      size_t count, unsigned replaces) {
    CapturePoint *point = NULL;
    CudaError status = find_point(handle, &point);
    if (!point)
        return status;
    if (replaces > 1 || !graph_has_nodes(point->capture->graph, dependencies, count))
        return cudaErrorInvalidValue;
    /* The program may pass the very list that cudaStreamGetCaptureInfo has given it. */
    if (replaces)
        point->leaves = (GraphNodes){0};
    add_leaves(point, dependencies, count);
    return cudaSuccess;
}

CudaError capture_get_info(CudaStream *handle, CaptureAnswer answer) {
    CapturePoint *point = NULL;
    CudaError status = find_point(handle, &point);
    if (!point)
        return status == cudaErrorIllegalState ? RETURN_THROUGH(answer.status, CAPTURE_NONE)
                                               : status;
    Capture *capture = point->capture;
    (void)RETURN_THROUGH(answer.id, capture->id);
    (void)RETURN_THROUGH(answer.graph, capture->graph);
    (void)RETURN_THROUGH(answer.dependencies, point->leaves.items);
    (void)RETURN_THROUGH(answer.edges,
                         NEW(&capture->arena, CudaGraphEdgeData, point->leaves.count));
    (void)RETURN_THROUGH(answer.count, point->leaves.count);
    return RETURN_THROUGH(answer.status,
                          capture->is_invalid ? CAPTURE_INVALIDATED : CAPTURE_ACTIVE);
}
