/* Parses the operands of cp.async and cp.async.bulk, and of the instructions that wait for those
 * copies. */
#pragma once

#include "frontend/ptx/parser.h"

/* Gives a cp.async its sources, in the order of COPY_TO and the constants after it. */
void ptx_parse_async_copy_operands(PtxParser *parser, Instruction *copy);
/* Gives a cp.async.bulk its sources. Returns the instruction that signals the copy's mbarrier,
 * or an instruction with no effects if the copy has no mbarrier. */
Instruction ptx_parse_bulk_copy_operands(PtxParser *parser, Instruction *copy);
/* Makes a wait for copies read the pseudo-register of the copies that it waits for. */
void ptx_await_copy_groups(PtxParser *parser, Instruction *instruction);
