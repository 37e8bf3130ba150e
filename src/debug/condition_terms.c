#include "debug/condition_terms.h"

#include "debug/types.h"

/* The evaluation is recursive, and may run on a thread with a small stack. */
enum { MAX_NODES = 400 };

static ConditionTerm term_of(TermBuilder *builder, ConditionNode node) {
    if (++builder->nodes > MAX_NODES)
        error_raise(builder->errors, builder->text, "this condition is too long");
    ConditionNode *kept = NEW(builder->errors->arena, ConditionNode, 1);
    *kept = node;
    return (ConditionTerm){.node = kept};
}

static _Noreturn void refuse(const TermBuilder *builder, ConditionTerm term, const char *problem) {
    error_raise(builder->errors, builder->text, "a value of type '%s' %s",
                term.declared.type          ? debug_type_text(term.declared.type).text
                : is_float(term.node->type) ? "float"
                                            : "int",
                problem);
}

/* C's integer promotion. Halves are computed as floats. */
static Type promoted(Type type) {
    if (is_float(type))
        return type == F64 ? F64 : F32;
    return type_bytes(type) < 4 ? S32 : type;
}

/* C's usual arithmetic conversions. */
static Type common_type(Type one, Type other) {
    static const Type by_rank[] = {F64, F32, U64, S64, U32};
    for (size_t i = 0; i < COUNT(by_rank); i++)
        if (promoted(one) == by_rank[i] || promoted(other) == by_rank[i])
            return by_rank[i];
    return S32;
}

ConditionTerm term_constant(TermBuilder *builder, Type type, uint64_t number) {
    return term_of(builder, (ConditionNode){.kind = NODE_CONSTANT, .type = type, .number = number});
}

ConditionTerm term_builtin(TermBuilder *builder, SpecialRegister special) {
    return term_of(builder, (ConditionNode){.kind = NODE_BUILTIN,
                                            .type = special == SPECIAL_WARP_SZ ? S32 : U32,
                                            .number = special});
}

static ConditionTerm operation(TermBuilder *builder, NodeKind kind, Type type, ConditionTerm left,
                               ConditionTerm right) {
    return term_of(
        builder, (ConditionNode){.kind = kind, .type = type, .operands = {left.node, right.node}});
}

static ConditionTerm at_offset(TermBuilder *builder, ConditionTerm address, uint64_t offset) {
    return offset ? operation(builder, NODE_ADD, U64, address, term_constant(builder, U64, offset))
                  : address;
}

static ConditionTerm in_memory(ConditionTerm address, DebugMember declared) {
    return (ConditionTerm){.node = address.node, .declared = declared, .is_in_memory = true};
}

/* A reference stands for what it refers to. */
static ConditionTerm follow_reference(TermBuilder *builder, ConditionTerm term) {
    return term.declared.type->kind == DEBUG_REFERENCE ? term_dereference(builder, term) : term;
}

ConditionTerm term_variable(TermBuilder *builder, const DebugType *type,
                            VariableLocation location) {
    static const DebugType address = {.kind = DEBUG_SCALAR, .name = "", .bytes = 8, .scalar = U64};
    Type scalar = type->scalar;
    bool is_in_memory = location.kind >= LOCATION_ADDRESS || !scalar;
    ConditionNode node = {.kind = NODE_UNSET,
                          .type = is_in_memory ? U64 : promoted(scalar),
                          .number = (uint64_t)location.index,
                          .member.type = is_in_memory ? &address : type};
    if (location.kind == LOCATION_AT_REGISTER || (location.kind == LOCATION_REGISTER && scalar)) {
        node.kind = NODE_REGISTER;
    } else if (location.kind == LOCATION_AT_SYMBOL) {
        node.kind = NODE_SYMBOL;
    } else if (location.kind == LOCATION_ADDRESS) {
        node.kind = NODE_CONSTANT;
        node.number = 0;
    } else if (location.kind == LOCATION_CONSTANT && scalar) {
        node.kind = NODE_CONSTANT;
        node.number = is_float(scalar) ? f64_bits(type_bits_to_double(scalar, location.number))
                                       : extend(scalar, location.number);
    }
    ConditionTerm term = term_of(builder, node);
    term.declared.type = type;
    if (is_in_memory)
        term = in_memory(at_offset(builder, term, location.number), term.declared);
    return follow_reference(builder, term);
}

ConditionTerm term_value(TermBuilder *builder, ConditionTerm term) {
    const DebugType *type = term.declared.type;
    if (!term.is_in_memory)
        return term;
    if (type->kind == DEBUG_ARRAY)
        return (ConditionTerm){.node = term.node, .declared.type = type};
    if (!debug_type_is_number(type))
        refuse(builder, term, type->members.count ? "is no number; name a member" : "is no number");
    bool is_short_field = term.declared.bits && term.declared.bits < 32;
    ConditionTerm value =
        term_of(builder, (ConditionNode){.kind = NODE_LOAD,
                                         .type = is_short_field ? S32 : promoted(type->scalar),
                                         .operands = {term.node},
                                         .member = term.declared});
    value.declared.type = type;
    return value;
}

