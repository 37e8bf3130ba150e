#include "isa/classes.h"

#include "isa/kernel.h"

const char *const CLASS_NAMES[CLASS_COUNT + 1] = {
#define X(id, name, parent) #name,
    CLASSES(X)
#undef X
};

const OpClass CLASS_PARENTS[CLASS_COUNT] = {
#define X(id, name, parent) CLASS_##parent,
    CLASSES(X)
#undef X
};

/* SASS reads a constant or a parameter at a fixed address as a plain operand, so such a load is
 * timed as integer arithmetic. */
static OpClass access_class(const Instruction *instruction) {
    bool moves_tiles = instruction->modifiers.tiles;
    if (instruction->effects & MEMORY_REQUEST)
        return instruction->modifiers.space == SPACE_SHARED || moves_tiles ? CLASS_SHARED
                                                                           : CLASS_GLOBAL;
    bool in_frame = instruction->offset >> 32 == WINDOW_LOCAL; /* a parameter of a subroutine */
    bool is_indexed = instruction->sources.items[0].kind < OPERAND_CONSTANT && !in_frame;
    return is_indexed && (instruction->effects & LOADS) ? CLASS_CONSTANT : CLASS_INT;
}

static OpClass float_class(Type type) {
    if (is_half(type))
        return element_type(type) == BF16 ? CLASS_BF16 : CLASS_FP16;
    return type == F64 ? CLASS_FP64 : CLASS_FP32;
}

/* A cvt that changes an integer's size, or only clamps a float, does not use the conversion
 * pipe. */
static OpClass conversion_class(const Modifiers *modifiers) {
    Type to = modifiers->type, from = modifiers->second_type;
    if ((!is_float(to) && !is_float(from)) || (to == from && !modifiers->rounds_to_integer))
        return CLASS_INT;
    if (type_bytes(to) == 8 || type_bytes(from) == 8)
        return CLASS_CONVERT64;
    if (to == F32 && is_half(from))
        return CLASS_FP16;
    return from == F32 && is_narrow(to) ? CLASS_CONVERT16 : CLASS_CONVERT;
}

/* SASS builds a 64-bit multiply, divide or root from several instructions, so each has a slower
 * class. */
static OpClass class_for_64_bits(OpClass op_class, const Modifiers *modifiers) {
    switch (op_class) {
    case CLASS_IMUL: return CLASS_IMUL64;
    case CLASS_DIVIDE: return modifiers->type == F64 ? CLASS_FP64_DIVIDE : CLASS_DIVIDE64;
    case CLASS_SFU: return modifiers->ftz ? CLASS_SFU : CLASS_FP64_ROOT;
    default: return op_class;
    }
}

/* In SASS an exactly rounded quotient or root is an estimate followed by refinement steps, so it
 * is slower than the approximate form. */
static OpClass class_for_32_bits(OpClass op_class, const Modifiers *modifiers) {
    if (op_class == CLASS_DIVIDE)
        return !is_float(modifiers->type)                        ? CLASS_INT_DIVIDE
               : modifiers->approximate || modifiers->full_range ? CLASS_FAST_DIVIDE
                                                                 : CLASS_DIVIDE;
    return op_class == CLASS_SFU && modifiers->round ? CLASS_ROOT : op_class;
}

OpClass instruction_class(const Instruction *instruction) {
    const OpcodeInfo *info = &OPCODES[instruction->opcode];
    const Modifiers *modifiers = &instruction->modifiers;
    if (is_access(instruction) && info->op_class == CLASS_GLOBAL)
        return access_class(instruction);
    Type type = modifiers->second_type ? modifiers->second_type : modifiers->type;
    if (info->class_by_type && is_float(type))
        return float_class(type);
    bool has_64_bits = type_bytes(modifiers->type) == 8;
    switch (instruction->opcode) {
    case OP_cvt: return conversion_class(modifiers);
    case OP_clz:
    case OP_bfind: return CLASS_POPC;
    case OP_popc:
    case OP_brev: return has_64_bits ? CLASS_POPC64 : CLASS_POPC;
    case OP_fns: return CLASS_POPC64;
    default:
        return has_64_bits ? class_for_64_bits(info->op_class, modifiers)
                           : class_for_32_bits(info->op_class, modifiers);
    }
}
