/* What each arithmetic opcode computes in one lane, after NVIDIA's PTX ISA. Nothing here knows of
 * warps or time. */
#pragma once

#include "simt/semantics/floating_point_inline.h"
#include "simt/semantics/video.h"

/* Sums and products */

/* a + b + carry, with the carry that comes out. */
INLINE uint64_t sum(Modifiers f, LaneOperands *x, uint64_t a, uint64_t b, uint64_t carry) {
    if (f.saturate)
        return clamp_to(f.type, exact(f.type, a) + exact(f.type, b) + carry);
    uint64_t total = a + b + carry;
    if (f.carry)
        x->second = plain_bits(f.type, (a & b) | ((a | b) & ~total)) >> (type_bits(f.type) - 1);
    return total;
}

INLINE uint64_t product(Modifiers f, const LaneOperands *x) {
    if (f.part == PART_HIGH && type_bytes(f.type) <= 4)
        return extend(f.type, x->a) * extend(f.type, x->b) >> type_bits(f.type);
    if (f.part == PART_HIGH)
        return (uint64_t)((Uint128)exact(f.type, x->a) * (Uint128)exact(f.type, x->b) >>
                          type_bits(f.type));
    return extend(f.type, x->a) * extend(f.type, x->b);
}

SEMANTICS(add) {
    return is_float(f.type) ? REAL_BINARY(+) : sum(f, x, x->a, x->b, 0);
}
/* The hardware subtracts by adding the complement and a carry, so after sub.cc the flag says that
 * there was no borrow. */
SEMANTICS(sub) {
    return is_float(f.type) ? REAL_BINARY(-) : sum(f, x, x->a, ~x->b, 1);
}
SEMANTICS(addc) {
    return sum(f, x, x->a, x->b, x->c);
}
SEMANTICS(subc) {
    return sum(f, x, x->a, ~x->b, x->c);
}
SEMANTICS(mul) {
    return is_float(f.type) ? REAL_BINARY(*) : product(f, x);
}
SEMANTICS(mad) {
    return is_float(f.type) ? semantics_fma(f, x) : sum(f, x, product(f, x), x->c, 0);
}
SEMANTICS(madc) {
    return sum(f, x, product(f, x), x->c, x->d);
}

SEMANTICS(mul24) {
    return (uint64_t)(field(f.type, x->a, 0, 24) * field(f.type, x->b, 0, 24)) >>
           (f.part == PART_HIGH ? 16 : 0);
}
SEMANTICS(mad24) {
    return sum(f, x, semantics_mul24(f, x), x->c, 0);
}

INLINE uint64_t dot_product(Modifiers f, const LaneOperands *x, int terms, int first_byte) {
    uint64_t total = x->c;
    for (int i = 0; i < terms; i++)
        total += field(f.type, x->a, 32 / terms * i, 32 / terms) *
                 field(f.second_type, x->b, 8 * (first_byte + i), 8);
    return total;
}

SEMANTICS(dp4a) {
    return dot_product(f, x, 4, 0);
}
SEMANTICS(dp2a) {
    return dot_product(f, x, 2, f.part == PART_HIGH ? 2 : 0);
}

SEMANTICS(div) {
    if (f.type == F32 && f.approximate && fabsf(as_f32(x->b)) > 0x1p126F)
        return out32(f, in32(f, x->a) * copysignf(0, as_f32(x->b)));
    if (is_float(f.type))
        return REAL_BINARY(/);
    uint64_t a = extend(f.type, x->a), b = extend(f.type, x->b);
    /* A double holds such a quotient closely enough, and can be divided in vectors. */
    if (type_bytes(f.type) == 4) {
        uint32_t by = (uint32_t)b, is_plain = by + is_signed(f.type) > 1, safe = is_plain ? by : 2,
                 quotient = is_signed(f.type)
                                ? (uint32_t)(int32_t)((double)(int32_t)a / (int32_t)safe)
                                : (uint32_t)(int32_t)((double)(uint32_t)a / safe);
        return is_plain ? quotient : by == 0 ? UINT32_MAX : (uint32_t)a * by;
    }
    if (b == 0)
        return UINT64_MAX;
    if (!is_signed(f.type))
        return a / b;
    return b == UINT64_MAX ? -a : (uint64_t)((int64_t)a / (int64_t)b);
}

SEMANTICS(rem) {
    return x->a - semantics_div(f, x) * x->b;
}

/* Comparisons */

