/* A launch plays the nodes onto streams of the instance's own, its branches, so that the queue
 * orders, times and checks them as it does any commands. A node takes the first branch whose last
 * command it must follow anyway. So a chain uses one branch, and a fork adds another. */
#include "cuda/driver/graph_execs.h"

#include "cuda/driver/capture.h"
#include "cuda/driver/graph_conditions.h"
#include "cuda/driver/link.h"
#include "cuda/driver/messages.h"
#include "cuda/driver/streams.h"
#include "host/allocation.h"

#include <stdlib.h>

typedef struct GraphPlay GraphPlay;

typedef struct {
    bool has_begun, is_done;
    CommandClock clock; /* what the node follows, and then its own commands too */
    CudaStream *branch;
    GraphPlay *inner; /* of its child graph, or of the body that is under way */
    int64_t rounds;   /* the bodies that a conditional node has begun */
} NodePlay;

/* How far a launch has come. If a kernel waits for a flag, the nodes that do not depend on it go
 * on, and the launch is taken up again from the backlog. */
struct GraphPlay {
    Arena arena;
    const CudaGraph *graph;
    GraphNodes sorted;
    NodePlay *nodes;
    CudaError error;
};

struct CudaGraphExec {
    DriverObject object;
    Arena arena;
    CudaGraph *graph; /* its own copy */
    unsigned long long flags;
    LIST(CudaStream *) branches;
    CommandClock after_last_launch;
    int64_t launches_issued, launches_done;
    GraphPlay *play; /* of the launch that is under way, or null */
    /* An unfinished launch keeps the graph that it was issued with, whatever the program does. */
    bool is_graph_in_use, is_destroyed;
    LIST(CudaGraph *) old_graphs;
};

typedef struct {
    CudaGraphExec *exec;
    const CudaGraph *graph;
    int64_t earlier_launches;
} GraphLaunch;

typedef enum __attribute__((packed)) { UNSEEN, UNDER_WAY, SORTED } SortMark;

static bool sort_from(Arena *arena, CudaGraphNode *node, SortMark *marks, GraphNodes *sorted) {
    if (marks[node->index] != UNSEEN)
        return marks[node->index] == SORTED;
    marks[node->index] = UNDER_WAY;
    EACH (CudaGraphNode *, dependency, node->dependencies)
        if (!sort_from(arena, *dependency, marks, sorted))
            return false;
    marks[node->index] = SORTED;
    *APPEND(arena, *sorted) = node;
    return true;
}

/* Lists each node after those that it depends on. The list is short if the graph has a cycle. */
static GraphNodes sorted_nodes(Arena *arena, const CudaGraph *graph) {
    SortMark *marks = NEW(arena, SortMark, graph->nodes.count);
    GraphNodes sorted = {0};
    EACH (CudaGraphNode *, node, graph->nodes)
        sort_from(arena, *node, marks, &sorted);
    return sorted;
}

static bool has_cycle(const CudaGraph *graph) {
    Arena arena = allocation_arena();
    bool has_any = sorted_nodes(&arena, graph).count < graph->nodes.count;
    arena_free(&arena);
    EACH (CudaGraphNode *, node, graph->nodes)
        has_any |= (*node)->work.child && has_cycle((*node)->work.child);
    return has_any;
}

CudaError graph_exec_create(CudaGraphExec **handle, const CudaGraph *graph,
                            unsigned long long flags) {
    if (!handle || !graph_find(graph))
        return cudaErrorInvalidValue;
    if (flags & INSTANTIATE_DEVICE_LAUNCH)
        return message_unsupported("for launches from a kernel");
    if (has_cycle(graph))
        return message_refuse(cudaErrorInvalidValue, "the graph's dependencies form a cycle");
    CudaGraphExec *exec = object_new(OBJECT_GRAPH_EXEC, sizeof *exec, 0, 0);
    exec->arena = allocation_arena();
    exec->graph = graph_copy(graph);
    exec->flags = flags;
    return RETURN_THROUGH(handle, exec);
}

bool graph_exec_exists(const CudaGraphExec *handle) {
    return object_find(OBJECT_GRAPH_EXEC, address_of(handle)) && !handle->is_destroyed;
}

static void free_what_is_unused(CudaGraphExec *exec) {
    if (exec->launches_done < exec->launches_issued)
        return;
    exec->is_graph_in_use = false;
    while (exec->old_graphs.count)
        graph_free(exec->old_graphs.items[--exec->old_graphs.count]);
    if (!exec->is_destroyed)
        return;
    graph_free(exec->graph);
    command_clock_clear(&exec->after_last_launch);
    arena_free(&exec->arena);
    object_free(exec);
}

static void take_identities(const CudaGraph *copy, const CudaGraph *graph) {
    for (int i = 0; i < graph->nodes.count; i++) {
        CudaGraphNode *node = copy->nodes.items[i];
        node->original = graph->nodes.items[i]->original;
        node->is_disabled = graph->nodes.items[i]->is_disabled;
        if (node->work.child)
            take_identities(node->work.child, graph->nodes.items[i]->work.child);
    }
}

