/* Subroutines are the functions that cannot be inlined, because they are recursive or are called
 * through a pointer.
 *
 * Each subroutine is parsed once, after the kernel's own code, and ends in a single ret. Its
 * local variables are addressed from a hidden frame pointer, which a call moves up the thread's
 * stack when it runs. A frame starts with the arguments and the results, so a caller needs to
 * know only their sizes to fill it. */
#pragma once

#include "frontend/ptx/call_sites.h"

/* Whether the function is already among the kernel's subroutines. */
bool ptx_is_subroutine(const PtxParser *parser, const PtxFunction *function);
void ptx_add_subroutine(PtxParser *parser, const PtxFunction *function);
/* Adds as subroutines all functions that a call through a pointer with these parameters may
 * reach. */
void ptx_add_possible_callees(PtxParser *parser, const CallParameters *actuals);
/* The frame pointer. */
Operand ptx_frame_register(PtxParser *parser);
/* Emits a call of the subroutine at `address`. */
void ptx_call_subroutine(PtxParser *parser, Instruction call, Operand address,
                         const CallParameters *actuals);
/* Appends the code of all subroutines after the code of the kernel `entry`. */
void ptx_parse_subroutines(PtxParser *parser, const PtxFunction *entry);
