/* How many of the GPU's issue slots were used. An issue slot is one chance of one scheduler to
 * issue an instruction. */
#pragma once

#include "ui/state/scene.h"

/* The percentage of issue slots that were used, on the SMs that the launch has a block for. */
int issue_slots_percent(const Replay *run, const Totals *totals);
/* Names the SMs that issue_slots_percent counts, as in " on 3 SMs". The text is empty if the GPU
 * has one SM. */
Phrase issue_slots_scope(const Replay *run);
/* As in "Issue slots used: 26 of 34 (76%)". */
Phrase issue_slots_text(const Scene *scene, const Totals *totals);
/* The share of the whole GPU's issue slots that were used in the cycles from `from` up to `to`. */
double issue_slots_rate(const Scene *scene, const IssueHistogram *histogram, Cycle from, Cycle to);
