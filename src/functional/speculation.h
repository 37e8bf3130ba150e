/* Running the rest of a grid on several threads. */
#pragma once

#include "functional/block_runner.h"

/* Runs the blocks from `first` on, which starts a range, and adds their counts to the runner's. If
 * their order could matter, or anything but finishing happens, it leaves all as it was and returns
 * false. */
bool speculation_run(ErrorContext *errors, const FunctionalJob *job, BlockRunner *runner,
                     int64_t first, BlockWork *ranges);
