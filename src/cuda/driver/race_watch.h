/* Looks for races among the program's commands, and between them and the host, and puts them in
 * words. cuda/queue/race_finder.h does the finding. */
#pragma once

#include "cuda/driver/page_guards.h"
#include "cuda/driver/queue.h"

/* Checks the stream's newest command, and watches it until the host has waited for it. */
void race_watch_add(const CudaStream *stream, CommandId id, const Command *command);
/* The host has waited for all that the clock names. */
void race_watch_retire(const CommandClock *clock);

/* These two need the lock of page_guards.h. The first says whether the access is a race. */
bool race_watch_check_host(const PageTrap *trap);
PageProtection race_watch_protection(uint64_t page);

/* Such as "reads byte 8 of 64 bytes of device memory". */
Phrase race_watch_access_name(Touch how, uint64_t address);
/* Such as "the kernel fill" or "a copy to the GPU". */
Phrase race_watch_command_name(const TimelineEntry *entry);
