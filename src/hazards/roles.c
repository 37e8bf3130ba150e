/* Roles are read off the graph of the flow of values. In
 *
 *     ld seen, [top];  again: mov guess, seen;  atom.cas seen, [top], guess, new;  ...
 *
 * a walk backwards from the value that the CAS expects comes to the load, which is thus a guess. */
#include "hazards/roles.h"

#include "hazards/path_search.h"
#include "hazards/value_graph.h"

enum { LONGEST_SPIN_LOOP = 64, LONGEST_TEST = 64, CAS_EXPECTED = 1 };

static bool is_volatile_load(const Instruction *instruction) {
    return instruction->opcode == OP_ld && instruction->modifiers.order;
}

static bool passes_argument(const Instruction *instruction) {
    return instruction->modifiers.space == SPACE_PARAM;
}

static bool is_anything(const Instruction *instruction) {
    (void)instruction;
    return true;
}

static bool is_no_comparison(const Instruction *instruction) {
    return instruction->opcode != OP_setp;
}

static bool moves_bits(const Instruction *instruction) {
    Opcode opcode = instruction->opcode;
    return opcode == OP_mov || opcode == OP_cvt || opcode == OP_and || opcode == OP_or ||
           opcode == OP_prmt || opcode == OP_shfl || is_access(instruction);
}

static bool tests_equality(const Instruction *instruction) {
    int relations = instruction->modifiers.mode & (IF_LESS | IF_EQUAL | IF_GREATER);
    return instruction->opcode == OP_setp &&
           (relations == IF_EQUAL || relations == (IF_LESS | IF_GREATER));
}

/* What becomes of each node's value. */
typedef struct {
    const bool *compared;  /* or stored where the graph cannot follow it */
    const bool *equated;   /* compared by == or !=, with no arithmetic in between */
    const bool *addresses; /* it is part of an address */
    const bool *kept;      /* it is used for more than comparisons */
} ValueUses;

static ValueUses find_uses(const ValueGraph *graph) {
    bool *compared = value_set_new(graph), *equated = value_set_new(graph),
         *addresses = value_set_new(graph), *kept = value_set_new(graph);
    EACH (const Instruction, instruction, graph->kernel->code) {
        const Operand *sources = instruction->sources.items;
        int count = instruction->sources.count;
        if (instruction->opcode == OP_setp)
            value_set_add(compared, sources, count);
        if (instruction->opcode == OP_st && instruction->modifiers.space == SPACE_GENERIC)
            value_set_add(compared, sources + 1, count - 1);
        if (tests_equality(instruction))
            value_set_add(equated, sources, count);
        if (is_plain_access(instruction))
            value_set_add(addresses, sources, 1);
        if (is_access(instruction) && !passes_argument(instruction))
            value_set_add(kept, sources, count);
    }
    return (ValueUses){.compared = value_set_propagate(graph, compared, true, is_anything),
                       .equated = value_set_propagate(graph, equated, true, moves_bits),
                       .addresses = value_set_propagate(graph, addresses, true, is_no_comparison),
                       .kept = value_set_propagate(graph, kept, true, is_no_comparison)};
}

/* Whether the atomic does the right thing even if the test that led to it saw an old value. */
static bool tests_again(const Instruction *atomic, const ValueUses *uses) {
    int mode = atomic->modifiers.mode;
    return mode == REDUCE_MIN || mode == REDUCE_MAX || value_set_has_result(uses->compared, atomic);
}

static void find_guesses(const ValueGraph *graph, const ValueUses *uses, SyncRole *roles) {
    const Kernel *kernel = graph->kernel;
    bool *expected = value_set_new(graph);
    EACH (const Instruction, atomic, kernel->code)
        if (is_atomic(atomic) && atomic->modifiers.mode == REDUCE_CAS && tests_again(atomic, uses))
            value_set_add(expected, &atomic->sources.items[CAS_EXPECTED], 1);
    value_set_propagate(graph, expected, true, moves_bits);
    for (int pc = 0; pc < kernel->code.count; pc++)
        if (kernel->code.items[pc].opcode == OP_ld &&
            value_set_has_result(expected, &kernel->code.items[pc]))
            roles[pc] = ROLE_GUESS;
}

