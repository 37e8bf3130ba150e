/* Parses the operands of a video instruction, such as vadd4.u32.u32.u32 d.b10, a.b3210, b.b4444,
 * c. */
#pragma once

#include "frontend/ptx/parser.h"

/* The sources are a, b, c and a VideoControl that encodes the selectors. */
void ptx_parse_video_operands(PtxParser *parser, Instruction *instruction);
