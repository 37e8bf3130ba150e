/* Finds data races. races.c explains how. */
#pragma once

#include "hazards/checker.h"

void races_start(Checker *checker);
/* Is called before an atomic runs, since its result may replace its operands. */
void races_step(Checker *checker);
void races_check_access(Checker *checker, const Access *access);
/* Checks an access that is neither atomic nor an asynchronous copy. */
void races_check_plain_access(Checker *checker, const Access *access, LogicalTime time);
/* Checks an access, and records it with a time of the caller's choice. */
void races_check_lanes(Checker *checker, const Access *access, AccessKind kind, LogicalTime time);