static CudaGraph *graph_to_change(CudaGraphExec *exec) {
    if (exec->is_graph_in_use) {
        const CudaGraph *old = *APPEND(&exec->arena, exec->old_graphs) = exec->graph;
        exec->graph = graph_copy(old);
        take_identities(exec->graph, old);
        exec->is_graph_in_use = false;
    }
    return exec->graph;
}

CudaError graph_exec_destroy(CudaGraphExec *exec) {
    if (!graph_exec_exists(exec))
        return cudaErrorInvalidValue;
    exec->is_destroyed = true;
    free_what_is_unused(exec);
    return cudaSuccess;
}

CudaError graph_exec_get_flags(const CudaGraphExec *exec, unsigned long long *flags) {
    return graph_exec_exists(exec) ? RETURN_THROUGH(flags, exec->flags) : cudaErrorInvalidValue;
}

CudaGraphNode *graph_exec_find_node(CudaGraphExec *exec, const CudaGraphNode *node) {
    return graph_exec_exists(exec) && graph_find_node(node)
               ? graph_find_clone(graph_to_change(exec), node)
               : NULL;
}

/* In the timeline, the first branch is the stream that the graph is launched in. */
static CudaStream *branch_for(CudaGraphExec *exec, const CudaStream *origin,
                              const CommandClock *after) {
    int index = 0;
    for (; index < exec->branches.count; index++) {
        Channel *channel = exec->branches.items[index]->channel;
        if (!exec->branches.items[index]->waiting &&
            command_clock_covers(after,
                                 (CommandId){.channel = channel, .tick = channel->submitted}))
            break;
    }
    if (index == exec->branches.count) {
        CudaStream *added = NEW(&exec->arena, CudaStream, 1);
        *added = index ? stream_make(STREAM_NON_BLOCKING, 0)
                       : (CudaStream){.channel = queue_new_channel(false)};
        added->is_graph_branch = true;
        *APPEND(&exec->arena, exec->branches) = added;
    }
    CudaStream *branch = exec->branches.items[index];
    branch->number = index ? branch->number : origin->number;
    branch->priority = origin->priority;
    return branch;
}

static GraphPlay *play_new(const CudaGraph *graph) {
    GraphPlay *play = allocation_zeroed(1, sizeof *play);
    *play = (GraphPlay){.arena = allocation_arena(), .graph = graph};
    play->sorted = sorted_nodes(&play->arena, graph);
    play->nodes = NEW(&play->arena, NodePlay, graph->nodes.count);
    return play;
}

static CudaError play_graph(CudaGraphExec *exec, const CudaStream *origin, GraphPlay **slot,
                            CommandClock *clock);

/* The next graph within the node: its child once, or the bodies of a conditional node. */
static const CudaGraph *next_inner_graph(const NodeWork *work, int64_t rounds) {
    return work->operation.type == NODE_CONDITIONAL ? graph_condition_next_body(work, rounds)
           : rounds                                 ? NULL
                                                    : work->child;
}

static CudaError play_node(CudaGraphExec *exec, const CudaStream *origin, const CudaGraphNode *node,
                           NodePlay *play) {
    CudaError status = cudaSuccess;
    while (node->work.child && !status) {
        const CudaGraph *next = play->inner ? NULL : next_inner_graph(&node->work, play->rounds++);
        if (!(play->inner = next ? play_new(next) : play->inner))
            break;
        status = play_graph(exec, origin, &play->inner, &play->clock);
    }
    if (node->work.child || !node->work.operation.run || node->is_disabled)
        return status;
    if (!play->branch) {
        play->branch = branch_for(exec, origin, &play->clock);
        queue_follow(play->branch, &play->clock);
    }
    cuda_context.call.site = node->work.site;
    status = operation_run(play->branch, node->work.operation);
    command_clock_join(&play->clock, queue_frontier(play->branch));
    play->branch = play->branch->waiting ? play->branch : NULL;
    return status;
}

/* Returns false if the node depends on one that waits. */
static bool begin_node(GraphPlay *play, const CudaGraphNode *node, const CommandClock *before) {
    NodePlay *own = &play->nodes[node->index];
    EACH (CudaGraphNode *const, dependency, node->dependencies)
        if (!play->nodes[(*dependency)->index].is_done)
            return false;
    command_clock_join(&own->clock, before);
    EACH (CudaGraphNode *const, dependency, node->dependencies)
        command_clock_join(&own->clock, &play->nodes[(*dependency)->index].clock);
    return own->has_begun = true;
}

/* `clock` holds what the graph follows. Unless the graph waits, the clock gains its commands, and
 * the play is freed. The first node with an error ends the launch, once no other waits. */
