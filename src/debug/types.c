#include "debug/types.h"

#include "base/limits.h"

#include <inttypes.h>

Phrase debug_type_text(const DebugType *type) {
    Phrase suffix = {""};
    /* A damaged pointer may point at itself. */
    for (int i = 0; type->target && i < MAX_NESTING; i++, type = type->target) {
        if (type->kind != DEBUG_ARRAY)
            suffix = phrase("%c%s", type->kind == DEBUG_POINTER ? '*' : '&', suffix.text);
        else if (*suffix.text == '*' || *suffix.text == '&')
            suffix = phrase("(%s)[%" PRId64 "]", suffix.text, type->length);
        else
            phrase_add(&suffix, type->length ? "[%" PRId64 "]" : "[]", type->length);
    }
    return phrase("%s%s%s", *type->name ? type->name : "struct",
                  *suffix.text && *suffix.text != '[' ? " " : "", suffix.text);
}

const DebugType *debug_type_innermost(const DebugType *type) {
    while (type->kind == DEBUG_ARRAY)
        type = type->target;
    return type;
}

Type debug_type_smallest_number(const DebugType *type) {
    type = debug_type_innermost(type);
    Type smallest = type->scalar == PRED ? U8 : type->scalar;
    EACH (const DebugMember, member, type->members) {
        Type candidate = debug_type_smallest_number(member->type);
        if (candidate && (!smallest || type_bytes(candidate) < type_bytes(smallest)))
            smallest = candidate;
    }
    return smallest;
}

DebugMember debug_type_member(const DebugType *type, Span name) {
    EACH (const DebugMember, member, type->members)
        if (span_equals(name, member->name))
            return *member;
    EACH (const DebugMember, member, type->members) {
        DebugMember inner =
            *member->name ? (DebugMember){0} : debug_type_member(member->type, name);
        inner.offset += member->offset;
        if (inner.type)
            return inner;
    }
    return (DebugMember){0};
}

/* An empty base class overlaps the first member, and must not hide it. */
static const DebugMember *member_at(const DebugType *type, int64_t offset) {
    EACH (const DebugMember, member, type->members)
        if (offset >= member->offset && offset - member->offset < member->type->bytes &&
            debug_type_smallest_number(member->type))
            return member;
    return NULL;
}

DebugPart debug_type_part_at(const DebugType *type, int64_t offset, int64_t bytes) {
    DebugPart part = {.type = type, .offset = offset};
    for (;;) {
        const DebugMember *member = member_at(part.type, part.offset);
        int64_t each = part.type->kind == DEBUG_ARRAY ? part.type->target->bytes : 0;
        if (part.type != type && !part.offset && part.type->bytes <= bytes)
            return part;
        if (each) {
            int64_t index = (part.offset - (part.offset < 0 ? each - 1 : 0)) / each;
            phrase_add(&part.path, "[%" PRId64 "]", index);
            part.offset -= index * each;
            part.type = part.type->target;
        } else if (member) {
            phrase_add(&part.path, "%s%s", *member->name ? "." : "", member->name);
            part.offset -= member->offset;
            part.type = member->type;
        } else {
            return part;
        }
    }
}
