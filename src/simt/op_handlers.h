/* The instructions that are too rare for a case of their own in execute.h. */
#pragma once

#include "simt/memory/load_store.h"

/* Some lane is enabled, and `accesses` starts empty. The warp then goes on to its next instruction.
 */
typedef void OpHandler(Warp *warp, const Op *op, Set enabled, Accesses *accesses);

/* Null for the other opcodes. */
extern OpHandler *const OP_HANDLERS[OPCODE_COUNT];

void op_handler_run(Warp *warp, const Op *op, Set enabled, Accesses *accesses);
