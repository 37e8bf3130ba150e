/* Runs the remaining blocks of a grid speculatively, on several host threads. */
#pragma once

#include "functional/block_runner.h"

/* Runs the blocks from `first` on, and adds their counts to those of `runner`. `first` must be the
 * first block of a range. If the order of the blocks could matter, or if a block does anything but
 * finish, this restores all state and returns false. */
bool speculation_run(ErrorContext *errors, const FunctionalJob *job, BlockRunner *runner,
                     int64_t first, BlockWork *ranges);
