/* Finds the repair that fits a finding. The repair depends on which races the same lines have, so
 * it is chosen at the end of the run. */
#pragma once

#include "hazards/checker.h"

/* These two give a finding its whole message. */
void cures_describe_race(Checker *checker, PendingFinding *pending_finding);
void cures_describe_skipped_barrier(Checker *checker, PendingFinding *pending_finding);
/* Adds the repair to a message that already says what happened. */
void cures_complete_uninitialized(Checker *checker, Finding *finding);
