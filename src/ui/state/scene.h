/* What a view, panel or widget draws from and on: one run at its current cycle, the screen's state,
 * and the canvas. Also the questions about a scene that several widgets ask. */
#pragma once

#include "ui/canvas/canvas.h"
#include "ui/state/screen_state.h"

typedef struct {
    Canvas *canvas;
    const ScreenState *state;
    const Replay *run; /* the run to draw, which may be either of two compared runs */
    const Sim *sim;
    const GpuConfig *gpu;
    const Kernel *kernel;
    int sm, slot;         /* the selected SM and warp slot, clamped to those of this run */
    int lane;             /* the selected lane */
    int warps;            /* the warp slots of the SM that the launch can fill */
    int pcs[MAX_WARPS];   /* the instruction that each warp is shown at, or -1 if it does not run */
    Cycle now;            /* the cycle at which this run stands */
    Cycle last_cycle;     /* as screen_last_cycle gives it */
    int64_t scale;        /* the cycles in one cell of the timeline */
    bool hides_totals;    /* totals would answer the question that the lecture is asking */
    bool shows_source;    /* the code shows as CUDA lines instead of instructions */
    bool shows_panels;    /* there may be further panels beside the view's main picture */
    const Results *whole; /* if it is set, the code has these counts, and no warps */
    NumberRanges lit_lines, lit_warps; /* what the lecture's step speaks of */
} Scene;

/* If `run` is null, only `canvas` and `state` are set. */
Scene scene_of(Canvas *canvas, const ScreenState *state, const Replay *run, int64_t scale);

/* Whether the kernel has an instruction of that class. */
bool scene_uses_class(const Scene *scene, OpClass op_class);
/* The warp slots that are in a state now. */
Bitmask scene_warps_in(const Scene *scene, WarpState state);
/* An instruction as the screen shows it: its CUDA line, as in "6: y[i] += x[i];", or its own
 * text. */
Phrase scene_code_text(const Scene *scene, int pc);
/* The first of `count` lanes to show side by side, among which the selected lane is. */
int scene_first_lane(const Scene *scene, int count);
/* The selected warp's active mask at the instruction that the warp is shown at. */
Bitmask scene_active_lanes(const Scene *scene);
