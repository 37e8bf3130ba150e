/* C's rules for the terms of a condition: which operators take which types, and how these convert.
 * Only condition.c uses this. */
#pragma once

#include "debug/condition.h"

typedef struct {
    ErrorContext *errors;
    Span text; /* of the whole condition */
    int nodes;
} TermBuilder;

/* A part of a condition. If it `is_in_memory`, its node gives its address. */
typedef struct {
    const ConditionNode *node;
    DebugMember declared; /* its type, which is null for the result of arithmetic */
    bool is_in_memory;
} ConditionTerm;

ConditionTerm term_constant(TermBuilder *builder, Type type, uint64_t number);
ConditionTerm term_builtin(TermBuilder *builder, SpecialRegister special);
ConditionTerm term_variable(TermBuilder *builder, const DebugType *type, VariableLocation location);
/* The term's value: a number, or the address of an array. */
ConditionTerm term_value(TermBuilder *builder, ConditionTerm term);
ConditionTerm term_cast(TermBuilder *builder, Type type, ConditionTerm term);
ConditionTerm term_binary(TermBuilder *builder, NodeKind kind, ConditionTerm left,
                          ConditionTerm right);
ConditionTerm term_choice(TermBuilder *builder, ConditionTerm test, ConditionTerm if_true,
                          ConditionTerm if_false);
ConditionTerm term_dereference(TermBuilder *builder, ConditionTerm pointer);
ConditionTerm term_address(TermBuilder *builder, ConditionTerm term);
ConditionTerm term_member(TermBuilder *builder, ConditionTerm whole, Span name);