static CudaError play_graph(CudaGraphExec *exec, const CudaStream *origin, GraphPlay **slot,
                            CommandClock *clock) {
    GraphPlay *play = *slot;
    bool waits = false;
    EACH (CudaGraphNode *const, node, play->sorted) {
        NodePlay *own = &play->nodes[(*node)->index];
        if (own->is_done || !(own->has_begun || (!play->error && begin_node(play, *node, clock))))
            continue;
        CudaError status = play_node(exec, origin, *node, own);
        own->is_done = status != cudaErrorNotReady;
        waits |= !own->is_done;
        play->error = own->is_done && status ? status : play->error;
    }
    if (waits)
        return cudaErrorNotReady;
    CudaError status = play->error;
    for (int i = 0; i < play->graph->nodes.count; i++) {
        command_clock_join(clock, &play->nodes[i].clock);
        command_clock_clear(&play->nodes[i].clock);
    }
    arena_free(&play->arena);
    free(play);
    *slot = NULL;
    return status;
}

/* A launch follows its stream, and the instance's last launch in any stream. */
static CudaError run_launch(CudaStream *stream, const void *arguments) {
    const GraphLaunch *launch = arguments;
    CudaGraphExec *exec = launch->exec;
    CommandClock *clock = &exec->after_last_launch;
    if (exec->launches_done < launch->earlier_launches)
        return cudaErrorNotReady;
    if (!exec->play) {
        command_clock_join(clock, queue_frontier(stream));
        graph_conditions_reset(launch->graph);
        exec->play = play_new(launch->graph);
    }
    CudaError status = play_graph(exec, stream, &exec->play, clock);
    if (status == cudaErrorNotReady)
        return status;
    queue_follow(stream, clock);
    queue_submit(stream,
                 &(Command){.call_microseconds = microseconds_of(cuda_context.gpu.launch_ns)});
    exec->launches_done++;
    free_what_is_unused(exec);
    return status;
}

CudaError graph_exec_launch(CudaGraphExec *exec, CudaStream *handle) {
    const CudaStream *stream = stream_find(handle);
    if (!stream || !graph_exec_exists(exec))
        return stream ? cudaErrorInvalidValue : cudaErrorInvalidResourceHandle;
    if (capture_has_stream(stream))
        return capture_add(stream, node_work_copy(&(NodeWork){.operation.type = NODE_GRAPH,
                                                              .child = exec->graph}));
    CudaError status = capture_forbid_stream(stream);
    if (status)
        return status;
    GraphLaunch launch = {
        .exec = exec, .graph = exec->graph, .earlier_launches = exec->launches_issued++};
    exec->is_graph_in_use = true;
    return operation_issue(handle, OPERATION(NODE_GRAPH, run_launch, launch));
}

static bool have_same_dependencies(const CudaGraphNode *a, const CudaGraphNode *b) {
    bool are_same = a->dependencies.count == b->dependencies.count;
    for (int i = 0; are_same && i < a->dependencies.count; i++)
        are_same = a->dependencies.items[i]->index == b->dependencies.items[i]->index;
    return are_same;
}

/* Nodes are paired in the order in which they were added. */
static CudaGraphExecUpdateResultInfo compare_graphs(const CudaGraph *old, const CudaGraph *graph) {
    CudaGraphExecUpdateResultInfo info = {.result = old->nodes.count == graph->nodes.count
                                                        ? UPDATE_SUCCESS
                                                        : UPDATE_TOPOLOGY_CHANGED};
    for (int i = 0; i < graph->nodes.count && !info.result; i++) {
        CudaGraphNode *before = old->nodes.items[i], *node = graph->nodes.items[i];
        if (!have_same_dependencies(before, node))
            info = (CudaGraphExecUpdateResultInfo){.result = UPDATE_TOPOLOGY_CHANGED,
                                                   .errorNode = node};
        else if (before->work.operation.type != node->work.operation.type)
            info = (CudaGraphExecUpdateResultInfo){.result = UPDATE_NODE_TYPE_CHANGED,
                                                   .errorNode = node};
        else if (node->work.child)
            info = compare_graphs(before->work.child, node->work.child);
    }
    return info;
}

static void take_works(const CudaGraph *old, const CudaGraph *graph) {
    for (int i = 0; i < graph->nodes.count; i++) {
        const NodeWork *work = &graph->nodes.items[i]->work;
        if (work->child)
            take_works(old->nodes.items[i]->work.child, work->child);
        else
            graph_set_node(old->nodes.items[i], node_work_copy(work));
    }
}

CudaError graph_exec_update(CudaGraphExec *exec, const CudaGraph *graph,
                            CudaGraphExecUpdateResultInfo *result) {
    if (!graph_exec_exists(exec) || !graph_find(graph))
        return cudaErrorInvalidValue;
    CudaGraphExecUpdateResultInfo info = compare_graphs(exec->graph, graph);
    if (result)
        *result = info;
    if (info.result)
        return cudaErrorGraphExecUpdateFailure;
    take_works(graph_to_change(exec), graph);
    return cudaSuccess;
}
