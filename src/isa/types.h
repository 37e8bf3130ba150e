/* PTX's data types and state spaces, and conversions between values and their bits. */
#pragma once

#include "base/bits.h"
#include "base/expr.h"

#include <string.h>

/* X(ID, name, bits, kind, element). A type with an element type is a packed pair, with its first
 * element in the low bits. Types of less than a byte appear only in matrices and in cvt.pack. */
/* clang-format off */
#define TYPES(X) \
    X(PRED, pred, 8, 'p', 0) X(B8, b8, 8, 'b', 0) X(B16, b16, 16, 'b', 0) X(B32, b32, 32, 'b', 0) \
    X(B64, b64, 64, 'b', 0) X(U8, u8, 8, 'u', 0) X(U16, u16, 16, 'u', 0) X(U32, u32, 32, 'u', 0) \
    X(U64, u64, 64, 'u', 0) X(S8, s8, 8, 's', 0) X(S16, s16, 16, 's', 0) X(S32, s32, 32, 's', 0) \
    X(S64, s64, 64, 's', 0) X(F32, f32, 32, 'f', 0) X(F64, f64, 64, 'f', 0) \
    X(F16, f16, 16, 'f', 0) X(BF16, bf16, 16, 'f', 0) X(TF32, tf32, 32, 'f', 0) \
    X(F16X2, f16x2, 32, 'f', F16) X(BF16X2, bf16x2, 32, 'f', BF16) \
    X(U16X2, u16x2, 32, 'u', U16) X(S16X2, s16x2, 32, 's', S16) \
    X(B1, b1, 1, 'b', 0) X(U2, u2, 2, 'u', 0) X(S2, s2, 2, 's', 0) X(U4, u4, 4, 'u', 0) \
    X(S4, s4, 4, 's', 0)
/* clang-format on */

typedef enum __attribute__((packed)) {
    NO_TYPE,
#define X(id, name, bits, kind, element) id,
    TYPES(X)
#undef X
        TYPE_COUNT
} Type;

typedef struct {
    const char *name;
    int bits, bytes;
    char kind;
    Type element;
} TypeInfo;

/* The table is in the header so that the compiler can fold a constant type in loops over lanes. */
static const TypeInfo TYPE_INFO[TYPE_COUNT] = {{"", 0, 0, 0, 0},
#define X(id, name, bits, kind, element) {#name, bits, ((bits) + 7) / 8, kind, element},
                                               TYPES(X)
#undef X
};

INLINE const char *type_name(Type type) {
    return TYPE_INFO[type].name;
}
INLINE int type_bytes(Type type) {
    return TYPE_INFO[type].bytes;
}
INLINE int type_bits(Type type) {
    return TYPE_INFO[type].bits;
}
INLINE bool is_float(Type type) {
    return TYPE_INFO[type].kind == 'f';
}
INLINE bool is_signed(Type type) {
    return TYPE_INFO[type].kind == 's';
}
INLINE bool is_pair(Type type) {
    return TYPE_INFO[type].element != NO_TYPE;
}
/* The type of each element of a packed pair. Any other type is its own element type. */
INLINE Type element_type(Type type) {
    return is_pair(type) ? TYPE_INFO[type].element : type;
}
/* Whether the type is f16 or bf16, alone or in a packed pair. */
INLINE bool is_half(Type type) {
    return element_type(type) == F16 || element_type(type) == BF16;
}
/* Whether the type is a float with less precision than f32. */
INLINE bool is_narrow(Type type) {
    return is_half(type) || type == TF32;
}
/* The integer type of twice the size. */
INLINE Type type_doubled(Type type) {
    return (Type)(type + 1);
}

/* Sign-extends or zero-extends a value of `type` to 64 bits. */
INLINE uint64_t extend(Type type, uint64_t bits) {
    switch (type_bytes(type)) {
    case 1: return is_signed(type) ? (uint64_t)(int8_t)bits : (uint8_t)bits;
    case 2: return is_signed(type) ? (uint64_t)(int16_t)bits : (uint16_t)bits;
    case 4: return is_signed(type) ? (uint64_t)(int32_t)bits : (uint32_t)bits;
    default: return bits;
    }
}

typedef union {
    uint32_t bits;
    float real;
} F32Bits;
typedef union {
    uint64_t bits;
    double real;
} F64Bits;

INLINE float as_f32(uint64_t bits) {
    return (F32Bits){.bits = (uint32_t)bits}.real;
}
INLINE double as_f64(uint64_t bits) {
    return (F64Bits){.bits = bits}.real;
}
INLINE uint32_t f32_bits(float real) {
    return (F32Bits){.real = real}.bits;
}
INLINE uint64_t f64_bits(double real) {
    return (F64Bits){.real = real}.bits;
}

/* Simulated memory is little-endian, as the host is taken to be. */
INLINE uint64_t load_bits(const uint8_t *from, int bytes) {
    uint64_t bits = 0;
    memcpy(&bits, from, bytes);
    return bits;
}

INLINE void store_bits(uint8_t *to, uint64_t bits, int bytes) {
    memcpy(to, &bits, bytes);
}

Type type_named(Span name);
/* Converts a number as C does, except that a float that is too large for an integer type
 * saturates. Both elements of a packed pair of floats get the number. */
uint64_t type_number_to_bits(Type type, Number number, bool is_real);
/* The value that the bits stand for. For a packed pair, returns the first element. */
double type_bits_to_double(Type type, uint64_t bits);
/* The value of the float type that is nearest to `value`. */
double type_nearest_value(Type type, double value);
/* The shortest text that reads back as the given value. */
Phrase type_bits_to_text(Type type, uint64_t bits);
/* The same, but rounded to as many digits as fit in `width` characters. */
Phrase type_bits_to_short_text(Type type, uint64_t bits, int width);

typedef enum __attribute__((packed)) {
    SPACE_GENERIC,
    SPACE_GLOBAL,
    SPACE_SHARED,
    SPACE_LOCAL,
    SPACE_CONST,
    SPACE_PARAM
} StateSpace;

/* The upper 32 bits of a generic address select a window, and so a state space. Every value that
 * is not listed here selects global memory. */
enum { WINDOW_SHARED = 1, WINDOW_LOCAL, WINDOW_PARAMETERS, WINDOW_COUNT };

/* The generic address at which a state space starts. */
INLINE uint64_t space_window(StateSpace space) {
    return (uint64_t)(space == SPACE_SHARED  ? WINDOW_SHARED
                      : space == SPACE_LOCAL ? WINDOW_LOCAL
                                             : 0)
           << 32;
}
