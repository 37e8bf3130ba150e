/* Turns a conflict between two accesses into a finding, unless it is known to do no harm. */
#pragma once

#include "hazards/epochs.h"

/* `earlier` is the epoch of the other access, and `address` the first byte that both touch. */
void race_reports_add(Checker *checker, const Access *access, int lane, AccessKind kind,
                      Epoch earlier, AccessKind earlier_kind, uint64_t address, RaceCause cause);
/* Whether a lane stores the value that another thread has stored. */
bool race_reports_is_same_value(const Checker *checker, const Access *access, int lane,
                                ThreadId other);
