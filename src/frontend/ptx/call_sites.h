/* Parses call instructions. Most calls are inlined, as ptxas would inline them; subroutines.c
 * handles the calls that cannot be.
 *
 * A compiler passes values in .param variables, which Warploom keeps in the thread's local
 * memory. So an inlined function simply sees the caller's variables under the names of its own
 * parameters. A register or a constant in a call is first stored in such a variable, and a
 * parameter that is declared .reg is loaded from its variable. */
#pragma once

#include "frontend/ptx/parser.h"

/* A function's formal parameters, or a call's actual parameters. */
typedef struct {
    LIST(PtxVariable) all; /* the arguments, then the results */
    int arguments;         /* how many of them are arguments */
} CallParameters;

/* Parses the formal parameters that a function declares. */
CallParameters ptx_parse_formals(PtxParser *parser, const PtxFunction *function);
/* Whether a call's actual parameters fit a function's formal parameters. A call may leave out
 * the results. */
bool ptx_call_matches(const CallParameters *formals, const CallParameters *actuals);
/* Declares the formal parameters before a function's body, and loads the .reg arguments. Each
 * parameter's offset must already be set. */
void ptx_bind_formals(PtxParser *parser, const Instruction *site, const CallParameters *formals);
/* Stores the .reg results after a function's body. */
void ptx_store_register_results(PtxParser *parser, const Instruction *site,
                                const CallParameters *formals);
/* Parses the operands of the call `site`, and emits its instructions. */
void ptx_parse_call(PtxParser *parser, Instruction *site);
