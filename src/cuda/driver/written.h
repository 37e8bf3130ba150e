/* Which bytes count as written, for the hazard checker, after a copy within the device. */
#pragma once

#include "gpu/memory.h"

/* Gives each byte of the target the state of the byte that is copied to it. */
void written_copy(Allocation *target, int64_t to, const Allocation *source, int64_t from,
                  int64_t size);
