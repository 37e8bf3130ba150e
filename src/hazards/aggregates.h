/* The loads by which a compiler copies a whole structure, with its padding. */
#pragma once

#include "hazards/symbolic_addresses.h"

/* In bytes from a load's address. */
typedef struct {
    int64_t begin, end;
} Aggregate;

/* The structure that the load may be reading a piece of, or else only the load's own bytes. */
Aggregate aggregate_of_load(const Kernel *kernel, const SymbolicAddress *addresses, int pc);
