/* Finds what the source calls the array that an instruction uses. */
#pragma once

#include "advice/inquiry.h"

/* Each returns an empty name if it finds none. */
Phrase array_name_local(const Inquiry *inquiry, int pc);
Phrase array_name_constant(const Inquiry *inquiry, int pc);
/* Sets the advice's array to that of the worst suspect. Returns the first few arrays of all
 * suspects, as "`a`, `b` and `c`", or else `otherwise`. */
Phrase array_names_of(Inquiry *inquiry, const Suspects *suspects, const char *otherwise,
                      Advice *advice);