/* The branch that a load's value decides is taken to be the next one. */
static void find_pretests(const ValueGraph *graph, const ValueUses *uses, SyncRole *roles) {
    const Instruction *code = graph->kernel->code.items;
    int count = graph->kernel->code.count;
    bool *retests = NEW(graph->arena, bool, count);
    for (int pc = 0; pc < count; pc++)
        retests[pc] = is_atomic(&code[pc]) && tests_again(&code[pc], uses);
    PathSearch search = path_search_start(graph->arena, graph->kernel);
    for (int pc = count - 1, next = count; pc >= 0; pc--) {
        next = is_predicated(&code[pc]) && (is_branch(&code[pc]) || retests[pc]) ? pc : next;
        if (code[pc].opcode == OP_ld && !passes_argument(&code[pc]) &&
            next < MIN(count, pc + LONGEST_TEST) &&
            value_set_has_result(uses->compared, &code[pc]) &&
            !value_set_has_result(uses->kept, &code[pc]) &&
            (retests[next] || path_search_encloses_any(&search, next, retests)))
            roles[pc] = ROLE_PRETEST;
    }
}

/* An atomic whose result only picks an element to work on is no ticket. */
static void find_tickets(const ValueGraph *graph, const ValueUses *uses, SyncRole *roles) {
    for (int pc = 0; pc < graph->kernel->code.count; pc++) {
        const Instruction *atomic = &graph->kernel->code.items[pc];
        if (is_atomic(atomic) && (value_set_has_result(uses->equated, atomic) ||
                                  (value_set_has_result(uses->compared, atomic) &&
                                   !value_set_has_result(uses->addresses, atomic))))
            roles[pc] = ROLE_TICKET;
    }
}

/* Whether the loop stores nothing, and keeps the load's address as it is. */
static bool only_waits(const Instruction *first, const Instruction *last, const Instruction *load) {
    for (const Instruction *instruction = first; instruction <= last; instruction++) {
        if ((instruction->effects & STORES) && !passes_argument(instruction))
            return false;
        bool is_constant = instruction->opcode == OP_mov || instruction->opcode == OP_cvta;
        EACH (const Operand, result, instruction->results)
            if (value_graph_node(result) >= 0 &&
                value_graph_node(result) == value_graph_node(load->sources.items) && !is_constant)
                return false;
    }
    return true;
}

/* A compiler may put a loop's first load before the loop, so all loads of the variable count. */
static void find_spins(const ValueGraph *graph, const ValueUses *uses, SyncRole *roles) {
    const Instruction *code = graph->kernel->code.items;
    int count = graph->kernel->code.count;
    bool *is_awaited = NEW(graph->arena, bool, count);
    for (int end = 0; end < count; end++) {
        int start = code[end].target;
        if (!is_branch(&code[end]) || start > end || end - start > LONGEST_SPIN_LOOP)
            continue;
        for (int pc = start; pc < end; pc++)
            if (is_volatile_load(&code[pc]) && value_set_has_result(uses->compared, &code[pc]) &&
                only_waits(&code[start], &code[end], &code[pc]))
                is_awaited[graph->addresses[pc].variable] = true;
    }
    for (int pc = 0; pc < count; pc++)
        if (is_volatile_load(&code[pc]) && is_awaited[graph->addresses[pc].variable])
            roles[pc] = ROLE_SPIN;
}

