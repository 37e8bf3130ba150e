/* One pass through the code follows moves, added constants and the arguments of calls. In
 *
 *     add p, base, 8;  mov q, p;  ld x, [q + 4];
 *
 * the load's address is base + 12. A register that is written more than once is a base itself. */
#include "hazards/symbolic_addresses.h"

static SymbolicAddress symbolic_value(const SymbolicAddress *of_registers, const Operand *operand) {
    return operand->kind == OPERAND_REGISTER && of_registers[operand->index].kind
               ? of_registers[operand->index]
               : (SymbolicAddress){
                     .kind = operand->kind, .index = operand->index, .offset = operand->value};
}

const SymbolicAddress *symbolic_addresses_find(Arena *arena, const Kernel *kernel) {
    Arena *scratch = arena_scratch(arena);
    SymbolicAddress *addresses = NEW(arena, SymbolicAddress, kernel->code.count),
                    *of_registers = NEW(scratch, SymbolicAddress, kernel->registers.count),
                    *of_arguments = NEW(scratch, SymbolicAddress, kernel->code.count);
    Names variables = {0};
    for (int pc = 0; pc < kernel->code.count; pc++) {
        const Instruction *instruction = &kernel->code.items[pc];
        const Operand *sources = instruction->sources.items, *results = instruction->results.items;
        Opcode opcode = instruction->opcode;
        SymbolicAddress result = {0}, *address = &addresses[pc];
        if (is_plain_access(instruction)) {
            *address = symbolic_value(of_registers, sources);
            address->offset += (uint64_t)instruction->offset;
            address->array = instruction->indexed_symbol;
            address->variable = names_intern(&variables, scratch, address, sizeof *address, pc);
            SymbolicAddress value = instruction->effects & STORES
                                        ? symbolic_value(of_registers, sources + 1)
                                        : (SymbolicAddress){0};
            address->stores_constant = value.kind == OPERAND_CONSTANT;
            address->constant = value.offset;
            if (opcode == OP_st && instruction->modifiers.space == SPACE_PARAM)
                of_arguments[address->variable] = value;
            result = of_arguments[address->variable];
        } else if (opcode == OP_add && sources[1].kind == OPERAND_CONSTANT) {
            result = symbolic_value(of_registers, sources);
            result.offset += sources[1].value;
        } else if ((opcode == OP_mov || opcode == OP_cvta) && instruction->sources.count == 1) {
            result = symbolic_value(of_registers, sources);
        }
        if (instruction->results.count == 1 && results->kind == OPERAND_REGISTER &&
            kernel->registers.items[results->index].writes == 1)
            of_registers[results->index] = result;
    }
    arena_free(scratch);
    return addresses;
}
