#include "ui/state/scene.h"

#include "timing/inspect.h"

Scene scene_of(Canvas *canvas, const ScreenState *state, const Replay *run, int64_t scale) {
    if (!run)
        return (Scene){.canvas = canvas, .state = state};
    const Launch *launch = run->launch;
    return (Scene){.canvas = canvas,
                   .state = state,
                   .run = run,
                   .sim = run->sim,
                   .gpu = launch->gpu,
                   .kernel = launch->kernel,
                   .sm = (int)MIN(state->sm, launch->gpu->sms - 1),
                   .slot = MIN(state->warp, sim_warp_slots(run->sim) - 1),
                   .now = sim_cycle(run->sim),
                   .last_cycle = screen_last_cycle(state),
                   .scale = scale,
                   .hides_totals = screen_hides_totals(state),
                   .in_source = run->listing.lines.count && state->detail == DETAIL_SOURCE};
}
