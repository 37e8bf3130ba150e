/* Debug information as text. dwarf.c writes it, the cache and saved launches keep it, and it is the
 * only way to a DebugInfo. Each line is a keyword and its fields, of which the last may be a name
 * with spaces:
 *
 *     unit                               starts a source file, whose types are numbered from 1
 *     scalar 1 s32 int                   a type: its number, its PTX type, its name
 *     enumerator 5 GREEN                 a value of the scalar type above
 *     array 2 1 8                        8 elements of type 1
 *     pointer 3 4                        or `reference`; only these may name a later type
 *     struct 4 36 Row                    of 36 bytes
 *     member 2 4 0 0 cells               of type 2, at byte 4; a bit field's first bit and bits
 *     opaque 5 void
 *     symbol 2 _ZZ4scanP3RowE4tile       the type of a variable of the PTX
 *     function _Z4scanP3Row 1 scan       in the source file number 1; lasts until its `end`
 *     parameter 3 7 rows                 or `variable`: of type 3, declared on line 7
 *     memory _Z4scanP3Row_param_0 0      its place: at a variable of the PTX, plus 0 bytes
 *     block $L__tmp0 $L__tmp9            a scope, from label to label; lasts until its `end`
 *     variable 1 9 k
 *     constant 0 $L__tmp0 $L__tmp1       any place may hold only from label to label
 *     register %r4 $L__tmp1 $L__tmp9
 *     at_register %rd2 8                 at the address in a register, plus 8 bytes
 *     inlined $L__tmp2 $L__tmp3 1 10 min a call on line 10; lasts until its `end`
 *     end
 *
 * A variable outside any function is global. */
#pragma once

#include "debug/debug_info.h"

/* The text must outlive the result. */
const DebugInfo *debug_text_read(ErrorContext *errors, Span text);
