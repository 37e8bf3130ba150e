/* Collects the findings of a run, one for each kind and pair of source lines, and words them. */
#pragma once

#include "hazards/checker.h"

/* Counts one instance of a hazard in the current step, and returns the finding that it belongs to.
 * `other_pc` is -1 if the hazard has only one place. */
PendingFinding *findings_count(Checker *checker, HazardKind kind, int pc, int other_pc);
/* As findings_count, but returns null unless the finding is new and so still needs its message. */
Finding *findings_add(Checker *checker, HazardKind kind, int pc, int other_pc);
/* As findings_add, for one instance in each of some lanes. */
Finding *findings_add_lanes(Checker *checker, HazardKind kind, int pc, Bitmask lanes);
void findings_describe(Checker *checker, Finding *finding, const char *format, ...) PRINTF(3);
/* Lists the pending findings that still stand at the end of the run. */
void findings_conclude(Checker *checker, Findings *findings);

/* The key of a library's code that no line of the user's calls. */
enum { LIBRARY_LINE = 0 };
/* Returns a number that all instructions of one source line share. */
int findings_line_key(const Checker *checker, int pc);
/* "line 12", or "scan.cuh:7" for a line outside the kernel's own file. */
Phrase findings_line_text(const Checker *checker, int pc);
/* "thread (3, 1) of block 0 (i = 3)". `variables` may be null or empty. */
Phrase findings_thread_with(const Checker *checker, ThreadId thread, const char *variables);
/* The same, with the thread's present variables if it takes part in the current step. */
Phrase findings_thread_text(const Checker *checker, ThreadId thread);
/* "tile[17]", or the address if it lies in no array. */
Phrase findings_element_text(const Checker *checker, int pc, StateSpace space, uint64_t address);
