/* Finds data races. races.c explains how. */
#pragma once

#include "hazards/checker.h"

void races_start(Checker *checker);
/* Is called before an atomic runs, since its result may replace its operands. */
void races_step(Checker *checker);
void races_check_access(Checker *checker, const Access *access);
/* Checks an access that is neither atomic nor an asynchronous copy. */
void races_check_plain_access(Checker *checker, const Access *access);
/* Completes the lanes' asynchronous copies, except those of the `newest` committed groups. With -1
 * it also completes copies that are in no group yet. */
void races_complete_copies(Checker *checker, Bitmask lanes, int newest);
