#include "hazards/path_search.h"

/* A kernel may ask about each of its loads, so that search has a limit. */
enum { LONGEST_GUARDED_REGION = 1024 };

PathSearch path_search_start(Arena *arena, const Kernel *kernel) {
    return (PathSearch){.kernel = kernel,
                        .stack = NEW(arena, int, kernel->code.count + 2),
                        .visited = NEW(arena, int, kernel->code.count + 1)};
}

typedef struct {
    int goal;          /* the pc to reach, or -1 for any barrier of the block */
    const bool *goals; /* if not null, the instructions that count in place of `goal` */
    int boundary;      /* an instruction at which every path ends, or -1 */
    bool ends_at_barriers, ends_at_warp_barriers;
} PathQuery;

static bool reaches(PathSearch *search, int from, PathQuery query) {
    const Kernel *kernel = search->kernel;
    int depth = 0, next[2];
    search->searches++;
    search->stack[depth++] = from;
    for (int steps = 0; depth > 0 && !(query.goals && steps == LONGEST_GUARDED_REGION); steps++) {
        for (int i = flow_successors(kernel, search->stack[--depth], next); i-- > 0;) {
            int pc = next[i];
            if (pc == query.boundary || pc == kernel->code.count ||
                search->visited[pc] == search->searches)
                continue;
            search->visited[pc] = search->searches;
            const Instruction *instruction = &kernel->code.items[pc];
            bool is_barrier = instruction->effects & SYNCS_BLOCK;
            if (query.goals ? query.goals[pc] : pc == query.goal || (query.goal < 0 && is_barrier))
                return true;
            bool ends = is_barrier
                            ? query.ends_at_barriers
                            : query.ends_at_warp_barriers && instruction->opcode == OP_bar_warp;
            if (!ends || is_predicated(instruction))
                search->stack[depth++] = pc;
        }
    }
    return false;
}

bool path_search_avoids_barriers(PathSearch *search, int from, int to, bool within_warp) {
    return reaches(search, from,
                   (PathQuery){.goal = to,
                               .boundary = -1,
                               .ends_at_barriers = true,
                               .ends_at_warp_barriers = within_warp});
}

bool path_search_encloses_barrier(PathSearch *search, int branch, int barrier) {
    return reaches(search, branch,
                   (PathQuery){.goal = barrier,
                               .boundary = search->kernel->code.items[branch].reconvergence_pc});
}

bool path_search_encloses_any(PathSearch *search, int branch, const bool *goals) {
    return reaches(search, branch,
                   (PathQuery){.goals = goals,
                               .boundary = search->kernel->code.items[branch].reconvergence_pc});
}

bool path_search_leads_straight_out(const Kernel *kernel, int pc) {
    int next[2];
    for (int steps = 0; pc < kernel->code.count && steps < kernel->code.count; steps++) {
        const Instruction *instruction = &kernel->code.items[pc];
        int count = flow_successors(kernel, pc, next);
        if (count == 2 || (instruction->effects & SYNCS_BLOCK))
            return false;
        pc = count ? next[0] : kernel->code.count;
    }
    return true;
}
