/* Loads, stores and atomics. */
#include "frontend/sass/translator.h"

enum { NARROW = 1 << U8 | 1 << S8 | 1 << U16 | 1 << S16, MAX_OFFSET = 1 << 24 };

static const char HINTS[] =
    "E U LU EF EL EU EN NA CONSTANT PRIVATE CTA SM GPU SYS LTC64B LTC128B LTC256B";

/* address = ["desc[" register "]"] "[" term ("+" term)* "]"
 * A register says its size or a factor, as in R2.64, R2.U32 and R2.X4. Before sm_80 it need not. */
Address take_address(Translator *t, bool is_wide) {
    Span text = take_text(t);
    if (take_prefix(&text, "desc["))
        span_cut(&text, "]");
    if (!text.at || !take_prefix(&text, "["))
        refuse_instruction(t);
    Type type = is_wide ? U64 : U32;
    Address address = {literal(type, 0), 0};
    bool has_base = false;
    for (Span rest = span_cut(&text, "]"); rest.at;) {
        Span term = span_cut(&rest, "+");
        int64_t offset = 0;
        if (read_integer(term, &offset) && offset > -MAX_OFFSET && offset < MAX_OFFSET) {
            address.offset += offset;
            continue;
        }
        Word word = parse_word(term);
        int suffix = place_in(word.suffix, "64 U32 X4 X8 X16");
        if ((word.suffix.length && !suffix) || word.minus || word.inverted || word.absolute)
            refuse_instruction(t);
        bool is_base = is_wide && !has_base && suffix < 2 && !span_equals(word.core, "RZ");
        Operand value = word_value(t, word, is_base ? U64 : U32);
        has_base |= is_base;
        if (suffix > 2)
            value = PART(t, shl, AS(U32), value, literal(U32, suffix - 1));
        address.base = is_literal(address.base, 0) ? value
                       : is_literal(value, 0)      ? address.base
                                                   : PART(t, add, AS(type), address.base, value);
    }
    return address;
}

void become_access(Translator *t, Opcode opcode, Modifiers modifiers, Address address,
                   OperandList results, OperandList values) {
    Operand sources[1 + MAX_VECTOR] = {address.base};
    for (int i = 0; i < values.count; i++)
        sources[1 + i] = values.items[i];
    become(t, opcode, modifiers, results, (OperandList){sources, 1 + values.count});
    t->made.offset = address.offset;
}

/* By the last letter of the opcode. */
static StateSpace space_of(const Translator *t) {
    char letter = t->name.at[t->name.length - 1];
    return letter == 'G'   ? SPACE_GLOBAL
           : letter == 'S' ? SPACE_SHARED
           : letter == 'L' ? SPACE_LOCAL
                           : SPACE_GENERIC;
}

static bool has_wide_addresses(StateSpace space) {
    return space == SPACE_GLOBAL || space == SPACE_GENERIC;
}

static Modifiers access_form(Translator *t) {
    Modifiers modifiers = {.type = takes_type(t, NARROW, B32), .space = space_of(t)};
    modifiers.vector = (uint8_t)(2 * takes_one_of(t, "64 128"));
    modifiers.order = takes_one_of(t, "STRONG MMIO") ? ORDER_RELAXED : 0;
    modifiers.skips_l1 = takes(t, "NA");
    ignore(t, HINTS);
    return modifiers;
}

static OperandList in_a_row(Translator *t, Operand first, Modifiers modifiers, Operand *registers) {
    for (int i = 0; i < MAX(modifiers.vector, 1); i++)
        registers[i] = register_after(t, first, i);
    return (OperandList){registers, MAX(modifiers.vector, 1)};
}

/* Before sm_90 an mbarrier is tested by a plain load, and then by its top bit. */
static bool tests_phase(const Translator *t) {
    for (const Line *line = t->line + 1; line < MIN(t->line + 3, t->end); line++)
        if (span_find(line->text, "LOP3.LUT P") && span_find(line->text, "0x80000000"))
            return kernel_ptx(t->kernel)->has_mbarriers;
    return false;
}

void sass_load(Translator *t) {
    Modifiers modifiers = access_form(t);
    Operand registers[MAX_VECTOR];
    OperandList results = in_a_row(t, take_result(t, modifiers.type), modifiers, registers);
    become_access(t, OP_ld, modifiers, take_address(t, has_wide_addresses(modifiers.space)),
                  results, NO_OPERANDS);
    if (modifiers.space == SPACE_SHARED && tests_phase(t))
        t->made.effects |= MBARRIER;
}

