#include "frontend/ptx/async_copy_operands.h"

#include "frontend/ptx/emit.h"
#include "frontend/ptx/operands.h"
#include "frontend/ptx/scopes.h"

static void parse_bracketed(PtxParser *parser, Instruction *access, StateSpace space) {
    access->modifiers.space = space;
    ptx_parse_bracketed_address(parser, access);
}

/* addresses = "[" to "]" "," "[" from "]" ","
 * An instruction has room for only one offset, so the offset of `from` becomes a source. */
static void parse_addresses(PtxParser *parser, Instruction *copy, StateSpace to) {
    Instruction load = ptx_implied_instruction(copy, OP_ld, copy->modifiers.type);
    parse_bracketed(parser, copy, to);
    lexer_expect(&parser->lexer, ',', "','");
    parse_bracketed(parser, &load, to == SPACE_SHARED ? SPACE_GLOBAL : SPACE_SHARED);
    lexer_expect(&parser->lexer, ',', "','");
    *APPEND(parser->arena, copy->sources) = load.sources.items[0];
    *APPEND(parser->arena, copy->sources) = operand_constant(U64, (uint64_t)load.offset);
}

/* operands = addresses size ["," "[" mbarrier "]"] ["," policy]
 * The PTX ISA defines the end of a copy to shared memory as an mbarrier.complete_tx of its size. */
Instruction ptx_parse_bulk_copy_operands(PtxParser *parser, Instruction *copy) {
    parse_addresses(parser, copy, copy->modifiers.space);
    ptx_parse_operand(parser, copy, false, U32);
    copy->modifiers.skips_l1 = true;
    if (copy->modifiers.space == SPACE_GLOBAL)
        return (Instruction){0};
    Instruction completion = ptx_implied_instruction(copy, OP_mbarrier_complete__tx, B64);
    completion.effects |= ASYNC_COPY;
    lexer_expect(&parser->lexer, ',', "',' and an mbarrier");
    parse_bracketed(parser, &completion, SPACE_SHARED);
    *APPEND(parser->arena, completion.sources) = copy->sources.items[COPY_SIZE];
    return completion;
}

/* operands = addresses size ["," (src-size | ignore-src)] ["," policy] */
void ptx_parse_async_copy_operands(PtxParser *parser, Instruction *copy) {
    Lexer *lexer = &parser->lexer;
    parse_addresses(parser, copy, SPACE_SHARED);
    copy->modifiers.space = SPACE_GLOBAL;
    Span text = lexer->token;
    int64_t size = ptx_parse_integer(parser, lexer, "the size of a copy", 4, 16);
    if ((size & (size - 1)) || (copy->modifiers.skips_l1 && size != 16))
        error_raise(parser->errors, text,
                    "cp.async.ca copies 4, 8 or 16 bytes, and cp.async.cg 16");
    Operand whole = operand_constant(U32, (uint64_t)size);
    *APPEND(parser->arena, copy->sources) = whole;
    Lexer ahead = *lexer;
    if (lexer_accept(&ahead, ','))
        lexer_take_operand(&ahead);
    if (lexer->kind != ',' || (copy->modifiers.has_policy && ahead.kind != ',')) {
        *APPEND(parser->arena, copy->sources) = whole;
        return;
    }
    lexer_take(lexer);
    int reg = ptx_find_register(parser, lexer->token);
    bool is_predicate =
        lexer->kind == '!' || (reg >= 0 && parser->kernel.registers.items[reg].is_predicate);
    ptx_parse_operand(parser, copy, false, is_predicate ? PRED : U32);
}

/* Returns entry `index` of Kernel.copy_groups, and creates the entries up to it. */
static int group_register(PtxParser *parser, int index) {
    Kernel *kernel = &parser->kernel;
    while (kernel->copy_groups.count <= index) {
        int reg = ptx_temporary_register(parser, "async copies");
        kernel->registers.items[reg].loaded = true;
        *APPEND(parser->arena, kernel->copy_groups) = reg;
    }
    return kernel->copy_groups.items[index];
}

void ptx_await_copy_groups(PtxParser *parser, Instruction *instruction) {
    int index = 0;
    if (instruction->opcode == OP_cp_async_wait__group) {
        Operand newest = instruction->sources.items[0];
        if (newest.kind != OPERAND_CONSTANT)
            error_raise(parser->errors, instruction->text, "cp.async.wait_group takes a constant");
        index = 1 + (int)MIN((uint32_t)newest.value, MAX_COPY_GROUPS);
    }
    Operand group = ptx_register_operand(group_register(parser, index), U32);
    if (instruction->opcode == OP_cp_async_wait__group ||
        instruction->opcode == OP_cp_async_wait__all)
        *APPEND(parser->arena, instruction->sources) = group;
}
