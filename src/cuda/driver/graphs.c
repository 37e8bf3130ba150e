#include "cuda/driver/graphs.h"

#include "cuda/driver/program_log.h"
#include "host/allocation.h"

#include <stdlib.h>

NodeWork node_work_of(Operation operation) {
    return node_work_copy(&(NodeWork){.operation = operation, .site = program_log_call_site()});
}

NodeWork node_work_copy(const NodeWork *work) {
    NodeWork copy = *work;
    size_t size = work->operation.size;
    copy.operation.arguments =
        size ? memcpy(allocation_zeroed(1, size), work->operation.arguments, size) : NULL;
    copy.child = work->child ? graph_copy(work->child) : NULL;
    if (copy.child)
        copy.child->is_owned = true;
    return copy;
}

static void node_work_free(NodeWork *work) {
    free((void *)work->operation.arguments);
    if (work->child)
        graph_free(work->child);
    *work = (NodeWork){.problem = work->problem};
}

CudaGraph *graph_new(void) {
    CudaGraph *graph = object_new(OBJECT_GRAPH, sizeof *graph, 0, 0);
    graph->arena = allocation_arena();
    return graph;
}

static CudaGraphNode *new_node(CudaGraph *graph, NodeWork work) {
    static int64_t last_id;
    CudaGraphNode *node = object_new(OBJECT_GRAPH_NODE, sizeof *node, 0, 0);
    *node = (CudaGraphNode){.object = node->object,
                            .graph = graph,
                            .index = graph->nodes.count,
                            .id = ++last_id,
                            .work = work};
    return *APPEND(&graph->arena, graph->nodes) = node;
}

CudaGraph *graph_copy(const CudaGraph *graph) {
    CudaGraph *copy = graph_new();
    for (int i = 0; i < graph->nodes.count; i++) {
        const CudaGraphNode *node = graph->nodes.items[i];
        new_node(copy, node_work_copy(&node->work))->original = node->id;
    }
    for (int i = 0; i < copy->nodes.count; i++)
        EACH (CudaGraphNode *const, dependency, graph->nodes.items[i]->dependencies)
            *APPEND(&copy->arena, copy->nodes.items[i]->dependencies) =
                copy->nodes.items[(*dependency)->index];
    return copy;
}

static void free_node(CudaGraphNode *node) {
    node_work_free(&node->work);
    object_free(node);
}

void graph_free(CudaGraph *graph) {
    EACH (CudaGraphNode *, node, graph->nodes)
        free_node(*node);
    arena_free(&graph->arena);
    object_free(graph);
}

CudaGraph *graph_find(const CudaGraph *handle) {
    return object_find(OBJECT_GRAPH, address_of(handle));
}

CudaGraphNode *graph_find_node(const CudaGraphNode *handle) {
    return object_find(OBJECT_GRAPH_NODE, address_of(handle));
}

/* A clone mostly has its original's place, which saves the search. */
CudaGraphNode *graph_find_clone(const CudaGraph *graph, const CudaGraphNode *original) {
    for (int i = 0; i < graph->nodes.count; i++) {
        CudaGraphNode *node = graph->nodes.items[(original->index + i) % graph->nodes.count];
        if (node->original == original->id ||
            (node->work.child && (node = graph_find_clone(node->work.child, original))))
            return node;
    }
    return NULL;
}

static CudaGraphNode **place_in(const GraphNodes *nodes, const CudaGraphNode *node) {
    EACH (CudaGraphNode *, at, *nodes)
        if (*at == node)
            return at;
    return NULL;
}

bool graph_nodes_include(Arena *arena, GraphNodes *nodes, CudaGraphNode *node) {
    if (place_in(nodes, node))
        return false;
    *APPEND(arena, *nodes) = node;
    return true;
}

/* Returns whether the node was there. */
static bool exclude(GraphNodes *nodes, const CudaGraphNode *node) {
    CudaGraphNode **at = place_in(nodes, node);
    if (at)
        memmove(at, at + 1, (nodes->items + --nodes->count - at) * sizeof *at);
    return at;
}

bool graph_has_nodes(const CudaGraph *graph, CudaGraphNode *const *nodes, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (!nodes || !graph_find_node(nodes[i]) || nodes[i]->graph != graph)
            return false;
    return graph_find(graph);
}

CudaError graph_destroy(CudaGraph *graph) {
    if (!graph_find(graph) || graph->is_owned || graph->is_body)
        return cudaErrorInvalidValue;
    graph_free(graph);
    return cudaSuccess;
}

static CudaError refuse_work(NodeWork *work) {
    node_work_free(work);
    return work->problem ? work->problem : cudaErrorInvalidValue;
}

CudaError graph_add_node(CudaGraphNode **added, CudaGraph *graph,
                         CudaGraphNode *const *dependencies, size_t count, NodeWork work) {
    if (work.problem || !added || !graph_has_nodes(graph, dependencies, count))
        return refuse_work(&work);
    CudaGraphNode *node = new_node(graph, work);
    for (size_t i = 0; i < count; i++)
        graph_nodes_include(&graph->arena, &node->dependencies, dependencies[i]);
    return RETURN_THROUGH(added, node);
}

