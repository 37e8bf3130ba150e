/* What the driver or the hardware provides: traps, assertions, malloc and free. */
#pragma once

#include "simt/semantics/perform.h"

Perform test_space, trap, fail_assertion, take_from_heap, give_back_to_heap;
