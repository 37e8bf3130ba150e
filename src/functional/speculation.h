/* Runs the remaining blocks of a grid speculatively, on several host threads. */
#pragma once

#include "functional/block_runner.h"

/* A launch that issues fewer instructions than this is not worth starting threads for. */
enum { MIN_SERIAL_INSTRUCTIONS = 1 << 15 };

/* Runs the blocks that `result` does not have yet, and adds their counts to those of `runner`. They
 * must start with the first block of a range. If the order of the blocks could matter, a block does
 * anything but finish, or an observer objects, this restores all state and returns false.
 * `observers` may be null. */
bool speculation_run(ErrorContext *errors, const FunctionalJob *job,
                     const ThreadObservers *observers, BlockRunner *runner,
                     FunctionalResult *result);
