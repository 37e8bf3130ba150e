/* Graphs as the program builds them: nodes that each hold an Operation or a child graph, and the
 * edges between them. graph_execs.h runs them. */
#pragma once

#include "cuda/driver/operation.h"

/* What a node does. It owns its arguments and its child. Whoever is given one frees it. */
typedef struct {
    CudaError problem; /* why the program's description of it is invalid */
    Operation operation;
    CudaGraph *child;
    CallSite site; /* of the call that described it */
} NodeWork;

typedef LIST(CudaGraphNode *) GraphNodes;

struct CudaGraphNode {
    DriverObject object;
    CudaGraph *graph;
    int index;            /* in the graph's list */
    int64_t id, original; /* its own number, and that of the node that it is a clone of */
    NodeWork work;
    GraphNodes dependencies;
    bool is_disabled;
};

struct CudaGraph {
    DriverObject object;
    Arena arena;
    GraphNodes nodes; /* in the order in which they were added */
    bool is_owned;    /* by a node or by a capture, so the program cannot destroy it */
    bool is_body;     /* a conditional node owns it, but a capture may still add to it */
};

/* Copies the operation's arguments. */
NodeWork node_work_of(Operation operation);
NodeWork node_work_copy(const NodeWork *work);

CudaGraph *graph_new(void);
CudaGraph *graph_copy(const CudaGraph *graph);
void graph_free(CudaGraph *graph);
/* Both return null for an invalid handle. */
CudaGraph *graph_find(const CudaGraph *handle);
CudaGraphNode *graph_find_node(const CudaGraphNode *handle);
/* The node of the graph, or of a graph within it, that is a clone of `original`; or null. */
CudaGraphNode *graph_find_clone(const CudaGraph *graph, const CudaGraphNode *original);
/* Adds the node to the list, unless it is there. Returns whether it has added it. */
bool graph_nodes_include(Arena *arena, GraphNodes *nodes, CudaGraphNode *node);
/* Whether all the handles are those of nodes of the graph. */
bool graph_has_nodes(const CudaGraph *graph, CudaGraphNode *const *nodes, size_t count);

/* The rest do the work of the calls with like names, and take the program's handles. */
CudaError graph_destroy(CudaGraph *graph);
CudaError graph_add_node(CudaGraphNode **added, CudaGraph *graph,
                         CudaGraphNode *const *dependencies, size_t count, NodeWork work);
CudaError graph_set_node(CudaGraphNode *node, NodeWork work);
CudaError graph_destroy_node(CudaGraphNode *node);
CudaError graph_change_edges(CudaGraph *graph, CudaGraphNode *const *from, CudaGraphNode *const *to,
                             size_t count, bool adds);
CudaError graph_print_dot(const CudaGraph *graph, const char *path);

/* Where a call puts its list: up to `*count` items in each of the arrays that is not null. Then
 * `*count` is the number of items there, or of all items if there is no array. */
typedef struct {
    CudaGraphNode **nodes;
    CudaGraphNode **targets; /* the other ends of edges */
    CudaGraphEdgeData *edges;
    size_t *count;
} GraphAnswer;

CudaError graph_get_nodes(const CudaGraph *graph, bool only_roots, GraphAnswer answer);
CudaError graph_get_edges(const CudaGraph *graph, GraphAnswer answer);
CudaError graph_get_dependencies(const CudaGraphNode *node, GraphAnswer answer);
CudaError graph_get_dependents(const CudaGraphNode *node, GraphAnswer answer);
