#include "hazards/value_graph.h"

static void add_edge(ValueGraph *graph, int from, int to, int pc) {
    if (from >= 0 && to >= 0)
        *APPEND(graph->arena, graph->edges) = (ValueEdge){.from = from, .to = to, .pc = pc};
}

static IntLists group_edges(const ValueGraph *graph, bool by_target) {
    int(*pairs)[2] = arena_take(graph->arena, graph->edges.count, sizeof *pairs);
    for (int i = 0; i < graph->edges.count; i++) {
        pairs[i][0] = by_target ? graph->edges.items[i].to : graph->edges.items[i].from;
        pairs[i][1] = i;
    }
    return flow_group_pairs(graph->arena, graph->nodes, (const int(*)[2])pairs, graph->edges.count);
}

ValueGraph value_graph_build(Arena *arena, const Kernel *kernel) {
    ValueGraph graph = {
        .arena = arena, .kernel = kernel, .nodes = kernel->registers.count + kernel->code.count};
    graph.addresses = symbolic_addresses_find(arena, kernel);
    int *last_store = NEW(arena, int, kernel->code.count); /* for each variable, a node plus 1 */
    for (int pc = 0; pc < kernel->code.count; pc++) {
        const Instruction *instruction = &kernel->code.items[pc];
        const Operand *sources = instruction->sources.items;
        if (instruction->opcode == OP_st) {
            last_store[graph.addresses[pc].variable] = kernel->registers.count + pc + 1;
            for (int i = 1; i < instruction->sources.count; i++)
                add_edge(&graph, value_graph_node(&sources[i]), kernel->registers.count + pc, pc);
        }
        EACH (const Operand, result, instruction->results) {
            if (instruction->opcode == OP_ld)
                add_edge(&graph, last_store[graph.addresses[pc].variable] - 1,
                         value_graph_node(result), pc);
            for (int i = 0; !is_access(instruction) && i < instruction->sources.count; i++)
                add_edge(&graph, value_graph_node(&sources[i]), value_graph_node(result), pc);
        }
    }
    graph.into = group_edges(&graph, true);
    graph.out_of = group_edges(&graph, false);
    return graph;
}

bool *value_set_new(const ValueGraph *graph) {
    return NEW(graph->arena, bool, graph->nodes);
}

void value_set_add(bool *nodes, const Operand *operands, int count) {
    for (int i = 0; i < count; i++)
        if (value_graph_node(&operands[i]) >= 0)
            nodes[value_graph_node(&operands[i])] = true;
}

bool value_set_has(const bool *nodes, const Operand *operand) {
    return value_graph_node(operand) >= 0 && nodes[value_graph_node(operand)];
}

bool value_set_has_result(const bool *nodes, const Instruction *instruction) {
    return instruction->results.count && value_set_has(nodes, instruction->results.items);
}

const bool *value_set_propagate(const ValueGraph *graph, bool *nodes, bool backwards,
                                InstructionTest *passes) {
    const IntLists *lists = backwards ? &graph->into : &graph->out_of;
    int *stack = NEW(graph->arena, int, graph->nodes), depth = 0;
    for (int node = 0; node < graph->nodes; node++)
        if (nodes[node])
            stack[depth++] = node;
    while (depth > 0) {
        int node = stack[--depth];
        for (int i = lists->starts[node]; i < lists->starts[node + 1]; i++) {
            const ValueEdge *edge = &graph->edges.items[lists->items[i]];
            int next = backwards ? edge->from : edge->to;
            if (!nodes[next] && passes(&graph->kernel->code.items[edge->pc]))
                nodes[stack[depth++] = next] = true;
        }
    }
    return nodes;
}
