#include "frontend/sass/translate_memory.h"

#include "frontend/sass/constant_banks.h"
#include "frontend/sass/dispatch.h"
#include "frontend/sass/micro_ops.h"
#include "frontend/sass/modifier_reader.h"
#include "frontend/sass/operand_reader.h"

enum { MAX_OFFSET = 1 << 24 };

static const char HINTS[] =
    "E U LU EF EL EU EN NA CONSTANT PRIVATE CTA SM GPU SYS LTC64B LTC128B LTC256B";

/* address = ["desc[" register "]"] "[" term ("+" term)* "]"
 * A register's suffix gives its size or a scale, as in R2.64, R2.U32 and R2.X4. Before sm_80 the
 * size may be left out. A uniform register has no suffix, and is as wide as the address. */
SassAddress sass_take_address(SassTranslator *t, bool is_wide) {
    Span text = sass_take_text(t);
    if (sass_take_prefix(&text, "desc["))
        span_cut(&text, "]");
    if (!text.at || !sass_take_prefix(&text, "["))
        sass_reject(t);
    Type type = is_wide ? U64 : U32;
    SassAddress address = {.base = operand_constant(type, 0), .offset = 0};
    for (Span rest = span_cut(&text, "]"); rest.at;) {
        Span term = span_cut(&rest, "+");
        int64_t offset = 0;
        if (sass_read_integer(term, &offset) && offset > -MAX_OFFSET && offset < MAX_OFFSET) {
            address.offset += offset;
            continue;
        }
        OperandText written = sass_split_operand(term);
        int suffix = sass_word_position(written.suffix, "64 U32 X4 X8 X16");
        if ((written.suffix.length && !suffix) || written.minus || written.inverted ||
            written.absolute)
            sass_reject(t);
        bool is_pair = is_wide && suffix < 2 && !span_equals(written.base, "RZ");
        Operand value = sass_operand_value(t, written, is_pair ? U64 : U32);
        if (suffix > 2)
            value = MICRO_OP(t, shl, MODIFIERS(U32), value, operand_constant(U32, suffix - 1));
        address.base = operand_equals(address.base, 0) ? value
                       : operand_equals(value, 0)
                           ? address.base
                           : MICRO_OP(t, add, MODIFIERS(type), address.base, value);
    }
    return address;
}

void sass_emit_access(SassTranslator *t, Opcode opcode, Modifiers modifiers, SassAddress address,
                      OperandList results, OperandList values) {
    Operand sources[1 + MAX_VECTOR] = {address.base};
    EACH (const Operand, value, values)
        sources[1 + (value - values.items)] = *value;
    sass_emit(t, opcode, modifiers, results, (OperandList){sources, 1 + values.count});
    t->instruction.offset = address.offset;
}

/* The last letter of the opcode gives the state space, as in LDG, LDS and LDL. */
static StateSpace space_of(const SassTranslator *t) {
    char letter = t->name.at[t->name.length - 1];
    return letter == 'G'   ? SPACE_GLOBAL
           : letter == 'S' ? SPACE_SHARED
           : letter == 'L' ? SPACE_LOCAL
                           : SPACE_GENERIC;
}

static bool has_wide_addresses(StateSpace space) {
    return space == SPACE_GLOBAL || space == SPACE_GENERIC;
}

static Modifiers access_modifiers(SassTranslator *t) {
    Modifiers modifiers = {.type = sass_accept_type(t, SUB_WORD_INTEGERS, B32),
                           .space = space_of(t)};
    modifiers.vector = (uint8_t)(2 * sass_accept_one_of(t, "64 128"));
    modifiers.order = sass_accept_one_of(t, "STRONG MMIO") ? ORDER_RELAXED : 0;
    modifiers.skips_l1 = sass_accept(t, "NA");
    sass_ignore(t, HINTS);
    return modifiers;
}

static OperandList consecutive_registers(SassTranslator *t, Operand first, Modifiers modifiers,
                                         Operand *registers) {
    for (int i = 0; i < MAX(modifiers.vector, 1); i++)
        registers[i] = sass_register_after(t, first, i);
    return (OperandList){registers, MAX(modifiers.vector, 1)};
}

/* Whether the load tests an mbarrier's phase. Before sm_90 such a test is a plain load, followed
 * by a test of the top bit. */
static bool tests_phase(const SassTranslator *t) {
    for (const SassLine *line = t->line + 1; line < MIN(t->line + 3, t->end); line++)
        if (span_find(line->text, "LOP3.LUT P") && span_find(line->text, "0x80000000"))
            return kernel_ptx(t->kernel)->has_mbarriers;
    return false;
}

void sass_translate_load(SassTranslator *t) {
    Modifiers modifiers = access_modifiers(t);
    Operand registers[MAX_VECTOR];
    OperandList results =
        consecutive_registers(t, sass_take_result(t, modifiers.type), modifiers, registers);
    sass_emit_access(t, OP_ld, modifiers, sass_take_address(t, has_wide_addresses(modifiers.space)),
                     results, NO_OPERANDS);
    if (modifiers.space == SPACE_SHARED && tests_phase(t))
        t->instruction.effects |= MBARRIER;
}

void sass_translate_store(SassTranslator *t) {
    Modifiers modifiers = access_modifiers(t);
    SassAddress address = sass_take_address(t, has_wide_addresses(modifiers.space));
    Operand registers[MAX_VECTOR];
    sass_emit_access(t, OP_st, modifiers, address, NO_OPERANDS,
                     consecutive_registers(t, sass_take_source(t, U32), modifiers, registers));
}

