/* Translates SASS floating-point arithmetic and conversions. */
#pragma once

#include "frontend/sass/translator.h"

/* clang-format off */
#define SASS_FLOAT_OPCODES(X, X_WITH_UNIFORM_VARIANT) \
    X(FADD, FP32, sass_translate_float_arithmetic) \
    X(FMUL, FP32, sass_translate_float_arithmetic) \
    X(FFMA, FP32, sass_translate_float_arithmetic) \
    X(DADD, FP64, sass_translate_float_arithmetic) \
    X(DMUL, FP64, sass_translate_float_arithmetic) \
    X(DFMA, FP64, sass_translate_float_arithmetic) \
    X(HADD2, FP16, sass_translate_float_arithmetic) \
    X(HMUL2, FP16, sass_translate_float_arithmetic) \
    X(HFMA2, FP16, sass_translate_float_arithmetic) \
    X(MUFU, SFU, sass_translate_mufu) \
    X(F2F, CONVERT, sass_translate_conversion) \
    X(FRND, CONVERT, sass_translate_conversion) \
    X(F2I, CONVERT, sass_translate_conversion) \
    X(I2F, CONVERT, sass_translate_conversion) \
    X(I2FP, INT, sass_translate_conversion) \
    X(I2I, INT, sass_translate_conversion) \
    X(F2FP, CONVERT16, sass_translate_f2fp) \
    X(I2IP, INT, sass_translate_i2ip)
/* clang-format on */

SASS_FLOAT_OPCODES(SASS_DECLARE, SASS_DECLARE)

/* The float type that the opcode's first letter (F, D or H) and its modifiers give. */
Type sass_float_type(SassTranslator *t);
/* Takes a source of a float type. A packed pair may be made from either half of a register, from
 * two immediates, or on Volta from an f32. */
Operand sass_take_float(SassTranslator *t, Type type);