void sass_store(Translator *t) {
    Modifiers modifiers = access_form(t);
    Address address = take_address(t, has_wide_addresses(modifiers.space));
    Operand registers[MAX_VECTOR];
    become_access(t, OP_st, modifiers, address, NO_OPERANDS,
                  in_a_row(t, take_source(t, U32), modifiers, registers));
}

void sass_load_constant(Translator *t) {
    Type type = takes(t, "64") ? U64 : takes_type(t, NARROW, U32);
    Operand result = take_result(t, type);
    int64_t offset = 0;
    Operand index = bank_address(t, take_text(t), type_bytes(type), &offset);
    if (result.kind && result.index < FIRST_UNIFORM && index.index < FIRST_UNIFORM)
        t->known[result.index].routine = routine_at(
            t, offset + (index.kind == OPERAND_REGISTER ? t->known[index.index].number : 0));
    if (is_literal(index, 0)) {
        Operand value = {OPERAND_PARAMETER, type, .value = (uint64_t)offset};
        give(t, result, is_signed(type) ? PART(t, cvt, AS(S32, type), value) : value);
        return;
    }
    if (type == U64 && offset == t->banks[2].start)
        index = native_pointer(t, index, true);
    Address address = {PART(t, add, AS(U32), index, literal(U32, offset)),
                       (int64_t)WINDOW_PARAMETERS << 32};
    become_access(t, OP_ld, AS(type, .space = SPACE_PARAM), address, OPERANDS(result), NO_OPERANDS);
    t->made.effects &= ~MEMORY_REQUEST;
}

static Modifiers atomic_form(Translator *t) {
    Modifiers modifiers = {.space = space_of(t)};
    modifiers.reports_swap = takes(t, "CAST");
    modifiers.counts_lanes = takes(t, "POPC") && takes(t, "INC");
    modifiers.mode = modifiers.reports_swap   ? REDUCE_CAS
                     : modifiers.counts_lanes ? REDUCE_ADD
                     : takes(t, "ARRIVE")
                         ? REDUCE_ARRIVE
                         : (uint8_t)needs_one_of(t, "ADD MIN MAX AND OR XOR INC DEC EXCH CAS");
    modifiers.vector = (uint8_t)(2 * takes_one_of(t, "F32x2 F32x4"));
    modifiers.type = modifiers.vector ? F32
                     : takes(t, "64")
                         ? U64
                         : takes_type(t, ALL_NUMBERS & ~(1 << B16 | 1 << B32 | 1 << B64), U32);
    ignore(t, HINTS);
    ignore(t, "STRONG SPIN RN FTZ 32");
    return modifiers;
}

/* The predicate tells that the memory could do it, and here every memory can. */
static void set_success(Translator *t, Operand flag) {
    Operand *predicate = &t->made.predicate;
    if (predicate->kind)
        *predicate = choice(t, literal(U32, 1), literal(U32, 0), *predicate);
    PART(t, or, AS(PRED), flag, predicate->kind ? *predicate : literal(PRED, 1));
    t->made.micro_ops.items[t->made.micro_ops.count - 1].results.items[0] = flag;
}

void sass_atomic(Translator *t) {
    Modifiers modifiers = atomic_form(t);
    bool has_result = *t->name.at == 'A';
    Operand flag = optional_predicate_result(t), values[MAX_VECTOR] = {literal(U32, 1)},
            results[MAX_VECTOR],
            result = has_result ? take_result(t, modifiers.type) : (Operand){0};
    Address address = take_address(t, has_wide_addresses(modifiers.space));
    int count = modifiers.mode == REDUCE_CAS ? 2 : 1;
    for (int i = 0;
         i < count && !modifiers.counts_lanes && (modifiers.mode != REDUCE_ARRIVE || has_word(t));
         i++)
        values[i] = take_source(t, modifiers.type);
    if (modifiers.vector)
        count = in_a_row(t, values[0], modifiers, values).count;
    if (flag.kind)
        set_success(t, flag);
    become_access(t, result.kind ? OP_atom : OP_red, modifiers, address,
                  result.kind ? in_a_row(t, result, modifiers, results) : NO_OPERANDS,
                  (OperandList){values, count});
}

void sass_query_space(Translator *t) {
    needs_one_of(t, "E");
    /* D is the shared memory of the cluster, in which a block is alone. */
    Modifiers modifiers = {.space =
                               takes(t, "D") ? SPACE_SHARED : (StateSpace)needs_one_of(t, "G S L")};
    Operand flag = take_result(t, PRED);
    if (take_result(t, U32).kind)
        refuse_instruction(t);
    Address address = take_address(t, true);
    Operand sum = PART(t, add, AS(U64), address.base, literal(U64, address.offset));
    become(t, OP_isspacep, modifiers, OPERANDS(flag), OPERANDS(sum));
}