static void find_updates(const ValueGraph *graph, SyncRole *roles) {
    const Kernel *kernel = graph->kernel;
    bool *loaded = value_set_new(graph), is_ranked = false;
    EACH (const Instruction, load, kernel->code)
        if (is_volatile_load(load))
            value_set_add(loaded, load->results.items, load->results.count);
    value_set_propagate(graph, loaded, false, is_no_comparison);
    for (int pc = 0; pc < kernel->code.count; pc++) {
        const Instruction *instruction = &kernel->code.items[pc];
        const Operand *sources = instruction->sources.items;
        if (instruction->opcode == OP_setp &&
            (value_set_has(loaded, sources) || value_set_has(loaded, sources + 1)))
            is_ranked = !tests_equality(instruction);
        if (instruction->opcode == OP_st && instruction->modifiers.order &&
            !instruction->in_library)
            roles[pc] = value_set_has(loaded, sources + 1) ? ROLE_UPDATE
                        : is_ranked                        ? ROLE_RANKED_UPDATE
                                                           : ROLE_NONE;
    }
}

static bool is_access_to(const ValueGraph *graph, int pc, int64_t variable) {
    return is_plain_access(&graph->kernel->code.items[pc]) &&
           graph->addresses[pc].variable == variable;
}

/* The constant that a load's value is tested against, and the store to the same variable that comes
 * next, before any barrier or atomic. */
typedef struct {
    const Operand *constant;
    int store; /* or -1 */
} TestAndSet;

static TestAndSet test_and_set_after(const ValueGraph *graph, int load) {
    TestAndSet found = {.store = -1};
    for (int pc = load + 1; pc < MIN(graph->kernel->code.count, load + LONGEST_TEST); pc++) {
        const Instruction *next = &graph->kernel->code.items[pc];
        if (is_atomic(next) || (next->effects & SYNCS_BLOCK))
            break;
        if (!found.constant && tests_equality(next))
            found.constant = &next->sources.items[1];
        if (next->opcode == OP_st && is_access_to(graph, pc, graph->addresses[load].variable)) {
            found.store = found.constant && found.constant->kind == OPERAND_CONSTANT ? pc : -1;
            break;
        }
    }
    return found;
}

/* A thread tests the variable, sets it, and later sets it back with no look in between. In a
 * handshake, by contrast, it is another thread that sets the variable back. */
static void find_unsafe_locks(const ValueGraph *graph, SyncRole *roles) {
    const Kernel *kernel = graph->kernel;
    for (int pc = 0; pc < kernel->code.count; pc++) {
        if (!is_volatile_load(&kernel->code.items[pc]))
            continue;
        TestAndSet taking = test_and_set_after(graph, pc);
        if (taking.store < 0 || !graph->addresses[taking.store].stores_constant)
            continue;
        const SymbolicAddress *taken = &graph->addresses[taking.store], *freed = NULL;
        for (int at = taking.store + 1; at < kernel->code.count && !freed; at++)
            freed = is_access_to(graph, at, taken->variable) ? &graph->addresses[at] : NULL;
        if (freed && freed->stores_constant && freed->constant != taken->constant &&
            (taking.constant->value == taken->constant ||
             taking.constant->value == freed->constant))
            roles[taking.store] = ROLE_UNSAFE_LOCK;
    }
}

const SyncRole *roles_find(Arena *arena, const Kernel *kernel) {
    SyncRole *roles = NEW(arena, SyncRole, kernel->code.count);
    bool has_protocol = false;
    EACH (const Instruction, instruction, kernel->code)
        has_protocol |= instruction->opcode == OP_atom || is_volatile_load(instruction) ||
                        instruction->opcode == OP_red;
    if (!has_protocol)
        return roles;
    ValueGraph graph = value_graph_build(arena_scratch(arena), kernel);
    ValueUses uses = find_uses(&graph);
    find_pretests(&graph, &uses, roles);
    find_guesses(&graph, &uses, roles);
    find_tickets(&graph, &uses, roles);
    find_spins(&graph, &uses, roles);
    find_updates(&graph, roles);
    find_unsafe_locks(&graph, roles);
    arena_free(graph.arena);
    return roles;
}