/* 1 or 0. The result for one relation is the base, and each of the others flips it if need be. */
#define FLIP_IF(condition, relation, base)                                                         \
    (-(condition) & (((relations & (relation)) != 0) ^ ((relations & (base)) != 0)))
#define INTEGERS_HOLD(Word, a, b)                                                                  \
    (((relations & IF_GREATER) != 0) ^ FLIP_IF((Word)((a) < (b)), IF_LESS, IF_GREATER) ^           \
     FLIP_IF((Word)((a) == (b)), IF_EQUAL, IF_GREATER))
#define REALS_HOLD(Word, a, b)                                                                     \
    (((relations & IF_UNORDERED) != 0) ^ FLIP_IF((Word)((a) < (b)), IF_LESS, IF_UNORDERED) ^       \
     FLIP_IF((Word)((a) == (b)), IF_EQUAL, IF_UNORDERED) ^                                         \
     FLIP_IF((Word)((a) > (b)), IF_GREATER, IF_UNORDERED))

/* 1 if a and b stand in one of the relations, or else 0. */
INLINE uint64_t holds(Modifiers f, Type type, uint64_t a, uint64_t b, uint32_t relations) {
    if (type == F64)
        return REALS_HOLD(uint64_t, as_f64(a), as_f64(b));
    if (is_float(type))
        return REALS_HOLD(uint32_t, in_float(f, type, a), in_float(f, type, b));
    /* At the top of a word, and with its first bit flipped, an unsigned number sorts as a signed.
     */
    uint64_t flip = is_signed(type) && !(relations & AS_UNSIGNED) ? 0 : sign_bit(type);
    if (type_bytes(type) == 8)
        return INTEGERS_HOLD(uint64_t, (int64_t)(a ^ flip), (int64_t)(b ^ flip));
    int shift = 32 - type_bits(type);
    return INTEGERS_HOLD(uint32_t, (int32_t)((uint32_t)(a ^ flip) << shift),
                         (int32_t)((uint32_t)(b ^ flip) << shift));
}

INLINE bool is_true(uint64_t predicate) {
    return (uint32_t)predicate != 0;
}

INLINE uint64_t combined(Modifiers f, uint64_t own, uint64_t other) {
    return f.combine == REDUCE_AND   ? own & is_true(other)
           : f.combine == REDUCE_OR  ? own | is_true(other)
           : f.combine == REDUCE_XOR ? own ^ is_true(other)
                                     : own;
}

SEMANTICS(setp) {
    uint64_t own = holds(f, f.type, x->a, x->b, f.mode);
    x->second = combined(f, own ^ 1, x->c);
    return combined(f, own, x->c);
}

SEMANTICS(set) {
    bool all = combined(f, holds(f, f.second_type, x->a, x->b, f.mode), x->c);
    return is_float(f.type) ? out_real(f, all, 0) : -(uint64_t)all;
}

INLINE uint64_t extreme(Modifiers f, const LaneOperands *x, int wanted) {
    if (is_float(f.type)) {
        uint64_t of_two = real_extreme(f, x->a, x->b, wanted);
        return f.has_third ? real_extreme(f, of_two, x->c, wanted) : of_two;
    }
    uint64_t value = holds(f, f.type, x->a, x->b, wanted) ? x->a : x->b;
    return f.relu && (value & sign_bit(f.type)) ? 0 : value;
}

SEMANTICS(min) {
    return extreme(f, x, IF_LESS);
}
SEMANTICS(max) {
    return extreme(f, x, IF_GREATER);
}
SEMANTICS(sad) {
    return x->c + semantics_max(f, x) - semantics_min(f, x);
}
SEMANTICS(selp) {
    return is_true(x->c) ? x->a : x->b;
}
SEMANTICS(slct) {
    return holds(f, f.second_type, x->c, 0, IF_GREATER | IF_EQUAL) ? x->a : x->b;
}

SEMANTICS(abs) {
    return is_float(f.type)                                 ? with_sign(f, x->a, 0)
           : is_signed(f.type) && (x->a & sign_bit(f.type)) ? -x->a
                                                            : x->a;
}
SEMANTICS(neg) {
    return is_float(f.type) ? with_sign(f, x->a, ~x->a) : -x->a;
}

/* Bits */

