#include "ui/state/screen_state.h"

#include "simt/thread_names.h"
#include "timing/inspect.h"

const double SPEEDS[SPEED_COUNT] = {1, 2, 4, 8, 16, 32, 64, 256, 1024, 8192, 65536, FULL_SPEED};

Cycle screen_last_cycle(const ScreenState *state) {
    if (!state->run->has_end || (state->compared && !state->compared->has_end))
        return NEVER;
    return MAX(state->run->end, state->compared ? state->compared->end : 0);
}

bool screen_shows_program(const ScreenState *state) {
    return state->program && state->view == VIEW_PROGRAM;
}

bool screen_has_cuda_file(const ScreenState *state) {
    return state->program || state->run->scenario->is_compiled;
}

const Replay *screen_compared_run(const ScreenState *state, int place) {
    bool is_launch = *state->launch_labels[0].text;
    return (place == 0) == is_launch ? state->compared : state->run;
}

int screen_slot(const ScreenState *state, const Replay *run) {
    return CLAMP(state->warp, 0, sim_warp_slots(run->sim) - 1);
}

int64_t screen_block(const ScreenState *state, const Replay *run) {
    int sm = (int)MIN(state->sm, run->launch->gpu->sms - 1);
    WarpInfo warp = sim_warp(run->sim, sm, screen_slot(state, run));
    const WarpNotes *notes = journal_warp(&run->journal, sm, screen_slot(state, run));
    return warp.resident ? warp.block : notes ? notes->block : -1;
}

int64_t screen_thread(const ScreenState *state, const Replay *run) {
    return thread_in_lane(run->launch, screen_slot(state, run) % block_warps(run->launch),
                          state->lane);
}

Phrase screen_thread_text(const ScreenState *state, const Replay *run) {
    int64_t thread = screen_thread(state, run);
    return thread < volume(run->launch->threads)
               ? thread_full_name(run->launch, screen_block(state, run), thread)
               : phrase("without a thread");
}

bool screen_hides_totals(const ScreenState *state) {
    return state->step >= 0 && state->document->steps.items[state->step].asks;
}

void screen_mark_step(ScreenState *state) {
    state->step_place = (StepPlace){
        .cycle = state->cycle, .view = state->view, .sm = state->sm, .warp = state->warp};
}

const LectureStep *screen_speaking_step(const ScreenState *state) {
    const StepPlace *place = &state->step_place;
    bool is_there = (state->animating || place->cycle == state->cycle) &&
                    place->view == state->view && place->sm == state->sm &&
                    place->warp == state->warp;
    return state->step >= 0 && is_there ? &state->document->steps.items[state->step] : NULL;
}
