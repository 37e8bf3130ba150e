/* The flow of values through a kernel, as a graph. Its nodes are the registers, and also the stores
 * to fixed addresses, since that is how a call passes its arguments. An edge leads from each source
 * of an instruction to each of its results. */
#pragma once

#include "hazards/symbolic_addresses.h"
#include "isa/flow.h"

typedef struct {
    int from, to; /* nodes */
    int pc;       /* of the instruction that passes the value on */
} ValueEdge;

typedef struct {
    Arena *arena;
    const Kernel *kernel;
    int nodes;
    LIST(ValueEdge) edges;
    IntLists into, out_of; /* for each node, the indices of its edges */
    const SymbolicAddress *addresses;
} ValueGraph;

typedef bool InstructionTest(const Instruction *instruction);

/* The node of an operand, or -1 if it is no register. */
INLINE int value_graph_node(const Operand *operand) {
    return operand->kind == OPERAND_REGISTER ? operand->index : -1;
}

ValueGraph value_graph_build(Arena *arena, const Kernel *kernel);

/* A set of nodes is an array with a flag for each node. */
bool *value_set_new(const ValueGraph *graph);
void value_set_add(bool *nodes, const Operand *operands, int count);
bool value_set_has(const bool *nodes, const Operand *operand);
bool value_set_has_result(const bool *nodes, const Instruction *instruction);
/* Adds all the nodes that the set's values flow from, or to, through instructions that pass the
 * test. Returns the set. */
const bool *value_set_propagate(const ValueGraph *graph, bool *nodes, bool backwards,
                                InstructionTest *passes);