SEMANTICS(and) {
    return x->a & x->b;
}
SEMANTICS(or) {
    return x->a | x->b;
}
SEMANTICS(xor) {
    return x->a ^ x->b;
}
SEMANTICS(not ) {
    return f.type == PRED ? !is_true(x->a) : ~x->a;
}
SEMANTICS(cnot) {
    return plain_bits(f.type, x->a) == 0;
}
SEMANTICS(popc) {
    return count_bits(plain_bits(f.type, x->a));
}
SEMANTICS(clz) {
    return type_bits(f.type) -
           (plain_bits(f.type, x->a) ? highest_bit(plain_bits(f.type, x->a)) + 1 : 0);
}

/* Bit by bit. */
INLINE uint32_t either(uint64_t which, uint32_t if_one, uint32_t if_zero) {
    return ((if_one ^ if_zero) & (uint32_t)which) ^ if_zero;
}

/* The two rows of the table from `row` on, chosen by c. */
INLINE uint32_t by_last(const LaneOperands *x, int row) {
    return either(x->c, -((uint32_t)x->d >> (row + 1) & 1), -((uint32_t)x->d >> row & 1));
}

SEMANTICS(lop3) {
    return either(x->a, either(x->b, by_last(x, 6), by_last(x, 4)),
                  either(x->b, by_last(x, 2), by_last(x, 0)));
}

/* The 32-bit cases stand apart so that they vectorize. */
SEMANTICS(shl) {
    uint32_t by = (uint32_t)x->b;
    if (type_bytes(f.type) <= 4)
        return ((uint32_t)x->a << (by & 31)) & -(uint32_t)(by < 32);
    return by < 64 ? x->a << by : 0;
}

SEMANTICS(shr) {
    uint32_t by = (uint32_t)x->b;
    uint64_t a = extend(f.type, x->a);
    if (type_bytes(f.type) <= 4)
        return is_signed(f.type) ? (uint32_t)((int32_t)a >> MIN(by, 31))
                                 : ((uint32_t)a >> (by & 31)) & -(uint32_t)(by < 32);
    return is_signed(f.type) ? (uint64_t)((int64_t)a >> MIN(by, 63)) : by < 64 ? a >> by : 0;
}

INLINE int bit_count(Modifiers f, uint64_t bits) {
    return (int)(f.clamp ? MIN((uint32_t)bits, 32) : bits & 31);
}

SEMANTICS(shf) {
    int by = bit_count(f, x->c);
    uint32_t down = f.mode == SHIFT_LEFT ? 32 - by : by;
    return ((uint32_t)x->a >> (down & 31) & -(uint32_t)(down < 32)) |
           ((uint32_t)x->b << ((32 - down) & 31) & -(uint32_t)(down > 0));
}

SEMANTICS(bfind) {
    uint64_t bits =
        plain_bits(f.type, is_signed(f.type) && (x->a & sign_bit(f.type)) ? ~x->a : x->a);
    return !bits ? UINT32_MAX
                 : (uint64_t)(f.shift_amount ? type_bits(f.type) - 1 - highest_bit(bits)
                                             : highest_bit(bits));
}

SEMANTICS(fns) {
    int64_t offset = (int32_t)x->c, left = offset < 0 ? -offset : offset;
    for (uint32_t at = (uint32_t)x->b; at < 32; at += offset < 0 ? -1 : 1) {
        if (has_bit(x->a, (int)at) && --left <= 0)
            return at;
        if (offset == 0)
            break;
    }
    return UINT32_MAX;
}

SEMANTICS(bmsk) {
    return first_bits(bit_count(f, x->b)) << bit_count(f, x->a);
}
SEMANTICS(szext) {
    return bit_count(f, x->b) ? (uint64_t)field(f.type, x->a, 0, bit_count(f, x->b)) : 0;
}

SEMANTICS(brev) {
    uint64_t result = 0;
    EACH_BIT (index, plain_bits(f.type, x->a))
        result |= sign_bit(f.type) >> index;
    return result;
}

SEMANTICS(bfe) {
    int position = (int)(x->b & 0xff), width = (int)(x->c & 0xff);
    if (type_bytes(f.type) == 4) {
        uint32_t above = (uint32_t)MAX(32 - position - width, 0);
        LaneOperands moved = {.a = semantics_shl(f, &(LaneOperands){.a = x->a, .b = above}),
                              .b = above + position};
        return (uint32_t)semantics_shr(f, &moved) & -(uint32_t)(width != 0);
    }
    if (width == 0 || (position > 63 && !is_signed(f.type)))
        return 0;
    position = MIN(position, 63);
    return (uint64_t)field(f.type, extend(f.type, x->a), position, MIN(width, 64 - position));
}

