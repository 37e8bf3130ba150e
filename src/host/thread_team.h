/* Runs one function on several threads at once, of which the caller's thread is the first. */
#pragma once

enum { MAX_TEAM_THREADS = 128 };

/* Calls `work` with each of `count` contexts, and returns when all the calls have. contexts[0] runs
 * on the caller's thread. A context whose thread cannot start is skipped, so the threads must take
 * their work from a common queue. */
void thread_team_run(void *(*work)(void *context), void *const *contexts, int count);
