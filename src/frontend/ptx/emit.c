#include "frontend/ptx/emit.h"

#include "frontend/ptx/declarations.h"
#include "frontend/ptx/operands.h"
#include "frontend/ptx/scopes.h"
#include "isa/heap_layout.h"

Instruction ptx_implied_instruction(const Instruction *site, Opcode opcode, Type type) {
    Instruction helper = {.modifiers.type = type,
                          .predicate = site->predicate,
                          .indexed_symbol = -1,
                          .line = site->line,
                          .source_line = site->source_line,
                          .text = site->text};
    instruction_set_opcode(&helper, opcode);
    return helper;
}

/* A source such as %r1+4 needs an add before the instruction. A mov simply becomes that add. */
static void add_offsets(PtxParser *parser, Instruction *instruction) {
    for (int i = 0; i < instruction->sources.count; i++) {
        Operand source = instruction->sources.items[i],
                offset = operand_constant(source.type, source.value);
        if (source.kind >= OPERAND_CONSTANT || !source.value)
            continue;
        source.value = 0;
        if (instruction->opcode == OP_mov && instruction->sources.count == 1 &&
            !instruction->packs) {
            instruction_set_opcode(instruction, OP_add);
            instruction->sources.items[0] = source;
            *APPEND(parser->arena, instruction->sources) = offset;
            return;
        }
        Instruction add = ptx_implied_instruction(instruction, OP_add, source.type);
        add.predicate = (Operand){0};
        *APPEND(parser->arena, add.sources) = source;
        *APPEND(parser->arena, add.sources) = offset;
        *APPEND(parser->arena, add.results) = instruction->sources.items[i] =
            ptx_result_operand(parser, ptx_temporary_register(parser, "sum"), source.type);
        ptx_append_instruction(parser, add);
    }
}

/* Records what the instruction needs from the launch: mbarriers, a printf buffer or a heap. Also
 * marks the registers that it loads. */
static void record_kernel_needs(PtxParser *parser, const Instruction *instruction) {
    Kernel *kernel = &parser->kernel;
    kernel->has_mbarriers |= (instruction->effects & MBARRIER) != 0;
    kernel->prints |= instruction->opcode == OP_call_vprintf;
    if (instruction->opcode == OP_call_malloc || instruction->opcode == OP_call_free)
        kernel->heap =
            ptx_hidden_symbol(parser, HEAP_NAME, SPACE_GLOBAL, heap_span(DEFAULT_HEAP_BYTES));
    EACH (const Operand, result, instruction->results)
        if (result->kind == OPERAND_REGISTER && is_access(instruction))
            kernel->registers.items[result->index].loaded = true;
}

void ptx_append_instruction(PtxParser *parser, Instruction instruction) {
    add_offsets(parser, &instruction);
    if (parser->kernel.code.count == MAX_INSTRUCTIONS)
        error_raise(parser->errors, instruction.text,
                    "this kernel has more instructions than the limit of %s",
                    phrase_number(MAX_INSTRUCTIONS).text);
    /* SASS reads parameters and constants as plain operands, so they make no memory request. */
    if (instruction.modifiers.space == SPACE_PARAM || instruction.modifiers.space == SPACE_CONST)
        instruction.effects &= ~MEMORY_REQUEST;
    instruction.op_class = instruction_class(&instruction);
    instruction.label = parser->label;
    parser->label = (Span){0};
    record_kernel_needs(parser, &instruction);
    *APPEND(parser->arena, parser->kernel.code) = instruction;
}

void ptx_emit(PtxParser *parser, const Instruction *instruction) {
    Instruction whole = *instruction;
    whole.text = span_between(whole.text, whole.text.at, parser->lexer.taken);
    ptx_append_instruction(parser, whole);
}
