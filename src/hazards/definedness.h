/* Which bytes of memory hold defined values. definedness.c explains how that is kept. */
#pragma once

#include "hazards/checker.h"

/* Makes a new block's shared and local memory undefined. */
void definedness_reset(Checker *checker, BlockShadow *block);
/* Follows the instructions that reach memory with no access event: printf, free and calls. */
void definedness_step(Checker *checker, Bitmask enabled);
void definedness_access(Checker *checker, const Access *access, Allocation *allocation);
