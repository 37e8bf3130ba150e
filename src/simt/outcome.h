/* How a run ends, and the functions by which a warp stops it with a message. */
#pragma once

#include "simt/lower/lower.h"

typedef enum {
    OUTCOME_RUNNING,
    OUTCOME_FINISHED,
    OUTCOME_DEADLOCK,
    OUTCOME_FAULT,
    OUTCOME_LIMIT
} Outcome;
extern const char *const OUTCOME_NAMES[];

/* What ended a run as OUTCOME_FAULT. A real GPU has an error code for each kind. */
typedef enum {
    FAULT_ADDRESS,
    FAULT_MISALIGNED,
    FAULT_ASSERT,
    FAULT_TRAP,
    FAULT_STACK,
    FAULT_INSTRUCTION
} Fault;

/* Ends the run, unless it has ended already. The message starts with the thread and the source
 * line. */
void warp_stop(const Warp *warp, Outcome outcome, int lane, int pc, const char *format, ...)
    PRINTF(5) __attribute__((cold));
/* Ends the run with a fault of the warp's next instruction. */
void warp_fault(const Warp *warp, Fault fault, int lane, const char *format, ...) PRINTF(4)
    __attribute__((cold));
void warp_stop_at_limit(const Warp *warp) __attribute__((cold));
