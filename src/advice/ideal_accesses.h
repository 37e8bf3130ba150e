/* What an access would look like after a repair. Only its timing sees the change. Each function
 * leaves alone an access of a state space that it is not about. */
#pragma once

#include "gpu/memory.h"
#include "simt/memory/warp_access.h"

typedef void AccessRewrite(const Memory *memory, Access *access);

/* Lays the array out anew, so that the lanes of a global access are neighbours. */
AccessRewrite ideal_coalesced;
/* Gives each lane of a shared access the next bank. */
AccessRewrite ideal_conflict_free;
/* Combines the updates of an atomic within the warp or the block. */
AccessRewrite ideal_combined;
/* Moves the array from constant memory to global memory. */
AccessRewrite ideal_global;
/* Moves the array from global or local memory to shared memory. */
AccessRewrite ideal_shared;
