/* Questions about a type of the source: what it is called, and what lies where in it. */
#pragma once

#include "debug/debug_info.h"

/* As in "float[4][8]" or "Edge *". */
Phrase debug_type_text(const DebugType *type);

/* Whether a value of the type is one number: a scalar, a pointer or a reference. */
INLINE bool debug_type_is_number(const DebugType *type) {
    return type->scalar != NO_TYPE;
}
/* The element of an array through all its dimensions. Any other type is its own. */
const DebugType *debug_type_innermost(const DebugType *type);
/* The type of the smallest number in a value of this type, or NO_TYPE. A bool counts as U8. */
Type debug_type_smallest_number(const DebugType *type);

/* Looks in base classes and anonymous unions too. The result's type is null if there is no such
 * member. */
DebugMember debug_type_member(const DebugType *type, Span name);

/* The innermost element or member that holds some byte of a value. */
typedef struct {
    Phrase path; /* from the value to the part, as in "[3].position.x" */
    const DebugType *type;
    int64_t offset; /* of that byte in the part */
} DebugPart;

/* The search ends early at a part of at most `bytes` bytes that starts at the offset. */
DebugPart debug_type_part_at(const DebugType *type, int64_t offset, int64_t bytes);
