/* Knobs are the settings that the user can change with the arrow keys while a run is on the screen:
 * the scenario's parameters, the block size, and a few settings of the GPU. */
#pragma once

#include "ui/replay/replay.h"

typedef struct {
    enum { KNOB_NUMBER, KNOB_THREADS, KNOB_POLICY, KNOB_GPU } kind;
    Phrase key, value;
    int64_t number;
} Knob;

typedef enum { TURN_DOWN, TURN_UP, TURN_HALVE, TURN_DOUBLE } KnobTurn;

int knob_count(const Replay *run);
Knob knob_at(const Replay *run, int index);
