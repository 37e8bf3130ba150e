/* The operands of one lane, on which the semantics of an opcode works, and helpers to decode
 * them. */
#pragma once

#include "isa/opcodes.h"

__extension__ typedef __int128 Int128;
__extension__ typedef unsigned __int128 Uint128;

typedef struct {
    uint64_t a, b, c, d;
    uint64_t second; /* the second result: a carry, or setp's other predicate */
} LaneOperands;

/* Defines the function that gives an opcode's result in one lane. */
#define SEMANTICS(name)                                                                            \
    INLINE uint64_t semantics_##name(__attribute__((unused)) Modifiers mods, LaneOperands *x)

INLINE uint64_t sign_bit(Type type) {
    return bit(type_bits(type) - 1);
}

INLINE uint64_t truncate_to_type(Type type, uint64_t bits) {
    return bits & first_bits(type_bits(type));
}

/* Extracts a bit field, and sign-extends it if the type is signed. */
INLINE int64_t bit_field(Type type, uint64_t bits, int position, int width) {
    uint64_t on_top = bits >> position << (64 - width);
    return is_signed(type) ? (int64_t)on_top >> (64 - width) : (int64_t)(on_top >> (64 - width));
}

INLINE Int128 exact_integer(Type type, uint64_t bits) {
    return is_signed(type) ? (Int128)(int64_t)extend(type, bits) : (Int128)extend(type, bits);
}

/* Clamps to the range of `width` bits, which is signed if the type is. */
INLINE Int128 clamp_to_width(Type type, int width, Int128 value) {
    Int128 most = first_bits(width - is_signed(type)), least = is_signed(type) ? -most - 1 : 0;
    return CLAMP(value, least, most);
}

INLINE uint64_t clamp_to(Type type, Int128 value) {
    return (uint64_t)clamp_to_width(type, type_bits(type), value);
}

#define RELATION(a, b) (((a) < (b)) * IF_LESS | ((a) == (b)) * IF_EQUAL | ((a) > (b)) * IF_GREATER)

/* An instruction on packed pairs, such as add.f16x2, applies the semantics for the element type to
 * each half. So no semantics function needs to know of pairs. */

INLINE bool works_on_pairs(Opcode opcode, Modifiers mods) {
    return (is_pair(mods.type) || is_pair(mods.second_type)) && opcode != OP_mov &&
           opcode != OP_selp;
}

INLINE Modifiers element_modifiers(Modifiers mods) {
    mods.type = is_pair(mods.type) ? element_type(mods.type) : U16; /* as in set.u32.f16x2 */
    mods.second_type = element_type(mods.second_type);
    return mods;
}

INLINE LaneOperands pair_half(Opcode opcode, const LaneOperands *x, int half) {
    if (opcode == OP_cvt)
        return (LaneOperands){.a = half ? x->a : x->b};
    int shift = 16 * half;
    return (LaneOperands){.a = (uint32_t)x->a >> shift,
                          .b = (uint32_t)x->b >> shift,
                          .c = opcode == OP_fma ? (uint32_t)x->c >> shift : x->c};
}

INLINE uint64_t join_pair(Opcode opcode, LaneOperands *x, uint64_t low, uint64_t high) {
    x->second = high;
    return opcode == OP_setp ? low : (uint16_t)low | (uint32_t)high << 16;
}
