/* Finds barriers and .sync instructions that some of their threads skip. */
#pragma once

#include "hazards/checker.h"

/* Finds a lane that runs a .sync instruction whose member mask leaves it out. */
void barrier_misuse_check_mask(Checker *checker, Bitmask enabled);
void barrier_misuse_note_event(Checker *checker, const BarrierEvent *event);
void barrier_misuse_note_store(Checker *checker, Bitmask lanes);
/* Is called before a predicated branch or barrier. */
void barrier_misuse_note_branch(Checker *checker);
