/* Instantiated graphs, and their launches. These functions do the work of the calls with like
 * names, and take the program's handles. */
#pragma once

#include "cuda/driver/graphs.h"

CudaError graph_exec_create(CudaGraphExec **handle, const CudaGraph *graph,
                            unsigned long long flags);
CudaError graph_exec_destroy(CudaGraphExec *exec);
bool graph_exec_exists(const CudaGraphExec *handle);
CudaError graph_exec_get_flags(const CudaGraphExec *exec, unsigned long long *flags);
CudaError graph_exec_launch(CudaGraphExec *exec, CudaStream *handle);
CudaError graph_exec_update(CudaGraphExec *exec, const CudaGraph *graph,
                            CudaGraphExecUpdateResultInfo *result);
/* The instance's own copy of a node of the graph that it was made from, or null. */
CudaGraphNode *graph_exec_find_node(CudaGraphExec *exec, const CudaGraphNode *node);
