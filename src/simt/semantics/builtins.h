/* What the driver or the hardware provides to a kernel: isspacep, traps, assert, malloc and
 * free. */
#pragma once

#include "simt/op_handlers.h"

OpHandler builtin_isspacep, builtin_trap, builtin_assert_fail, builtin_malloc, builtin_free;
