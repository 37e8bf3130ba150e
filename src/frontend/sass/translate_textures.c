#include "frontend/sass/translate_textures.h"

#include "frontend/sass/dispatch.h"
#include "frontend/sass/micro_ops.h"
#include "frontend/sass/modifier_reader.h"
#include "frontend/sass/operand_reader.h"

enum { CHANNELS = 4 };

/* Takes the two operands that locate the texture's handle: a constant bank and a word in the
 * bank, or a uniform register and 0. */
static Operand take_handle(SassTranslator *t) {
    Operand first = sass_take_source(t, U32);
    int64_t word = sass_take_number(t, INT16_MAX);
    if (first.kind != OPERAND_CONSTANT)
        return first;
    Phrase place = phrase("c[%d][%d]", (int)first.value, (int)word * 4);
    return sass_operand_value(t, (OperandText){.base = span_literal(place.text)}, U32);
}

/* Whether the next operand is the texture's geometry, such as 2D. */
static bool at_shape(const SassTranslator *t) {
    Span word = sass_has_operand(t) ? t->operands[t->next_operand] : span_literal("D");
    return word.length && word.at[word.length - 1] == 'D';
}

void sass_translate_tex(SassTranslator *t) {
    bool is_scalar = sass_accept(t, "SCR"), is_bindless = sass_accept(t, "B"),
         has_level = sass_accept_one_of(t, "LL LZ") == 1;
    sass_ignore(t, "NODEP");
    Operand upper = sass_take_result(t, U32), lower = sass_take_result(t, U32),
            first = sass_take_source(t, U32),
            second = has_level || is_bindless || t->operand_count - t->next_operand > 4
                         ? sass_take_source(t, U32)
                         : first,
            sources[2 + TEXTURE_3D] = {is_bindless || at_shape(t) ? second : take_handle(t)},
            results[CHANNELS] = {{0}};
    int shape = sass_word_position(sass_take_text(t), "1D 2D 3D ARRAY_1D ARRAY_2D"),
        layers = shape > TEXTURE_3D;
    Modifiers modifiers = {.type = F32,
                           .second_type = span_equals(t->name, "TLD") ? S32 : F32,
                           .vector = CHANNELS,
                           .dimensions = (uint8_t)(shape - layers * TEXTURE_3D)};
    modifiers.layered_dimensions = layers ? modifiers.dimensions : 0;
    if (!shape)
        sass_reject(t);
    /* With .SCR the sources are divided evenly between the two source operands. Otherwise the
     * first operand has all the coordinates. */
    int count = layers + modifiers.dimensions,
        in_first = is_scalar ? (count + is_bindless + has_level + 1) / 2 : count;
    for (int i = 0; i < count + is_bindless; i++)
        sources[i < count ? 1 + i : 0] = i < in_first
                                             ? sass_register_after(t, first, i)
                                             : sass_register_after(t, second, i - in_first);
    int taken = 0;
    EACH_BIT (channel, sass_has_operand(t) ? sass_take_number(t, 15) : 15) {
        results[channel] = sass_register_after(t, taken < 2 ? lower : upper, taken % 2);
        taken++;
    }
    sass_emit(t, OP_tex, modifiers, (OperandList){results, CHANNELS},
              (OperandList){sources, 1 + count});
}
