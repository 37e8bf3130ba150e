/* Corrects a compiler's list of a variable's locations by the kernel's control flow. */
#pragma once

#include "debug/scopes.h"
#include "isa/flow.h"

/* `first` and `end` are the bounds of the variable's function. */
void location_flow_correct(Arena *arena, const Kernel *kernel, const IntLists *predecessors,
                           ScopedVariable *variable, int first, int end);
