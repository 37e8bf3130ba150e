/* PTX's mbarrier: a 64-bit object in shared memory that counts arrivals and the bytes of
 * asynchronous copies, and flips its phase when all have come. No instruction blocks on it: a warp
 * waits by testing the phase in a loop. */
#pragma once

#include "simt/op_handlers.h"

OpHandler mbarrier_execute, mbarrier_read_pending_count;
