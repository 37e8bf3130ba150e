/* The table of handlers for the instructions that are too rare for a case of their own in
 * warp_execute, such as tensor instructions, textures, mbarriers and printf. */
#pragma once

#include "simt/memory/load_store.h"

/* A handler is called with at least one lane enabled, and with `accesses` empty. The warp then goes
 * on to its next instruction. */
typedef void OpHandler(Warp *warp, const LoweredOp *op, Bitmask enabled, Accesses *accesses);

/* Defines a handler. Most handlers use only some of the parameters. */
#define OP_HANDLER(name)                                                                           \
    void name(__attribute__((unused)) Warp *warp, __attribute__((unused)) const LoweredOp *op,     \
              __attribute__((unused)) Bitmask enabled, __attribute__((unused)) Accesses *accesses)

/* An opcode that warp_execute runs by itself has a null handler. */
extern OpHandler *const OP_HANDLERS[OPCODE_COUNT];

void op_handler_run(Warp *warp, const LoweredOp *op, Bitmask enabled, Accesses *accesses);
