/* cp.async: each lane copies up to 16 bytes from global to shared memory. The bytes move at once,
 * and only the timed engine makes a warp wait for them. */
#pragma once

#include "simt/op_handlers.h"

OpHandler async_copy_to_shared;
