/* From an instruction's operands to checked addresses. */
#pragma once

#include "sim/state.h"

/* Describes the part of the access that lies in the same memory as its first lane.
 * Returns false after a fault. Local addresses count from the thread's own first byte. */
bool find_addresses(const Seat *seat, const Op *op, Set lanes, Access *access);
