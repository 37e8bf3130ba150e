#include "isa/opcodes.h"

#include <ctype.h>

#define by_type(id) .op_class = CLASS_##id, .class_by_type = true
#define always(id) .op_class = CLASS_##id
/* clang-format off */
const OpcodeInfo OPCODES[OPCODE_COUNT] = {
#define X(opcode, roles, timing, type_set, groups) \
    {.name = #opcode, .operands = (roles), timing, .types = (type_set), .modifier_groups = (groups)},
    ARITHMETIC_OPCODES(X)
#undef X
#define X(opcode, roles, timing, type_set, groups, effect_set) \
    {.name = #opcode, .operands = (roles), timing, .types = (type_set), .modifier_groups = (groups), \
     .effects = (effect_set)},
    OTHER_OPCODES(X)
#undef X
};
/* clang-format on */

/* If the opcode's `name` starts with the dotted part `part`, returns the rest of the name.
 * Otherwise returns null. */
static const char *after_part(const char *name, Span part) {
    for (int i = 0; i < part.length; i++, name++)
        if ((*name == '_' && *++name != '_') || *name != tolower((unsigned char)part.at[i]))
            return NULL;
    return !*name ? name : name[0] == '_' && name[1] != '_' ? name + 1 : NULL;
}

/* The positions of the mnemonic's parts that spell `name`, or the empty set if they do not spell
 * it. */
static Bitmask match_name(const char *name, Span first, Span rest) {
    Bitmask parts = 1;
    name = after_part(name, first);
    for (int place = 1; name && *name && rest.at && place < 64; place++) {
        const char *left = after_part(name, span_cut(&rest, "."));
        parts |= left ? bit(place) : 0;
        name = left ? left : name;
    }
    return name && !*name ? parts : 0;
}

Opcode opcode_find(Span mnemonic, Bitmask *parts) {
    Span first = span_cut(&mnemonic, ".");
    if (span_is(first, "barrier") || span_is(first, "ldu"))
        first.length = span_is(first, "ldu") ? 2 : 3;
    Opcode found = OPCODE_COUNT;
    *parts = 0;
    for (int opcode = 0; opcode < OPCODE_COUNT; opcode++) {
        Bitmask matched = OPCODES[opcode].types == SASS_ONLY
                              ? 0
                              : match_name(OPCODES[opcode].name, first, mnemonic);
        if (matched && count_bits(matched) > count_bits(*parts)) {
            found = (Opcode)opcode;
            *parts = matched;
        }
    }
    return found;
}

Opcode opcode_named(Span name) {
    Bitmask parts = 0;
    Opcode opcode = opcode_find(name, &parts);
    for (; name.at; parts >>= 1, span_cut(&name, "."))
        if (!(parts & 1))
            return OPCODE_COUNT;
    return opcode;
}

Phrase opcode_name(Opcode opcode) {
    Phrase text = {""};
    char *to = text.text;
    for (const char *at = OPCODES[opcode].name; *at; at++)
        *to++ = (char)(*at != '_' ? *at : at[1] == '_' ? *++at : '.');
    return text;
}