CudaError graph_set_node(CudaGraphNode *node, NodeWork work) {
    if (work.problem || !graph_find_node(node) || work.operation.type != node->work.operation.type)
        return refuse_work(&work);
    node_work_free(&node->work);
    node->work = work;
    return cudaSuccess;
}

CudaError graph_destroy_node(CudaGraphNode *node) {
    if (!graph_find_node(node))
        return cudaErrorInvalidValue;
    GraphNodes *nodes = &node->graph->nodes;
    exclude(nodes, node);
    for (int i = 0; i < nodes->count; i++) {
        nodes->items[i]->index = i;
        exclude(&nodes->items[i]->dependencies, node);
    }
    free_node(node);
    return cudaSuccess;
}

CudaError graph_change_edges(CudaGraph *graph, CudaGraphNode *const *from, CudaGraphNode *const *to,
                             size_t count, bool adds) {
    if (!graph_has_nodes(graph, from, count) || !graph_has_nodes(graph, to, count))
        return cudaErrorInvalidValue;
    for (size_t i = 0; i < count; i++)
        if (from[i] == to[i] ||
            !(adds ? graph_nodes_include(&graph->arena, &to[i]->dependencies, from[i])
                   : exclude(&to[i]->dependencies, from[i])))
            return cudaErrorInvalidValue;
    return cudaSuccess;
}

CudaError graph_print_dot(const CudaGraph *graph, const char *path) {
    static const char *const labels[] = {[NODE_KERNEL] = "KERNEL",
                                         [NODE_MEMCPY] = "MEMCPY",
                                         [NODE_MEMSET] = "MEMSET",
                                         [NODE_HOST] = "HOST",
                                         [NODE_GRAPH] = "GRAPH",
                                         [NODE_EMPTY] = "EMPTY",
                                         [NODE_EVENT_WAIT] = "EVENT_WAIT",
                                         [NODE_EVENT_RECORD] = "EVENT_RECORD",
                                         [NODE_MEM_ALLOC] = "MEM_ALLOC",
                                         [NODE_MEM_FREE] = "MEM_FREE",
                                         [NODE_CONDITIONAL] = "CONDITIONAL"};
    if (!graph_find(graph) || !path)
        return cudaErrorInvalidValue;
    FILE *out = fopen(path, "we");
    if (!out)
        return cudaErrorOperatingSystem;
    fputs("digraph dot {\n", out);
    for (int i = 0; i < graph->nodes.count; i++) {
        const CudaGraphNode *node = graph->nodes.items[i];
        fprintf(out, "  node%d [label=\"%d %s\"];\n", i, i, labels[node->work.operation.type]);
        EACH (CudaGraphNode *const, dependency, node->dependencies)
            fprintf(out, "  node%d -> node%d;\n", (*dependency)->index, i);
    }
    fputs("}\n", out);
    return file_close(out) ? cudaSuccess : cudaErrorOperatingSystem;
}

static void answer_with(GraphAnswer answer, size_t *found, CudaGraphNode *node,
                        CudaGraphNode *target) {
    size_t index = (*found)++;
    if (!answer.nodes || index >= *answer.count)
        return;
    answer.nodes[index] = node;
    if (answer.targets)
        answer.targets[index] = target;
    if (answer.edges)
        answer.edges[index] = (CudaGraphEdgeData){0};
}

static CudaError end_answer(GraphAnswer answer, size_t found) {
    for (size_t index = found; answer.nodes && index < *answer.count;)
        answer_with(answer, &index, NULL, NULL);
    *answer.count = answer.nodes ? MIN(found, *answer.count) : found;
    return cudaSuccess;
}

CudaError graph_get_nodes(const CudaGraph *graph, bool only_roots, GraphAnswer answer) {
    size_t found = 0;
    if (!graph_find(graph) || !answer.count)
        return cudaErrorInvalidValue;
    EACH (CudaGraphNode *const, node, graph->nodes)
        if (!only_roots || (*node)->dependencies.count == 0)
            answer_with(answer, &found, *node, NULL);
    return end_answer(answer, found);
}

CudaError graph_get_edges(const CudaGraph *graph, GraphAnswer answer) {
    size_t found = 0;
    if (!graph_find(graph) || !answer.count || !answer.nodes != !answer.targets)
        return cudaErrorInvalidValue;
    EACH (CudaGraphNode *const, node, graph->nodes)
        EACH (CudaGraphNode *const, dependency, (*node)->dependencies)
            answer_with(answer, &found, *dependency, *node);
    return end_answer(answer, found);
}

CudaError graph_get_dependencies(const CudaGraphNode *node, GraphAnswer answer) {
    size_t found = 0;
    if (!graph_find_node(node) || !answer.count)
        return cudaErrorInvalidValue;
    EACH (CudaGraphNode *const, dependency, node->dependencies)
        answer_with(answer, &found, *dependency, NULL);
    return end_answer(answer, found);
}

CudaError graph_get_dependents(const CudaGraphNode *node, GraphAnswer answer) {
    size_t found = 0;
    if (!graph_find_node(node) || !answer.count)
        return cudaErrorInvalidValue;
    EACH (CudaGraphNode *const, other, node->graph->nodes)
        if (place_in(&(*other)->dependencies, node))
            answer_with(answer, &found, *other, NULL);
    return end_answer(answer, found);
}