SEMANTICS(bfi) {
    if (type_bytes(f.type) == 4) {
        uint64_t ones = semantics_shl(f, &(LaneOperands){.a = 1, .b = x->d & 0xff}) - 1;
        return either(semantics_shl(f, &(LaneOperands){.a = ones, .b = x->c & 0xff}),
                      (uint32_t)x->a << (x->c & 31), (uint32_t)x->b);
    }
    /* Flips the bits of the field that differ. A position or a width has 8 bits, of which the
     * upper two say that it is 64 or more. */
    uint64_t at = x->c & 63, width = x->d & 63, differing = x->b >> at ^ x->a,
             beyond = differing >> width << width & -(uint64_t)((x->d & 0xc0) == 0);
    return x->b ^ ((differing ^ beyond) << at & -(uint64_t)((x->c & 0xc0) == 0));
}

SEMANTICS(prmt) {
    /* Each named mode is four ordinary selectors, one for each value of c. */
    static const uint16_t selectors[][4] = {
        [PERMUTE_F4E] = {0x3210, 0x4321, 0x5432, 0x6543},
        [PERMUTE_B4E] = {0x5670, 0x6701, 0x7012, 0x0123},
        [PERMUTE_RC8] = {0x0000, 0x1111, 0x2222, 0x3333},
        [PERMUTE_ECL] = {0x3210, 0x3211, 0x3222, 0x3333},
        [PERMUTE_ECR] = {0x0000, 0x1110, 0x2210, 0x3210},
        [PERMUTE_RC16] = {0x1010, 0x3232, 0x1010, 0x3232},
    };
    uint32_t selector = f.mode ? selectors[f.mode][x->c & 3] : (uint32_t)x->c, result = 0;
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++, selector >>= 4) {
        uint32_t byte = (uint32_t)(selector & 4 ? x->b : x->a) >> 8 * (selector & 3) & 0xff;
        result |= (selector & 8 ? (byte >> 7) * 0xff : byte) << 8 * i;
    }
    return result;
}

/* Moves */

SEMANTICS(mov) {
    return x->a;
}
SEMANTICS(cvta) {
    return f.to_space && space_window(f.space) ? (uint32_t)x->a : x->a | space_window(f.space);
}

/* The upper word counts up to its top bit, which is the phase. The lower one has its first value.
 */
INLINE uint64_t count_arrivals(uint64_t barrier, uint32_t arrivals) {
    uint32_t low = (uint32_t)barrier, high = (uint32_t)(barrier >> 32) + arrivals;
    if (!(high & INT32_MAX))
        high |= (low | 1U << 30) & INT32_MAX;
    return (uint64_t)high << 32 | low;
}

INLINE uint64_t reduce_element(Modifiers f, LaneOperands *x) {
    uint64_t old = plain_bits(f.type, x->a), operand = plain_bits(f.type, x->b);
    switch (f.mode) {
    case REDUCE_ADD: return semantics_add(f, x);
    case REDUCE_MIN: return semantics_min(f, x);
    case REDUCE_MAX: return semantics_max(f, x);
    case REDUCE_AND: return old & operand;
    case REDUCE_OR: return old | operand;
    case REDUCE_XOR: return old ^ operand;
    case REDUCE_INC: return old >= operand ? 0 : old + 1;
    case REDUCE_DEC: return old == 0 || old > operand ? operand : old - 1;
    case REDUCE_CAS: return old == operand ? x->c : old;
    case REDUCE_ARRIVE: return count_arrivals(old, (uint32_t)operand);
    default: return operand;
    }
}

/* What atom, red and redux make of two values. `c` is the value that cas stores. */
INLINE uint64_t reduce(Modifiers f, LaneOperands *x) {
    if (!is_pair(f.type) || f.mode > REDUCE_MAX)
        return reduce_element(f, x);
    uint64_t results[2];
    for (int half = 0; half < 2; half++) {
        LaneOperands values = pair_half(OP_atom, x, half);
        results[half] = reduce_element(element_form(f), &values);
    }
    return join_pair(OP_atom, x, results[0], results[1]);
}

/* A macro, so that a lane loop can inline its meaning. */
#define EVALUATE(semantics, opcode, modifiers, lane)                                               \
    (works_on_pairs(opcode, modifiers)                                                             \
         ? join_pair(                                                                              \
               opcode, lane,                                                                       \
               semantics(element_form(modifiers), (LaneOperands[]){pair_half(opcode, lane, 0)}),   \
               semantics(element_form(modifiers), (LaneOperands[]){pair_half(opcode, lane, 1)}))   \
         : semantics(modifiers, lane))