/* LDC loads from a constant bank. With no index register it is a move of a constant operand. */
void sass_translate_ldc(SassTranslator *t) {
    Type type = sass_accept(t, "64") ? U64 : sass_accept_type(t, SUB_WORD_INTEGERS, U32);
    Operand result = sass_take_result(t, type);
    int64_t offset = 0;
    Operand index = sass_constant_address(t, sass_take_text(t), type_bytes(type), &offset);
    if (result.kind && result.index < FIRST_UNIFORM && index.index < FIRST_UNIFORM)
        t->known[result.index].routine = sass_driver_routine_at(
            t, offset + (index.kind == OPERAND_REGISTER ? t->known[index.index].number : 0));
    if (operand_equals(index, 0)) {
        Operand value = {.kind = OPERAND_PARAMETER, .type = type, .value = (uint64_t)offset};
        sass_assign(t, result,
                    is_signed(type) ? MICRO_OP(t, cvt, MODIFIERS(S32, .second_type = type), value)
                                    : value);
        return;
    }
    if (type == U64 && offset == t->banks[2].start)
        index = sass_convert_function_pointer(t, index, true);
    SassAddress address = {
        .base = MICRO_OP(t, add, MODIFIERS(U32), index, operand_constant(U32, offset)),
        .offset = (int64_t)WINDOW_PARAMETERS << 32};
    sass_emit_access(t, OP_ld, MODIFIERS(type, .space = SPACE_PARAM), address, OPERANDS(result),
                     NO_OPERANDS);
    t->instruction.effects &= ~MEMORY_REQUEST;
}

static Modifiers atomic_modifiers(SassTranslator *t) {
    Modifiers modifiers = {.space = space_of(t)};
    modifiers.reports_swap = sass_accept(t, "CAST");
    modifiers.counts_lanes = sass_accept(t, "POPC") && sass_accept(t, "INC");
    modifiers.mode =
        modifiers.reports_swap   ? REDUCE_CAS
        : modifiers.counts_lanes ? REDUCE_ADD
        : sass_accept(t, "ARRIVE")
            ? REDUCE_ARRIVE
            : (uint8_t)sass_expect_one_of(t, "ADD MIN MAX AND OR XOR INC DEC EXCH CAS");
    modifiers.vector = (uint8_t)(2 * sass_accept_one_of(t, "F32x2 F32x4"));
    modifiers.type =
        modifiers.vector ? F32
        : sass_accept(t, "64")
            ? U64
            : sass_accept_type(t, ALL_NUMBERS & ~(1 << B16 | 1 << B32 | 1 << B64), U32);
    sass_ignore(t, HINTS);
    sass_ignore(t, "STRONG SPIN RN FTZ 32");
    return modifiers;
}

/* An atomic's predicate result tells that the memory supports the operation, which in Warploom
 * every memory does. */
static void set_success(SassTranslator *t, Operand flag) {
    Operand *predicate = &t->instruction.predicate;
    if (predicate->kind)
        *predicate = sass_select(t, operand_constant(U32, 1), operand_constant(U32, 0), *predicate);
    MICRO_OP(t, or, MODIFIERS(PRED), flag,
             predicate->kind ? *predicate : operand_constant(PRED, 1));
    t->instruction.micro_ops.items[t->instruction.micro_ops.count - 1].results.items[0] = flag;
}

void sass_translate_atomic(SassTranslator *t) {
    Modifiers modifiers = atomic_modifiers(t);
    bool has_result = *t->name.at == 'A';
    Operand flag = sass_take_optional_predicate_result(t),
            values[MAX_VECTOR] = {operand_constant(U32, 1)}, results[MAX_VECTOR],
            result = has_result ? sass_take_result(t, modifiers.type) : (Operand){0};
    SassAddress address = sass_take_address(t, has_wide_addresses(modifiers.space));
    int count = modifiers.mode == REDUCE_CAS ? 2 : 1;
    for (int i = 0; i < count && !modifiers.counts_lanes &&
                    (modifiers.mode != REDUCE_ARRIVE || sass_has_operand(t));
         i++)
        values[i] = sass_take_source(t, modifiers.type);
    if (modifiers.vector)
        count = consecutive_registers(t, values[0], modifiers, values).count;
    if (flag.kind)
        set_success(t, flag);
    sass_emit_access(t, result.kind ? OP_atom : OP_red, modifiers, address,
                     result.kind ? consecutive_registers(t, result, modifiers, results)
                                 : NO_OPERANDS,
                     (OperandList){values, count});
}

/* QSPC is isspacep: it asks whether a generic address lies in a state space. */
void sass_translate_qspc(SassTranslator *t) {
    sass_expect_one_of(t, "E");
    /* .D is distributed shared memory. Every cluster has one block, so it is the block's shared
     * memory. */
    Modifiers modifiers = {
        .space = sass_accept(t, "D") ? SPACE_SHARED : (StateSpace)sass_expect_one_of(t, "G S L")};
    Operand flag = sass_take_result(t, PRED);
    if (sass_take_result(t, U32).kind)
        sass_reject(t);
    SassAddress address = sass_take_address(t, true);
    Operand sum =
        MICRO_OP(t, add, MODIFIERS(U64), address.base, operand_constant(U64, address.offset));
    sass_emit(t, OP_isspacep, modifiers, OPERANDS(flag), OPERANDS(sum));
}
