/* Ways in which a process ends at once. */
#pragma once

/* If the process touches unmapped memory, it first prints what `explain` returns for the address,
 * unless that is null. `explain` runs in a signal handler. A handler of the program's own stays. */
void crashes_explain_with(const char *(*explain)(const void *address));
/* Ends the process by a signal that it cannot catch. */
void crashes_kill_self(void);
