/* Counts the work of a launch's SASS, mostly without running all of it. */
#pragma once

#include "launch/estimate.h"

/* `job` is the launch as SASS, and its memory is as the launch found it; this function changes that
 * memory. `ptx` and `ptx_profile` come from the launch's PTX. The result has no profile and no
 * traffic.
 */
KnownWork sass_work_count(ErrorContext *errors, const FunctionalJob *job, const Device *device,
                          const FunctionalResult *ptx, const Profile *ptx_profile);
