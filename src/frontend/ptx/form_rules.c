/* Which types an opcode takes, and which modifiers go with them. */
#include "frontend/ptx/parser.h"
#include "isa/video.h"

enum { MOST_VECTOR_BYTES = 32 };

static bool mode_suits(Opcode opcode, const Form *form) {
    bool bitwise = form->mode >= REDUCE_AND && form->mode <= REDUCE_XOR;
    switch (opcode) {
    case OP_atom:
    case OP_red:
        if (form->mode == REDUCE_POPC || (opcode == OP_red && form->mode >= REDUCE_EXCH))
            return false;
        if (form->vector && (!is_float(form->type) || form->mode > REDUCE_MAX))
            return false;
        return !is_float(form->type) || form->mode <= REDUCE_MAX || form->mode >= REDUCE_EXCH;
    case OP_redux: return form->mode <= REDUCE_XOR;
    case OP_bar_red:
        return form->type == PRED ? bitwise && form->mode != REDUCE_XOR : form->mode == REDUCE_POPC;
    case OP_match: return form->mode <= VOTE_ANY;
    case OP_vote: return (form->mode == VOTE_BALLOT) == (form->type != PRED);
    case OP_cp_async_bulk:
    case OP_cvta:
    case OP_isspacep: return form->space != SPACE_GENERIC;
    case OP_mov: return form->vector <= 4;
    case OP_st: return form->space != SPACE_CONST;
    case OP_cvt_pack: return form->second_type == S32 && form->saturate;
    default:
        return !is_video(opcode) || video_ways(opcode) == 1 || !form->combine ||
               (form->combine == REDUCE_ADD && !form->saturate);
    }
}

/* What only some of the narrow floats and the pairs take, and what they do not take. */
static bool narrow_modifiers_suit(Opcode opcode, const Form *form) {
    Type type = form->type, source = form->second_type;
    if (form->relu &&
        (form->saturate ||
         !(opcode == OP_min || opcode == OP_max ? type == S32 || type == S16X2 : is_narrow(type))))
        return false;
    if (form->xor_signs && !form->absolute)
        return false;
    if (opcode == OP_set && (is_pair(type) || is_pair(source)))
        return is_pair(source) && (type == source || has_bit(INT32, type));
    if (opcode != OP_cvt)
        return !is_narrow(type) || form->round <= ROUND_NEAREST;
    if (is_pair(source) || source == TF32 || ((is_pair(type) || type == TF32) && source != F32))
        return false;
    return (!form->finite || is_narrow(type)) &&
           (form->round != ROUND_NEAREST_AWAY || type == TF32);
}

static bool modifiers_suit_type(Opcode opcode, const Form *form) {
    bool real = is_float(form->type) || is_float(form->second_type);
    if (real ? form->part || form->carry
             : form->round || form->ftz || form->approximate || form->absolute)
        return false;
    if (form->part == PART_WIDE &&
        (type_bytes(form->type) == 8 || form->carry || (opcode != OP_mul && opcode != OP_mad)))
        return false;
    if (form->vector * type_bytes(form->type) > MOST_VECTOR_BYTES ||
        (form->carry && is_pair(form->type)))
        return false;
    return real || !form->saturate || opcode == OP_cvt || opcode == OP_cvt_pack ||
           is_video(opcode) || form->type == S32;
}

bool modifiers_go_together(Opcode opcode, const Form *form) {
    return mode_suits(opcode, form) && modifiers_suit_type(opcode, form) &&
           narrow_modifiers_suit(opcode, form);
}

static Phrase types_in(int types) {
    Phrase list = {""};
    EACH_BIT (type, types & ~UNTYPED)
        phrase_add(&list, " .%s", type_name((Type)type));
    return list;
}

int types_given(const Form *form) {
    return !!form->type + !!form->second_type + !!form->third_type + !!form->fourth_type;
}

/* An untyped opcode may have none. */
static int types_wanted(Opcode opcode, const Form *form) {
    if (is_video(opcode))
        return OPCODES[opcode].modifiers & M_COMPARE ? 2 : 3;
    if (opcode == OP_cvt_pack)
        return type_bits(form->type) == 16 ? 2 : 3;
    if (OPCODES[opcode].op_class == CLASS_TENSOR)
        return opcode == OP_wmma_mma && types_given(form) == 2 ? 2 : 4;
    return strchr(OPCODES[opcode].operands, 's') || OPCODES[opcode].op_class == CLASS_TEXTURE ? 2
                                                                                              : 1;
}

void check_types(Loader *loader, Span word, Opcode opcode, const Form *form) {
    static const char *const counts[] = {
        [1] = "takes only one type",
        [2] = "needs two types, as in cvt.f32.s32: the result's, then the source's",
        [3] = "needs three types: the result's, then the sources'",
        [4] = "needs four types: those of D, A, B and C"};
    int types = OPCODES[opcode].types, wanted = types_wanted(opcode, form);
    int of_sources = (opcode == OP_cvt_pack ? INT32 : types) | UNTYPED;
    if (!has_bit(types, form->type) || (wanted > 1 && !(has_bit(of_sources, form->second_type) &&
                                                        has_bit(of_sources, form->third_type))))
        fail(loader, word,
             types == UNTYPED ? "'%s' takes no type%s" : "'%s' needs one of the types%s",
             opcode_name(opcode).text, types_in(types).text);
    if (MAX(types_given(form), 1) != wanted)
        fail(loader, word, "'%s' %s", opcode_name(opcode).text,
             is_video(opcode) && wanted == 2 ? "needs two types: those of its sources"
                                             : counts[wanted]);
}
