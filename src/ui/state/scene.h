/* What a view or a panel draws from, and on. */
#pragma once

#include "ui/canvas/canvas.h"
#include "ui/state/screen_state.h"

/* One run, as a view is to draw it. */
typedef struct {
    Canvas *canvas;
    const ScreenState *state;
    const Replay *run;
    const Sim *sim;
    const GpuConfig *gpu;
    const Kernel *kernel;
    int sm, slot;
    Cycle now, last_cycle;
    int64_t scale;
    bool hides_totals;
    bool in_source; /* it speaks of CUDA lines, and not of instructions */
    Set *seen;      /* when two runs are compared, the roles for the legend that they share */
} Scene;

/* With no run, only `canvas` and `state` are set. */
Scene scene_of(Canvas *canvas, const ScreenState *state, const Replay *run, int64_t scale);
