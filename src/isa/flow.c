#include "isa/flow.h"

int flow_successors(const Kernel *kernel, int pc, int *next) {
    const Instruction *instruction = &kernel->code.items[pc];
    bool jumps = is_branch(instruction);
    int count = 0;
    if (is_predicated(instruction) || !(jumps || (instruction->effects & TRAPS)))
        next[count++] = pc + 1;
    /* An exit inside a subroutine is no edge, so that the remaining lanes still reconverge
     * before the subroutine returns. */
    if (jumps && !(instruction->opcode == OP_exit && kernel_in_subroutine(kernel, pc)))
        next[count++] = instruction->target;
    return count;
}

IntLists flow_group_pairs(Arena *arena, int keys, const int (*pairs)[2], int count) {
    IntLists lists = {.starts = NEW(arena, int, keys + 1), .items = NEW(arena, int, count)};
    for (int i = 0; i < count; i++)
        lists.starts[pairs[i][0]]++;
    for (int key = 0; key < keys; key++)
        lists.starts[key + 1] += lists.starts[key];
    for (int i = 0; i < count; i++)
        lists.items[--lists.starts[pairs[i][0]]] = pairs[i][1];
    return lists;
}

IntLists flow_predecessors(Arena *arena, const Kernel *kernel) {
    int(*edges)[2] = arena_take(arena, kernel->code.count, 2 * sizeof *edges);
    int count = 0;
    for (int pc = 0; pc < kernel->code.count; pc++) {
        int next[2];
        for (int i = flow_successors(kernel, pc, next); i-- > 0; count++) {
            edges[count][0] = next[i];
            edges[count][1] = pc;
        }
    }
    return flow_group_pairs(arena, kernel->code.count + 1, (const int(*)[2])edges, count);
}

/* A node of Lengauer and Tarjan's dominator algorithm, which finds post-dominators when it runs
 * on the reversed graph. `semi` is the semidominator, and `best` is the paper's "label". Nodes
 * are numbered from 1 in depth-first order from the kernel's end. An instruction that never
 * reaches the end has the number 0. */
typedef struct {
    int pc, parent, semi, ancestor, best, dominator, bucket, next_in_bucket;
} DominatorNode;

static int number_nodes(const Kernel *kernel, Arena *arena, DominatorNode *nodes, int *numbers) {
    IntLists predecessors = flow_predecessors(arena, kernel);
    int *visited_edges = NEW(arena, int, kernel->code.count + 2);
    int count = 1;
    nodes[1] = (DominatorNode){.pc = kernel->code.count, .semi = 1, .best = 1};
    numbers[kernel->code.count] = 1;
    for (int node = 1; node;) {
        int edge = predecessors.starts[nodes[node].pc] + visited_edges[node]++;
        if (edge == predecessors.starts[nodes[node].pc + 1]) {
            node = nodes[node].parent;
        } else if (!numbers[predecessors.items[edge]]) {
            numbers[predecessors.items[edge]] = ++count;
            nodes[count] = (DominatorNode){
                .pc = predecessors.items[edge], .parent = node, .semi = count, .best = count};
            node = count;
        }
    }
    return count;
}

/* The paper's EVAL with path compression: returns the ancestor with the least semidominator. */
static int least_ancestor(DominatorNode *nodes, int node, int *path) {
    int length = 0;
    for (int at = node; nodes[nodes[at].ancestor].ancestor; at = nodes[at].ancestor)
        path[length++] = at;
    while (length > 0) {
        DominatorNode *at = &nodes[path[--length]];
        const DominatorNode *above = &nodes[at->ancestor];
        if (nodes[above->best].semi < nodes[at->best].semi)
            at->best = above->best;
        at->ancestor = above->ancestor;
    }
    return nodes[node].best;
}

void flow_find_reconvergence_points(Arena *arena, Kernel *kernel) {
    Arena *scratch = arena_scratch(arena);
    int end = kernel->code.count;
    DominatorNode *nodes = NEW(scratch, DominatorNode, end + 2);
    int *numbers = NEW(scratch, int, end + 1), *path = NEW(scratch, int, end + 1);
    int count = number_nodes(kernel, scratch, nodes, numbers);
    for (int number = count; number > 1; number--) {
        DominatorNode *node = &nodes[number];
        int next[2];
        for (int i = flow_successors(kernel, node->pc, next); i-- > 0;) {
            int semi = numbers[next[i]] ? nodes[least_ancestor(nodes, numbers[next[i]], path)].semi
                                        : node->semi;
            node->semi = MIN(node->semi, semi);
        }
        node->next_in_bucket = nodes[node->semi].bucket;
        nodes[node->semi].bucket = number;
        node->ancestor = node->parent;
        for (int waiting = nodes[node->parent].bucket; waiting;
             waiting = nodes[waiting].next_in_bucket) {
            int least = least_ancestor(nodes, waiting, path);
            nodes[waiting].dominator =
                nodes[least].semi < nodes[waiting].semi ? least : node->parent;
        }
        nodes[node->parent].bucket = 0;
    }
    for (int number = 2; number <= count; number++)
        if (nodes[number].dominator != nodes[number].semi)
            nodes[number].dominator = nodes[nodes[number].dominator].dominator;
    for (int pc = 0; pc < end; pc++)
        kernel->code.items[pc].reconvergence_pc =
            numbers[pc] ? nodes[nodes[numbers[pc]].dominator].pc : end;
    arena_free(scratch);
}