/* What a value points at, or null. */
static const DebugType *target_of(ConditionTerm value) {
    return value.declared.type ? value.declared.type->target : NULL;
}

ConditionTerm term_cast(TermBuilder *builder, Type type, ConditionTerm term) {
    term = term_value(builder, term);
    if (type == PRED)
        return term_binary(builder, NODE_UNEQUAL, term, term_constant(builder, S32, 0));
    if (term.node->type == type)
        return (ConditionTerm){.node = term.node};
    if (term.node->kind == NODE_CONSTANT && !is_float(type) && !is_float(term.node->type))
        return term_constant(builder, type, extend(type, term.node->number));
    return term_of(builder,
                   (ConditionNode){.kind = NODE_CONVERT, .type = type, .operands = {term.node}});
}

static ConditionTerm move_pointer(TermBuilder *builder, NodeKind kind, ConditionTerm pointer,
                                  ConditionTerm count) {
    ConditionTerm size = term_constant(builder, S64, MAX(target_of(pointer)->bytes, 1));
    if (kind == NODE_SUBTRACT && target_of(count))
        return operation(builder, NODE_DIVIDE, S64, operation(builder, kind, S64, pointer, count),
                         size);
    if (target_of(count) || is_float(count.node->type))
        refuse(builder, count, "is no index");
    ConditionTerm moved =
        operation(builder, kind, U64, pointer, operation(builder, NODE_MULTIPLY, S64, count, size));
    moved.declared = pointer.declared;
    return moved;
}

ConditionTerm term_binary(TermBuilder *builder, NodeKind kind, ConditionTerm left,
                          ConditionTerm right) {
    left = term_value(builder, left);
    right = term_value(builder, right);
    if (kind == NODE_AND || kind == NODE_OR)
        return operation(builder, kind, S32, left, right);
    if ((kind == NODE_ADD || kind == NODE_SUBTRACT) && target_of(left))
        return move_pointer(builder, kind, left, right);
    if (kind == NODE_ADD && target_of(right))
        return move_pointer(builder, kind, right, left);
    Type type = common_type(left.node->type, right.node->type);
    if (kind >= NODE_REMAINDER && is_float(type))
        refuse(builder, is_float(left.node->type) ? left : right, "is no integer");
    if (kind >= NODE_SHIFT_LEFT)
        return operation(builder, kind, promoted(left.node->type), left, right);
    left = term_cast(builder, type, left);
    right = term_cast(builder, type, right);
    return operation(builder, kind, kind < NODE_ADD ? S32 : type, left, right);
}

ConditionTerm term_choice(TermBuilder *builder, ConditionTerm test, ConditionTerm if_true,
                          ConditionTerm if_false) {
    if_true = term_value(builder, if_true);
    if_false = term_value(builder, if_false);
    Type type = common_type(if_true.node->type, if_false.node->type);
    ConditionNode node = {.kind = NODE_CHOICE, .type = type};
    node.operands[0] = term_value(builder, test).node;
    node.operands[1] = term_cast(builder, type, if_true).node;
    node.operands[2] = term_cast(builder, type, if_false).node;
    ConditionTerm choice = term_of(builder, node);
    choice.declared.type = target_of(if_true) && type == U64 ? if_true.declared.type : NULL;
    return choice;
}

ConditionTerm term_dereference(TermBuilder *builder, ConditionTerm pointer) {
    ConditionTerm address = term_value(builder, pointer);
    if (!target_of(address))
        refuse(builder, pointer, "is no pointer and no array");
    return in_memory(address, (DebugMember){.type = target_of(address)});
}

ConditionTerm term_address(TermBuilder *builder, ConditionTerm term) {
    if (!term.is_in_memory)
        refuse(builder, term, "that is not in memory has no address");
    DebugType *pointer = NEW(builder->errors->arena, DebugType, 1);
    *pointer = (DebugType){
        .kind = DEBUG_POINTER, .name = "", .bytes = 8, .scalar = U64, .target = term.declared.type};
    return (ConditionTerm){.node = term.node, .declared.type = pointer};
}

ConditionTerm term_member(TermBuilder *builder, ConditionTerm whole, Span name) {
    const DebugType *type = whole.declared.type;
    if (!type || type->kind != DEBUG_STRUCT)
        refuse(builder, whole,
               target_of(whole) ? "has no members; use -> or [ ]" : "has no members");
    DebugMember member = debug_type_member(type, name);
    if (!member.type) {
        Phrase names = {""};
        EACH (const DebugMember, other, type->members)
            phrase_add(&names, "%s%s", *names.text && *other->name ? ", " : "", other->name);
        error_raise(builder->errors, name, "'%s' has no member '%.*s' (it has %.200s)",
                    debug_type_text(type).text, QUOTE(name), names.text);
    }
    return follow_reference(builder, in_memory(at_offset(builder, whole, member.offset), member));
}
